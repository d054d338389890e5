package dev.pannier.alert.channel;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pannier.alert.Alert;
import dev.pannier.config.AlertConfig;
import dev.pannier.error.Failure;
import dev.pannier.io.Proxies;
import dev.pannier.io.http.ProxyRouting;
import dev.pannier.io.http.RequestProducer;
import java.net.URI;
import java.time.Duration;
import java.util.Base64;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import org.apache.camel.Exchange;
import org.apache.hc.client5.http.classic.methods.HttpOptions;
import org.apache.hc.client5.http.classic.methods.HttpPost;
import org.apache.hc.client5.http.classic.methods.HttpUriRequestBase;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.io.entity.StringEntity;

/**
 * Posts alerts through Camel HTTP. The address is often the credential, so messages give only its
 * host.
 */
public final class WebhookChannel {
  private static final Duration TIMEOUT = Duration.ofSeconds(10);
  private static final Set<Integer> GATEWAY_ERRORS = Set.of(502, 503, 504);

  private WebhookChannel() {}

  public static void send(Exchange exchange, AlertConfig.Webhook webhook, Alert alert) {
    WebhookMessage message = WebhookMessage.of(webhook, alert);
    URI address = message.address();
    HttpPost post = new HttpPost(withoutLogin(address));
    post.setHeader("Content-Type", "application/json");
    post.setEntity(new StringEntity(message.body().toString(), ContentType.APPLICATION_JSON));
    if (address.getUserInfo() != null) {
      byte[] login = address.getUserInfo().getBytes(UTF_8);
      post.setHeader("Authorization", "Basic " + Base64.getEncoder().encodeToString(login));
    }
    int status = status(exchange, post, address, webhook.proxies());
    if (status / 100 != 2) {
      throw new Failure(address.getHost() + " answered HTTP " + status);
    }
  }

  /** Asks only the host, since some webhooks fire on a request of any method to their own path. */
  public static String check(Exchange exchange, AlertConfig.Webhook webhook) {
    URI address = URI.create(webhook.url());
    HttpOptions options = new HttpOptions(withoutLogin(address).resolve("/"));
    int status = status(exchange, options, address, webhook.proxies());
    if (GATEWAY_ERRORS.contains(status)) {
      throw new Failure(address.getHost() + " answered HTTP " + status);
    }
    String format = WebhookMessage.format(webhook).name().toLowerCase(Locale.ROOT);
    return address.getHost() + " answers; format: " + format;
  }

  private static URI withoutLogin(URI address) {
    return URI.create(address.toASCIIString().replaceFirst("://[^/?#]*@", "://"));
  }

  private static int status(
      Exchange exchange, HttpUriRequestBase request, URI address, Proxies proxies) {
    ProxyRouting proxying = new ProxyRouting(proxies.forAddress(address));
    // Nothing retries, so an alert must not meet a kept connection that its server has closed.
    request.setHeader("Connection", "close");
    int status;
    try {
      status =
          RequestProducer.in(exchange.getContext())
              .send(
                  exchange,
                  request,
                  proxying,
                  TIMEOUT,
                  reply -> {
                    RequestProducer.abandon(request, reply);
                    return reply.getCode();
                  });
    } catch (Exception e) {
      String way = proxying.proxy() == null ? "" : " through " + proxying.name();
      Object reason = e instanceof TimeoutException ? "silent for " + TIMEOUT.toSeconds() + "s" : e;
      throw new Failure("no answer from %s%s (%s)".formatted(address.getHost(), way, reason), e);
    }
    if (proxying.proxy() != null && (proxying.isTunnelRefused() || status == 407)) {
      throw new Failure(
          "%s refused the way to %s with HTTP %d"
              .formatted(proxying.name(), address.getHost(), status));
    }
    return status;
  }
}
