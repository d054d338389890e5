package dev.pannier.source.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.pannier.config.Auth;
import dev.pannier.error.Secrets;
import java.util.Base64;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Signs the requests of one API. */
interface Credentials {
  Credentials NONE = request -> request;

  Request sign(Request request);

  /** Hears how a signed request fared. Returns whether signing it again may help with a 401. */
  default boolean answered(Request signed, int status, boolean firstRefusal) {
    return false;
  }

  /** Asks for the tokens only if the credentials are OAuth 2. */
  static Credentials of(@Nullable Auth auth, Function<Auth.OAuth2, OAuthTokens> tokens) {
    if (auth instanceof Auth.Bearer bearer) {
      return header("Authorization", "Bearer " + bearer.token().strip());
    }
    if (auth instanceof Auth.Basic basic) {
      return header("Authorization", basic(basic.username(), basic.password()));
    }
    if (auth instanceof Auth.ApiKey key) {
      return key.location() == Auth.ApiKey.Location.HEADER
          ? header(key.name(), key.apiKey())
          : request -> request.withParameter(key.name(), TextNode.valueOf(key.apiKey()));
    }
    return auth instanceof Auth.OAuth2 oauth ? tokens.apply(oauth) : NONE;
  }

  static String basic(String username, String password) {
    String encoded =
        Base64.getEncoder().encodeToString((username + ":" + password).getBytes(UTF_8));
    Secrets.register(encoded);
    if (password.isEmpty()) {
      // Such a user's name is an API key.
      Secrets.register(username);
    }
    return "Basic " + encoded;
  }

  private static Credentials header(String name, String value) {
    return request -> request.withHeader(name, value);
  }
}
