package dev.pannier.source.http;

import dev.pannier.config.RateLimit;
import dev.pannier.error.FatalFailure;
import dev.pannier.io.Threads;
import dev.pannier.source.CamelRoutes;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** When the requests of one connection or route may go out: its rate limit, and Retry-After. */
final class RateLimiter {
  /** Requests take unequal times to arrive, so the server sees some closer together than we do. */
  private static final int MARGIN_PERCENT = 5;

  private final CamelRoutes.@Nullable Sender throttle;
  private final AtomicLong heldUntilNanos = new AtomicLong(System.nanoTime());

  RateLimiter(String name, @Nullable RateLimit limit, CamelRoutes routes) {
    throttle =
        limit == null
            ? null
            : routes.sender(CamelRoutes.Template.THROTTLE, name, parameters(limit));
  }

  private static Map<String, Object> parameters(RateLimit limit) {
    long millis = limit.period().toMillis() * (100 + MARGIN_PERCENT) / 100;
    return Map.of("requests", limit.requests(), "millis", millis);
  }

  /** The server asked one request to wait, which holds for all that share its limit. */
  void holdFor(Duration wait) {
    heldUntilNanos.accumulateAndGet(System.nanoTime() + wait.toNanos(), Math::max);
  }

  /** Returns whether any time may have passed. */
  boolean awaitTurn() {
    boolean held = false;
    for (long left; (left = heldUntilNanos.get() - System.nanoTime()) > 0; held = true) {
      Threads.sleep(
          Duration.ofNanos(left),
          stopped -> new FatalFailure("stopped while waiting for an API's Retry-After"));
    }
    if (throttle != null && throttle.send("turn").isFailed()) {
      throw new FatalFailure("stopped while waiting for a turn under rate_limit");
    }
    return held || throttle != null;
  }
}
