package dev.pannier.source.http;

import static dev.pannier.testing.TestApi.json;
import static dev.pannier.testing.TestApi.status;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pannier.camel.TemplateInstances;
import dev.pannier.config.Retry;
import dev.pannier.io.Proxies;
import dev.pannier.source.CamelRoutes;
import dev.pannier.testing.TestApi;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.camel.test.junit5.CamelTestSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RequestRouteTest extends CamelTestSupport {
  private final TestApi api = new TestApi();
  @TempDir Path scratch;

  private final CamelRoutes.Sender requests =
      new TemplateInstances(this::context).sender(CamelRoutes.Template.REQUEST, "t", Map.of());

  @AfterEach
  void stopApi() {
    api.close();
  }

  private HttpCall call(String target, Duration backoff) {
    return call(target, new Retry(3, backoff, Duration.ofMinutes(5)));
  }

  private HttpCall call(String target, Retry retry) {
    return new HttpCall(
        "the request",
        new HttpCall.Terms(Duration.ofSeconds(30), retry, scratch, Proxies.NONE, List.of()),
        () -> new Request("GET", Urls.parse(api.url() + target), Map.of(), null));
  }

  private int statusOf(String target) {
    try (HttpReply reply = call(target, Duration.ofMillis(1)).sendTo(requests)) {
      return reply.status();
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {403, 408, 429, 503})
  void aPassingFailureIsTriedAgain(int status) {
    AtomicInteger requests = new AtomicInteger();
    api.on(
        "/",
        r ->
            requests.incrementAndGet() < 3
                ? status(status, "").with("Retry-After", "0")
                : json("[]"));
    assertThat(statusOf("/")).isEqualTo(200);
    assertThat(requests).hasValue(3);
  }

  @Test
  void attemptsEndAndARefusalIsNotRepeated() {
    api.on("/down", r -> status(500, ""));
    api.on("/forbidden", r -> status(403, ""));
    assertThatThrownBy(() -> statusOf("/down")).hasMessageContaining("HTTP 500, after 3 attempt");
    assertThat(statusOf("/forbidden")).isEqualTo(403);
    assertThat(api.takePaths()).containsExactly("/down", "/down", "/down", "/forbidden");
  }

  @Test
  void aRetryAfterDateIsReadByTheServersClock() {
    String later =
        DateTimeFormatter.RFC_1123_DATE_TIME.format(ZonedDateTime.parse("2099-11-11T00:00:00Z"));
    api.on("/", r -> status(429, "").with("Retry-After", later));
    assertThatThrownBy(() -> statusOf("/")).hasMessageContaining("retry.max_wait");
    assertThat(api.take()).hasSize(1);
  }

  @Test
  void thePauseDoublesButIsNeverShorterThanTheServerAsks() {
    HttpCall call = call("/", Duration.ofSeconds(1));
    call.begin();
    assertThat(call.pauseAfter(new TransientFailure("down", null))).hasSeconds(1);
    call.begin();
    assertThat(call.pauseAfter(new TransientFailure("down", Duration.ZERO))).hasSeconds(2);
    assertThat(call.pauseAfter(new TransientFailure("down", Duration.ofSeconds(9)))).hasSeconds(9);
  }

  @Test
  void aRateLimitThatNamesNoTimeWaitsAMinuteUntilThatHasProvedUseless() {
    TransientFailure limit = new TransientFailure("limited", null, true);
    HttpCall call = call("/", new Retry(2, Duration.ofSeconds(1), Duration.ofMinutes(5)));
    call.begin();
    assertThat(call.pauseAfter(limit)).hasMinutes(1);
    call.begin();
    assertThatThrownBy(() -> call.pauseAfter(limit)).hasMessageContaining("rate_limit");
    assertThat(call.terms().breaker().rulesOutRetry(limit)).isTrue();
    call.terms().breaker().answered();
    assertThat(call.terms().breaker().rulesOutRetry(limit)).isFalse();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'errors': [{'message': 'Throttled', 'extensions': {'code': 'THROTTLED'}}]}",
        "{'data': null, 'errors': [{'type': 'RATE_LIMITED'}]}"
      })
  void aThrottledGraphQlQueryIsTriedAgainWithinMaxWait(String refusal) {
    api.on("/", r -> json(refusal));
    HttpCall call = call("/", new Retry(2, Duration.ofMillis(1), Duration.ofMillis(1)));
    assertThatThrownBy(() -> call.sendTo(requests))
        .hasMessageContaining("for a rate limit, after 2 attempt");
  }

  @Test
  void aThrottledGraphQlQueryWaitsUntilItsCostIsRestored() {
    api.on(
        "/",
        r ->
            json(
                "{'errors': [{'extensions': {'code': 'THROTTLED'}}], 'extensions': {'cost':"
                    + " {'requestedQueryCost': 900, 'throttleStatus': {'currentlyAvailable': 60,"
                    + " 'restoreRate': 2.0}}}}"));
    assertThatThrownBy(() -> statusOf("/")).hasMessageContaining("reset of 7m,");
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 1000})
  void aResetIsReadInSecondsOrMillisecondsSince1970(long perSecond) {
    long reset = Instant.now().plus(Duration.ofMinutes(150)).getEpochSecond() * perSecond;
    api.on("/", r -> status(429, "").with("X-RateLimit-Reset", Long.toString(reset)));
    assertThatThrownBy(() -> statusOf("/")).hasMessageContaining("reset of 2h,");
  }

  @Test
  void anAddressIsSentAsItIs() {
    api.on("/", r -> json("[]"));
    String target = "/a%2Fb/~%24%7Bbody%7D?httpMethod=POST&x=RAW(1)&y=a+b%2B&y=";
    assertThat(statusOf(target)).isEqualTo(200);
    assertThat(api.take())
        .extracting(r -> r.method() + " " + r.target())
        .containsExactly("GET " + target);
  }
}
