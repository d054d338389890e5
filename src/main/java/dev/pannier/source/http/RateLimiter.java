package dev.pannier.source.http;

import dev.pannier.config.RateLimit;
import dev.pannier.error.FatalFailure;
import dev.pannier.source.polled.CamelRoutes;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.camel.builder.RouteBuilder;
import org.jspecify.annotations.Nullable;

/** When the requests of one connection or route may go out: its rate limit, and Retry-After. */
final class RateLimiter {
  /** Requests take unequal times to arrive, so the server sees some closer together than we do. */
  private static final int MARGIN_PERCENT = 5;

  private final String routeId;
  private final @Nullable RateLimit limit;
  private final CamelRoutes routes;
  private final AtomicLong heldUntilNanos = new AtomicLong(System.nanoTime());

  RateLimiter(String routeId, @Nullable RateLimit limit, CamelRoutes routes) {
    this.routeId = routeId;
    this.limit = limit;
    this.routes = routes;
  }

  /** The server asked one request to wait, which holds for all that share its limit. */
  void holdFor(Duration wait) {
    heldUntilNanos.accumulateAndGet(System.nanoTime() + wait.toNanos(), Math::max);
  }

  /** Returns whether any time may have passed. */
  boolean awaitTurn() {
    boolean held = false;
    for (long left; (left = heldUntilNanos.get() - System.nanoTime()) > 0; held = true) {
      try {
        TimeUnit.NANOSECONDS.sleep(left);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new FatalFailure("stopped while waiting for an API's Retry-After");
      }
    }
    RateLimit rate = limit;
    if (rate != null) {
      routes.to(routeId, () -> throttle(rate)).sendBody("direct:" + routeId, "turn");
    }
    return held || rate != null;
  }

  private RouteBuilder throttle(RateLimit rate) {
    return new RouteBuilder() {
      @Override
      public void configure() {
        from("direct:" + routeId)
            .routeId(routeId)
            .throttle(rate.requests())
            .totalRequestsMode()
            .timePeriodMillis(rate.period().toMillis() * (100 + MARGIN_PERCENT) / 100);
      }
    };
  }
}
