package dev.pannier.source.http;

import dev.pannier.config.Auth;
import dev.pannier.config.RateLimit;
import dev.pannier.source.SourceContext;
import dev.pannier.source.polled.CamelRoutes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What routes share about their APIs: one pace for each connection, one token for each client. */
final class Apis {
  private final Map<String, Pace> paces = new HashMap<>();
  private final Map<Auth.OAuth2, OAuthTokens> tokens = new HashMap<>();

  static Apis of(SourceContext context) {
    return context.shared(Apis.class, Apis::new);
  }

  synchronized Pace pace(String owner, @Nullable RateLimit limit, CamelRoutes routes) {
    return paces.computeIfAbsent(
        owner,
        name ->
            new Pace(
                "rate-limit-" + paces.size() + "-" + name.replaceAll("\\W", "-"), limit, routes));
  }

  synchronized OAuthTokens tokens(Auth.OAuth2 client, Call.Terms terms, CamelRoutes routes) {
    Call.Terms unpaced =
        new Call.Terms(terms.timeout(), terms.retry(), terms.scratch(), terms.proxies(), List.of());
    String origin = Urls.origin(Urls.parse(client.tokenUrl()));
    Api issuer =
        new Api(origin, Credentials.none(), OwnCredentials.of(client), null, unpaced, routes);
    return tokens.computeIfAbsent(client, key -> new OAuthTokens(client, issuer));
  }
}
