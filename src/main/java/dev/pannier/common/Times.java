package dev.pannier.common;

import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** The present, as exactly as a warehouse can store it. */
public final class Times {
  private Times() {}

  public static Instant now() {
    return Instant.now().truncatedTo(ChronoUnit.MICROS);
  }

  public static long millisSince(long startNanos) {
    return (System.nanoTime() - startNanos) / 1_000_000;
  }
}
