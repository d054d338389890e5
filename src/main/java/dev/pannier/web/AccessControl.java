package dev.pannier.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.Headers;
import dev.pannier.config.ServerConfig;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides who may look, and who may act. */
record AccessControl(@Nullable String token) {
  /** Why a request is refused, if it is. */
  Optional<WebResponse> refusal(String method, String path, Headers headers) {
    String host = requireNonNullElse(headers.getFirst("Host"), "");
    // Another site can point a name of its own at this machine, but cannot know the token.
    if (token == null && !ServerConfig.isLoopback(host.replaceFirst(":\\d+$", ""))) {
      return Optional.of(
          WebResponse.text(403, "Without server.token, this page answers only to localhost."));
    }
    if (token != null
        && !path.equals("/health")
        && !MessageDigest.isEqual(token.getBytes(UTF_8), given(headers))) {
      String advice = "Give server.token as a bearer token, or as the password with any user name.";
      String challenge = "Basic realm=\"Pannier\", charset=\"UTF-8\"";
      return Optional.of(WebResponse.text(401, advice).with("WWW-Authenticate", challenge));
    }
    if (method.equals("POST") && isFromElsewhere(headers, host)) {
      return Optional.of(WebResponse.text(403, "Actions are taken only from Pannier's own page."));
    }
    return Optional.empty();
  }

  private static boolean isFromElsewhere(Headers headers, String host) {
    String site = headers.getFirst("Sec-Fetch-Site");
    String origin = headers.getFirst("Origin");
    return (site != null && !site.equals("same-origin"))
        || (origin != null && !origin.replaceFirst("^https?://", "").equalsIgnoreCase(host));
  }

  private static byte[] given(Headers headers) {
    String[] words = requireNonNullElse(headers.getFirst("Authorization"), "").split(" ", 2);
    String credentials = words[words.length - 1];
    if (words[0].equalsIgnoreCase("Basic")) {
      try {
        String pair = new String(Base64.getDecoder().decode(credentials), UTF_8);
        return pair.substring(pair.indexOf(':') + 1).getBytes(UTF_8);
      } catch (IllegalArgumentException e) {
        return new byte[0];
      }
    }
    return words[0].equalsIgnoreCase("Bearer") ? credentials.getBytes(UTF_8) : new byte[0];
  }
}
