package dev.pannier.source.http;

import static java.util.Objects.requireNonNullElse;

import dev.pannier.config.ReadOptions.Format;
import dev.pannier.config.Retry;
import dev.pannier.error.Failure;
import dev.pannier.error.FatalFailure;
import dev.pannier.error.Plural;
import dev.pannier.io.Proxies;
import dev.pannier.io.Times;
import dev.pannier.source.CamelRoutes;
import dev.pannier.values.Durations;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** One request to one address, through all of its attempts. It is the body of a Camel exchange. */
final class HttpCall {
  /** Backoff stops doubling here, unless it begins higher. */
  private static final Duration LONGEST_BACKOFF = Duration.ofMinutes(2);

  /** Most limits count by the minute. */
  private static final Duration USUAL_RATE_WAIT = Duration.ofMinutes(1);

  private static final Logger LOG = LoggerFactory.getLogger(HttpCall.class);

  /**
   * What the request needs from its API.
   *
   * @param fileFormat that of the reply, unless it is plain JSON
   */
  record Terms(
      Duration timeout,
      Retry retry,
      Path scratch,
      Proxies proxies,
      List<RateLimiter> limiters,
      CircuitBreaker breaker,
      @Nullable Format fileFormat) {
    Terms(
        Duration timeout, Retry retry, Path scratch, Proxies proxies, List<RateLimiter> limiters) {
      this(timeout, retry, scratch, proxies, limiters, new CircuitBreaker(timeout), null);
    }

    Terms expecting(@Nullable Format format) {
      return new Terms(timeout, retry, scratch, proxies, limiters, breaker, format);
    }
  }

  private final String name;
  private final Terms terms;
  private final Supplier<Request> signed;
  private int attempts;

  /** The request is asked for anew before each attempt, since a token may have expired. */
  HttpCall(String name, Terms terms, Supplier<Request> signed) {
    this.name = name;
    this.terms = terms;
    this.signed = signed;
  }

  String name() {
    return name;
  }

  Terms terms() {
    return terms;
  }

  /** Returns the reply of the first attempt that has one for good. */
  HttpReply sendTo(CamelRoutes.Sender route) {
    Exchange done = route.send(this);
    Exception failure = done.getException();
    if (failure instanceof Failure known) {
      throw known;
    }
    if (failure != null || !(done.getMessage().getBody() instanceof HttpReply reply)) {
      throw new FatalFailure(name + ": the request was broken off (" + failure + ")");
    }
    return reply;
  }

  /** Waits for the next attempt's turn, and gives its request. */
  Request begin() {
    attempts++;
    // Requests that all waited for a token after their turn would go out in one burst.
    Request request = signed.get();
    boolean waited = false;
    for (RateLimiter limiter : terms.limiters()) {
      waited |= limiter.awaitTurn();
    }
    return waited ? signed.get() : request;
  }

  /**
   * How long to pause before the next attempt.
   *
   * @throws Failure if there is to be none
   */
  Duration pauseAfter(TransientFailure failure) {
    Retry retry = terms.retry();
    Duration unnamed =
        failure.isRateLimit() ? Times.min(USUAL_RATE_WAIT, retry.maxWait()) : Duration.ZERO;
    Duration asked = requireNonNullElse(failure.askedWait(), unnamed);
    if (asked.compareTo(retry.maxWait()) > 0) {
      throw new FatalFailure(
          "%s: %s, with a Retry-After or reset of %s, which is longer than retry.max_wait. Run again later, raise retry.max_wait, or lower rate_limit."
              .formatted(name, failure.getMessage(), Durations.format(asked)));
    }
    if (attempts >= retry.attempts() || terms.breaker().rulesOutRetry(failure)) {
      terms.breaker().gaveUp(failure);
      String remedy =
          failure.isRateLimit()
              ? "Lower rate_limit, or raise retry.attempts."
              : "If the fault is temporary, raise retry.attempts or retry.backoff.";
      throw new RetriesExhausted(
          "%s: %s, after %s. %s"
              .formatted(name, failure.getMessage(), Plural.count(attempts, "attempt"), remedy));
    }
    terms.limiters().forEach(limiter -> limiter.holdFor(asked));
    Duration doubled = retry.backoff().multipliedBy(1L << Math.min(attempts - 1, 20));
    Duration backoff = Times.min(doubled, LONGEST_BACKOFF);
    Duration pause = Times.max(asked, Times.max(backoff, retry.backoff()));
    LOG.atLevel(pause.toSeconds() >= 2 ? Level.INFO : Level.DEBUG)
        .log("{}: {}; trying again in {}", name, failure.getMessage(), Durations.format(pause));
    return pause;
  }
}
