package dev.pannier.common;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.Comparator;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Every credential that this process has seen, so that no message can repeat one. */
public final class Secrets {
  private static final Set<String> KNOWN = ConcurrentHashMap.newKeySet();
  private static final Pattern SECRET_NAME =
      Pattern.compile(
          "(?i)token|secret|passw|pwd|credential|auth|signature|cookie|jaas|key$|^sig$");
  private static final Pattern IN_URL =
      Pattern.compile("(?<=://)[^/@\\s:]+:([^/@\\s]+)(?=@)|[?&;]([\\w.-]+)=([^&;\\s]+)");

  /** Hiding anything shorter would blank out ordinary words and numbers. */
  private static final int SHORTEST = 4;

  private Secrets() {}

  public static void register(String secret) {
    if (secret.length() >= SHORTEST) {
      KNOWN.add(secret);
      String encoded = URLEncoder.encode(secret, UTF_8);
      KNOWN.add(encoded);
      KNOWN.add(encoded.replace("+", "%20"));
    }
  }

  /** Registers the password and the credential-like parameters of a web or JDBC URL. */
  public static void registerInUrl(String url) {
    Matcher match = IN_URL.matcher(url);
    while (match.find()) {
      if (match.group(1) != null) {
        register(match.group(1));
      } else if (isSecretName(match.group(2))) {
        register(match.group(3));
      }
    }
  }

  /** Whether a header, parameter or variable of this name is likely to hold a credential. */
  public static boolean isSecretName(String name) {
    return SECRET_NAME.matcher(name).find();
  }

  public static String hide(String text) {
    String hidden = text;
    for (String secret :
        KNOWN.stream().sorted(Comparator.comparing(String::length).reversed()).toList()) {
      hidden = hidden.replace(secret, "***");
    }
    return hidden;
  }
}
