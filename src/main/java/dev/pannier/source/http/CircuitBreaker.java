package dev.pannier.source.http;

import java.time.Duration;
import java.time.Instant;

/**
 * Notices that an API is down altogether, so that thousands of fetches do not each wait out their
 * backoff. Every one is still made, since those that failed so far may be the only bad ones.
 */
final class CircuitBreaker {
  private static final int FAILURES_IN_A_ROW = 32;

  /** Longer than the gap between two requests of one run, beyond their time-out. */
  private static final Duration MARGIN = Duration.ofSeconds(10);

  private final Duration memory;
  private int failures;
  private boolean limitOutlastedWaits;
  private Instant forgottenAt = Instant.MIN;

  CircuitBreaker(Duration timeout) {
    this.memory = timeout.plus(MARGIN);
  }

  /** A wait that the server names is always kept. */
  synchronized boolean rulesOutRetry(TransientFailure failure) {
    return failure.askedWait() == null
        && Instant.now().isBefore(forgottenAt)
        && (failure.isRateLimit() ? limitOutlastedWaits : failures >= FAILURES_IN_A_ROW);
  }

  /** A request has used up its attempts. */
  synchronized void gaveUp(TransientFailure failure) {
    Instant now = Instant.now();
    failures = now.isBefore(forgottenAt) ? failures + 1 : 1;
    // That took minutes, so it is a quota, and each further fetch would wait as long in vain.
    limitOutlastedWaits = failure.isRateLimit() && failure.askedWait() == null;
    forgottenAt = now.plus(memory);
  }

  synchronized void answered() {
    failures = 0;
    limitOutlastedWaits = false;
  }
}
