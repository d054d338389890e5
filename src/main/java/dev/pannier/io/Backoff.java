package dev.pannier.io;

import java.time.Duration;

/** A pause that doubles with each failure in a row. */
public final class Backoff {
  private static final Duration FIRST = Duration.ofSeconds(1);

  private final Duration longest;
  private Duration pause = Duration.ZERO;
  private long failedNanos;

  public Backoff(Duration longest) {
    this.longest = longest;
  }

  /** Returns the pause that begins now. */
  public synchronized Duration failed() {
    pause = pause.isZero() ? FIRST : Times.min(pause.multipliedBy(2), longest);
    failedNanos = System.nanoTime();
    return pause;
  }

  public synchronized void succeeded() {
    pause = Duration.ZERO;
  }

  public synchronized boolean isPausing() {
    return !pause.isZero() && Times.millisSince(failedNanos) < pause.toMillis();
  }
}
