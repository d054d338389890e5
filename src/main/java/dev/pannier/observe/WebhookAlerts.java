package dev.pannier.observe;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.pannier.common.Failure;
import dev.pannier.config.AlertConfig;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Base64;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Posts alerts as JSON. The address is often the credential, so no message repeats it. */
final class WebhookAlerts {
  private static final Duration TIMEOUT = Duration.ofSeconds(10);
  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private WebhookAlerts() {}

  static void send(AlertConfig.Webhook webhook, Alert alert) {
    URI address = URI.create(webhook.url());
    HttpRequest.Builder request =
        HttpRequest.newBuilder(address)
            .timeout(TIMEOUT)
            .header("Content-Type", "application/json")
            .POST(HttpRequest.BodyPublishers.ofString(alert.toJson().toString()));
    if (address.getUserInfo() != null) {
      request.header(
          "Authorization",
          "Basic " + Base64.getEncoder().encodeToString(address.getUserInfo().getBytes(UTF_8)));
    }
    try {
      int status =
          CLIENT
              .sendAsync(request.build(), HttpResponse.BodyHandlers.discarding())
              .get(TIMEOUT.toSeconds(), TimeUnit.SECONDS)
              .statusCode();
      if (status / 100 != 2) {
        throw new Failure(address.getHost() + " answered HTTP " + status);
      }
    } catch (ExecutionException | TimeoutException e) {
      throw new Failure(
          "no answer from " + address.getHost() + " (" + requireNonNullElse(e.getCause(), e) + ")",
          e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new Failure("stopped while waiting for " + address.getHost(), e);
    }
  }
}
