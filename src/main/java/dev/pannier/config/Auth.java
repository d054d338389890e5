package dev.pannier.config;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pannier.config.bind.Key;
import dev.pannier.config.bind.Variant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How Pannier signs in to an API. */
public sealed interface Auth permits Auth.Bearer, Auth.Basic, Auth.ApiKey, Auth.OAuth2 {
  @Variant(value = "bearer", byType = true)
  record Bearer(@Key(value = "The token.", secret = true) String token) implements Auth {}

  @Variant(value = "basic", byType = true)
  record Basic(
      @Key("The user's name.") String username,
      @Key(value = "The password.", secret = true, otherwise = "''") String password)
      implements Auth {}

  @Variant(value = "api_key", byType = true)
  record ApiKey(
      @Key("The name of the header or parameter.") String name,
      @Key(value = "The key.", secret = true) String apiKey,
      @Key(value = "Where the key is sent.", otherwise = "header") Location location)
      implements Auth {
    public enum Location {
      HEADER,
      QUERY
    }
  }

  @Variant(value = "oauth2", byType = true)
  record OAuth2(
      @Key("Where tokens are issued.") String tokenUrl,
      @Key("The client's ID.") String clientId,
      @Key(value = "The client's secret.", secret = true) String clientSecret,
      @Key(value = "Used in place of the client credentials grant.", secret = true)
          @Nullable String refreshToken,
      @Key("The scopes to ask for.") List<String> scopes,
      @Key(value = "Where the client's ID and secret are sent.", otherwise = "body")
          ClientAuth clientAuth,
      @Key("More fields for the token request, such as audience. They replace Pannier's own.")
          Map<String, JsonNode> params)
      implements Auth {
    public enum ClientAuth {
      BODY,
      BASIC
    }
  }
}
