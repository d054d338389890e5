package dev.pannier.source.http;

import dev.pannier.config.Auth;
import dev.pannier.config.RateLimit;
import dev.pannier.source.CamelRoutes;
import dev.pannier.source.SourceContext;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What routes share about their APIs: one rate limiter for each connection, one token for each
 * client.
 */
final class SharedApiState {
  private final Map<String, RateLimiter> limiters = new HashMap<>();
  private final Map<Auth.OAuth2, OAuthTokens> tokens = new HashMap<>();

  static SharedApiState of(SourceContext context) {
    return context.shared(SharedApiState.class, SharedApiState::new);
  }

  synchronized RateLimiter limiter(String owner, @Nullable RateLimit limit, CamelRoutes routes) {
    return limiters.computeIfAbsent(
        owner,
        name ->
            new RateLimiter(name.replaceAll("\\W", "-") + "-" + limiters.size(), limit, routes));
  }

  synchronized OAuthTokens tokens(
      Auth.OAuth2 client, HttpCall.Terms terms, CamelRoutes.Sender requests) {
    HttpCall.Terms unlimited =
        new HttpCall.Terms(
            terms.timeout(), terms.retry(), terms.scratch(), terms.proxies(), List.of());
    String origin = Urls.origin(Urls.parse(client.tokenUrl()));
    ApiClient issuer =
        new ApiClient(
            origin, Credentials.NONE, OwnCredentials.of(client), null, unlimited, requests);
    return tokens.computeIfAbsent(client, key -> new OAuthTokens(client, issuer));
  }
}
