package dev.pannier.source.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pannier.config.Auth;
import dev.pannier.error.Failure;
import dev.pannier.error.FatalFailure;
import dev.pannier.error.Secrets;
import dev.pannier.io.Json;
import dev.pannier.io.Times;
import java.net.URLEncoder;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The one access token of an OAuth 2 client, renewed when it expires or is refused. */
final class OAuthTokens implements Credentials {
  private static final Duration LONGEST_MARGIN = Duration.ofSeconds(30);
  private static final Pattern ERROR_CODE = Pattern.compile("\"error\"\\s*:\\s*\"([a-z_]{1,40})\"");

  /** Threads that were waiting for a token share a refusal, rather than each asking in turn. */
  private static final Duration REFUSAL_HOLDS = Duration.ofMillis(200);

  private final Auth.OAuth2 client;
  private final ApiClient issuer;
  private final String name;
  private final @Nullable RefreshTokenFile refreshTokens;
  private @Nullable String authorization;
  private @Nullable String lastAccepted;
  private @Nullable FatalFailure refusal;
  private Instant renewAt = Instant.MIN;

  OAuthTokens(Auth.OAuth2 client, ApiClient issuer) {
    this.client = client;
    this.issuer = issuer;
    this.name = "the token request to " + Urls.withoutQuery(client.tokenUrl());
    String configured = client.refreshToken();
    this.refreshTokens =
        configured == null
            ? null
            : new RefreshTokenFile(issuer.terms().scratch(), client, configured);
  }

  @Override
  public synchronized Request sign(Request request) {
    if (!Instant.now().isBefore(renewAt)) {
      try {
        refusal = null;
        renew();
      } catch (Failure e) {
        refusal = new FatalFailure(Failure.describe(e));
        renewAt = Instant.now().plus(REFUSAL_HOLDS);
      }
    }
    if (refusal != null) {
      throw refusal;
    }
    return request.withHeader("Authorization", requireNonNull(authorization));
  }

  /** A token that never worked is replaced once; one that did may just have been revoked. */
  @Override
  public synchronized boolean answered(Request signed, int status, boolean firstRefusal) {
    String used = signed.headers().get("Authorization");
    boolean current = Objects.equals(used, authorization);
    if (status != 401) {
      lastAccepted = current ? used : lastAccepted;
      return false;
    }
    boolean again = firstRefusal || !current || Objects.equals(used, lastAccepted);
    if (again && current && refusal == null) {
      renewAt = Instant.MIN;
    }
    return again;
  }

  private void renew() {
    if (refreshTokens == null) {
      exchange(null);
    } else {
      refreshTokens.use(newest -> requireNonNullElse(exchange(newest), newest));
    }
  }

  /** Takes a new access token, and returns the refresh token that came with it, if any. */
  private @Nullable String exchange(@Nullable String refreshToken) {
    Instant asked = Instant.now();
    JsonNode granted;
    try (HttpReply reply = issuer.follow(name, request(refreshToken))) {
      if (reply.status() / 100 != 2) {
        Matcher code = ERROR_CODE.matcher(reply.opening());
        throw new Failure(
            "%s: HTTP %d%s. Check auth: token_url, client_id, client_secret, client_auth, and any params and refresh_token."
                .formatted(name, reply.status(), code.find() ? " (" + code.group(1) + ")" : ""));
      }
      granted = reply.document(name);
    }
    String token = granted.path("access_token").asText("");
    if (token.isEmpty()) {
      throw new Failure(name + ": the reply holds no access_token. Check auth.token_url.");
    }
    Secrets.registerIssued(client, token);
    authorization = "Bearer " + token;
    String rotated = granted.path("refresh_token").asText("");
    Secrets.registerIssued(client, rotated);

    Duration life = Duration.ofSeconds(granted.path("expires_in").asInt(0));
    Duration margin = Times.min(life.dividedBy(5), LONGEST_MARGIN);
    renewAt = life.toSeconds() <= 0 ? Instant.MAX : asked.plus(life).minus(margin);
    return rotated.isEmpty() ? null : rotated;
  }

  private Request request(@Nullable String refreshToken) {
    ObjectNode form = Json.object();
    form.put("grant_type", refreshToken == null ? "client_credentials" : "refresh_token");
    if (!client.scopes().isEmpty()) {
      form.put("scope", String.join(" ", client.scopes()));
    }
    Map<String, String> headers = new HashMap<>(Map.of("Content-Type", Request.FORM));
    if (client.clientAuth() == Auth.OAuth2.ClientAuth.BASIC) {
      // RFC 6749, 2.3.1: each is form-encoded before the two are joined.
      String user = URLEncoder.encode(client.clientId(), UTF_8);
      String password = URLEncoder.encode(client.clientSecret(), UTF_8);
      headers.put("Authorization", Credentials.basic(user, password));
    } else {
      form.put("client_id", client.clientId()).put("client_secret", client.clientSecret());
    }
    form.setAll(client.params());
    form.removeNulls();
    if (refreshToken != null) {
      form.put("refresh_token", refreshToken);
    }
    return new Request("POST", Urls.parse(client.tokenUrl()), headers, form);
  }
}
