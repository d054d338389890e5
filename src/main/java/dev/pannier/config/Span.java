package dev.pannier.config;

import dev.pannier.common.Durations;
import java.math.BigDecimal;
import java.time.Duration;

/** A stretch of a cursor: of time, or of numbers. */
public sealed interface Span {
  record Time(Duration duration) implements Span {}

  record Count(BigDecimal amount) implements Span {}

  static Span parse(String text) {
    return text.matches("\\d+(\\.\\d+)?")
        ? new Count(new BigDecimal(text))
        : new Time(Durations.parse(text));
  }
}
