package dev.pannier.source.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.net.URI;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Builds and compares addresses, leaving what is already encoded exactly as it is. */
final class Urls {
  private static final Pattern ABSOLUTE = Pattern.compile("(?i)https?://([^/?#]+)");
  private static final Pattern ILLEGAL =
      Pattern.compile("%(?!\\p{XDigit}{2})|[^\\w.~:/?@!$&'()*+,;=%-]");

  private Urls() {}

  /** Makes any text one segment of a path, or one name or value of a query. */
  static String encode(String text) {
    String encoded = URLEncoder.encode(text, UTF_8).replace("+", "%20").replace("*", "%2A");
    return text.equals(".") || text.equals("..") ? encoded.replace(".", "%2E") : encoded;
  }

  /** Undoes the escapes of a query. A percent sign that begins none stands for itself. */
  static String decode(String text) {
    return URLDecoder.decode(text.replaceAll("%(?!\\p{XDigit}{2})", "%25"), UTF_8);
  }

  /**
   * Reads an absolute address as people and servers write it, with spaces or brackets.
   *
   * @throws IllegalArgumentException if it is not an http or https address
   */
  static URI parse(String url) {
    Matcher start = ABSOLUTE.matcher(url);
    if (!start.lookingAt() || start.group(1).contains("@")) {
      throw new IllegalArgumentException();
    }
    String rest = url.substring(start.end()).replaceFirst("(?s)#.*", "");
    return URI.create(start.group() + escapeIllegal(rest.startsWith("/") ? rest : "/" + rest));
  }

  private static String escapeIllegal(String text) {
    return ILLEGAL.matcher(text).replaceAll(match -> encode(match.group()));
  }

  /** Where a link leads from a page. */
  static URI resolve(URI page, String link) {
    if (ABSOLUTE.matcher(link).lookingAt()) {
      return parse(link);
    }
    if (link.startsWith("?")) {
      return parse(withoutQuery(page.toString()) + link);
    }
    return parse(page.resolve(escapeIllegal(link.replaceFirst("(?s)#.*", ""))).toString());
  }

  static String withoutQuery(String url) {
    return url.replaceFirst("(?s)\\?.*", "");
  }

  /** The scheme, host and port. */
  static String origin(URI url) {
    String scheme = url.getScheme().toLowerCase(Locale.ROOT);
    String authority = url.getRawAuthority().toLowerCase(Locale.ROOT);
    return scheme + "://" + authority.replaceFirst(scheme.equals("https") ? ":443$" : ":80$", "");
  }

  /** Sets a parameter, in place of any of that name. With no values it is removed. */
  static URI withParameter(URI url, String name, List<String> values) {
    Stream<String> others =
        Stream.of(requireNonNullElse(url.getRawQuery(), "").split("&", -1))
            .filter(pair -> !pair.isEmpty())
            .filter(pair -> !decode(pair.split("=", 2)[0]).equals(name));
    // Some OData services know $filter only with its dollar sign as it is.
    String written = encode(name).replace("%24", "$");
    String query =
        Stream.concat(others, values.stream().map(value -> written + "=" + encode(value)))
            .collect(joining("&"));
    return URI.create(withoutQuery(url.toString()) + (query.isEmpty() ? "" : "?" + query));
  }
}
