package dev.pannier.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.pannier.error.Failure;
import dev.pannier.error.Secrets;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.URI;
import java.net.URLDecoder;
import java.net.UnknownHostException;
import java.util.Base64;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The proxies that `HTTP_PROXY`, `HTTPS_PROXY` and `NO_PROXY` name. As in curl, a lower-case name
 * comes first, and loopback addresses are exempt only if they are listed.
 */
public final class Proxies {
  public static final Proxies NONE = new Proxies(Map.of());

  /** Not left to URI, which refuses the `@` and `#` that people leave unescaped in a password. */
  private static final Pattern ADDRESS =
      Pattern.compile(
          "(?i)(?:(?<scheme>[a-z][a-z0-9]*)://)?(?:(?<user>[^:]*)(?::(?<password>.*))?@)?"
              + "(?<host>[\\w.-]+|\\[[\\p{XDigit}:.]+])(?::(?<port>\\d{1,5}))?/?");

  private static final Pattern WITH_PORT = Pattern.compile("([^:]+|\\[.+]):(\\d{1,5})");
  private static final Pattern NETWORK = Pattern.compile("(.+)/(\\d{1,3})");
  private static final Pattern IP_ADDRESS =
      Pattern.compile(
          "((25[0-5]|(2[0-4]|1\\d|[1-9])?\\d)(\\.(?!$)|$)){4}|\\p{XDigit}*:[\\p{XDigit}:.]+");

  /**
   * One proxy.
   *
   * @param variable the variable that names it, for messages
   * @param scheme how the proxy itself is reached: http or https
   * @param user null if the proxy needs no login
   */
  public record Proxy(
      String variable,
      String scheme,
      String host,
      int port,
      @Nullable String user,
      String password) {

    private String basicToken() {
      return Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8));
    }

    @Override
    public String toString() {
      return "the proxy " + host + ":" + port + " of " + variable;
    }
  }

  private final Map<String, String> environment;

  private Proxies(Map<String, String> environment) {
    this.environment = environment;
  }

  public static Proxies of(Map<String, String> environment) {
    return new Proxies(environment);
  }

  /**
   * The proxy for an http or https address, or null where it is reached directly.
   *
   * @throws Failure if the variable that applies is not a proxy's address
   */
  public @Nullable Proxy forAddress(URI address) {
    boolean secure = "https".equalsIgnoreCase(address.getScheme());
    String variable = firstSet(secure ? "HTTPS_PROXY" : "HTTP_PROXY");
    return variable == null || isExempt(address, secure ? 443 : 80) ? null : parse(variable);
  }

  private @Nullable String firstSet(String name) {
    return Stream.of(name.toLowerCase(Locale.ROOT), name)
        .filter(variable -> !value(variable).isEmpty())
        .findFirst()
        .orElse(null);
  }

  private String value(String variable) {
    return environment.getOrDefault(variable, "").strip();
  }

  private Proxy parse(String variable) {
    Matcher parts = ADDRESS.matcher(value(variable));
    String scheme =
        parts.matches()
            ? requireNonNullElse(parts.group("scheme"), "http").toLowerCase(Locale.ROOT)
            : "";
    if (!scheme.matches("https?") || port(parts, scheme) > 65_535) {
      throw new Failure(
          variable
              + " is not the address of an HTTP proxy. Write http://[user:password@]host:port.");
    }
    String user = parts.group("user");
    String password = requireNonNullElse(parts.group("password"), "");
    String host = withoutBrackets(parts.group("host"));
    String login = user == null ? null : decode(user);
    Proxy proxy = new Proxy(variable, scheme, host, port(parts, scheme), login, decode(password));
    if (user != null) {
      Stream.of(password, proxy.password(), proxy.basicToken()).forEach(Secrets::register);
    }
    return proxy;
  }

  private static int port(Matcher parts, String scheme) {
    return Integer.parseInt(
        requireNonNullElse(parts.group("port"), scheme.equals("https") ? "443" : "80"));
  }

  /** A plus sign, and a percent sign that begins no escape, stand for themselves. */
  private static String decode(String text) {
    return URLDecoder.decode(
        text.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), UTF_8);
  }

  private boolean isExempt(URI address, int usualPort) {
    String variable = firstSet("NO_PROXY");
    if (variable == null) {
      return false;
    }
    // URI gives no host for a name with an underscore, such as a container's.
    String authority = address.getRawAuthority().replaceFirst(".*@", "").toLowerCase(Locale.ROOT);
    Matcher split = WITH_PORT.matcher(authority);
    String host = withoutBrackets(split.matches() ? split.group(1) : authority);
    int port = split.matches() ? Integer.parseInt(split.group(2)) : usualPort;
    return Stream.of(value(variable).toLowerCase(Locale.ROOT).split("[,\\s]+"))
        .anyMatch(entry -> covers(entry, host.replaceFirst("\\.$", ""), port));
  }

  private static boolean covers(String entry, String host, int port) {
    Matcher withPort = WITH_PORT.matcher(entry);
    if (withPort.matches()) {
      return Integer.parseInt(withPort.group(2)) == port && covers(withPort.group(1), host, port);
    }
    Matcher network = NETWORK.matcher(entry);
    if (network.matches()) {
      return isWithin(host, withoutBrackets(network.group(1)), Integer.parseInt(network.group(2)));
    }
    if (entry.equals("*")) {
      return true;
    }
    if (IP_ADDRESS.matcher(host).matches()) {
      return isWithin(host, withoutBrackets(entry), Integer.MAX_VALUE);
    }
    String domain = entry.replaceAll("^\\*?\\.|\\.$", "");
    return host.equals(domain) || host.endsWith("." + domain);
  }

  /** Only literal addresses are compared, so no name is ever looked up. */
  private static boolean isWithin(String host, String network, int prefixBits) {
    if (!IP_ADDRESS.matcher(host).matches() || !IP_ADDRESS.matcher(network).matches()) {
      return false;
    }
    try {
      byte[] one = InetAddress.getByName(host).getAddress();
      byte[] other = InetAddress.getByName(network).getAddress();
      int differingBits = new BigInteger(1, one).xor(new BigInteger(1, other)).bitLength();
      return one.length == other.length
          && differingBits <= Math.max(0, one.length * Byte.SIZE - prefixBits);
    } catch (UnknownHostException e) {
      return false;
    }
  }

  private static String withoutBrackets(String host) {
    return host.replaceAll("^\\[|]$", "");
  }
}
