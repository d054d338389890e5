package dev.pannier.alert.channel;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pannier.alert.Alert;
import dev.pannier.config.AlertConfig;
import dev.pannier.error.Failure;
import dev.pannier.io.Proxies;
import java.io.IOException;
import java.net.URI;
import java.util.Base64;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.hc.client5.http.auth.UsernamePasswordCredentials;
import org.apache.hc.client5.http.classic.methods.HttpOptions;
import org.apache.hc.client5.http.classic.methods.HttpPost;
import org.apache.hc.client5.http.classic.methods.HttpUriRequestBase;
import org.apache.hc.client5.http.impl.auth.BasicScheme;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClientBuilder;
import org.apache.hc.client5.http.protocol.HttpClientContext;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.io.entity.StringEntity;

/** Posts alerts. The address is often the credential, so messages give only its host. */
public final class WebhookChannel {
  private static final int TIMEOUT_SECONDS = 10;
  private static final Set<Integer> GATEWAY_ERRORS = Set.of(502, 503, 504);

  private WebhookChannel() {}

  public static void send(AlertConfig.Webhook webhook, Alert alert) {
    WebhookMessage message = WebhookMessage.of(webhook, alert);
    URI address = message.address();
    HttpPost post = new HttpPost(withoutLogin(address));
    post.setHeader("Content-Type", "application/json");
    post.setEntity(new StringEntity(message.body().toString(), ContentType.APPLICATION_JSON));
    if (address.getUserInfo() != null) {
      post.setHeader(
          "Authorization",
          "Basic " + Base64.getEncoder().encodeToString(address.getUserInfo().getBytes(UTF_8)));
    }
    int status = status(post, address, webhook.proxies());
    if (status / 100 != 2) {
      throw new Failure(address.getHost() + " answered HTTP " + status);
    }
  }

  /** Asks only the host, since some webhooks fire on a request of any method to their own path. */
  public static String check(AlertConfig.Webhook webhook) {
    URI address = URI.create(webhook.url());
    int status =
        status(new HttpOptions(withoutLogin(address).resolve("/")), address, webhook.proxies());
    if (GATEWAY_ERRORS.contains(status)) {
      throw new Failure(address.getHost() + " answered HTTP " + status);
    }
    return "%s answers; format: %s"
        .formatted(
            address.getHost(), WebhookMessage.format(webhook).name().toLowerCase(Locale.ROOT));
  }

  private static URI withoutLogin(URI address) {
    return URI.create(address.toASCIIString().replaceFirst("://[^/?#]*@", "://"));
  }

  private static int status(HttpUriRequestBase request, URI address, Proxies proxies) {
    Proxies.Proxy proxy = proxies.forAddress(address);
    HttpClientContext context = HttpClientContext.create();
    HttpClientBuilder client =
        HttpClientBuilder.create()
            .useSystemProperties()
            .disableAutomaticRetries()
            .disableRedirectHandling();
    if (proxy != null) {
      HttpHost host = new HttpHost(proxy.scheme(), proxy.host(), proxy.port());
      client.setProxy(host);
      if (proxy.user() != null) {
        BasicScheme login = new BasicScheme();
        login.initPreemptive(
            new UsernamePasswordCredentials(proxy.user(), proxy.password().toCharArray()));
        context.resetAuthExchange(host, login);
      }
    }
    // One deadline for connecting, sending and the reply, which a dripping server cannot outlast.
    CompletableFuture.delayedExecutor(TIMEOUT_SECONDS, TimeUnit.SECONDS).execute(request::cancel);
    try (CloseableHttpClient http = client.build()) {
      ClassicHttpResponse reply = http.executeOpen(null, request, context);
      // Cancelling closes the connection, where closing the reply would read its body first.
      request.cancel();
      boolean tunnelRefused =
          address.getScheme().equals("https") && context.getSSLSession() == null;
      if (proxy != null && (tunnelRefused || reply.getCode() == 407)) {
        throw new Failure(
            "%s refused the way to %s with HTTP %d"
                .formatted(proxy, address.getHost(), reply.getCode()));
      }
      return reply.getCode();
    } catch (IOException | IllegalStateException e) {
      throw new Failure(
          "no answer from %s%s (%s)"
              .formatted(
                  address.getHost(),
                  proxy == null ? "" : " through " + proxy,
                  request.isCancelled() ? "silent for " + TIMEOUT_SECONDS + "s" : e),
          e);
    }
  }
}
