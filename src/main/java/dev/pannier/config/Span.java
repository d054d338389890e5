package dev.pannier.config;

import dev.pannier.values.Durations;
import java.math.BigDecimal;
import java.time.Duration;

/** A stretch of a cursor: of time, or of numbers. */
public sealed interface Span {
  /** In the unit of a cursor's position: seconds, for a time. */
  BigDecimal length();

  record Time(Duration duration) implements Span {
    @Override
    public BigDecimal length() {
      return BigDecimal.valueOf(duration.toMillis(), 3);
    }
  }

  record Count(BigDecimal length) implements Span {}

  static Span parse(String text) {
    return text.matches("\\d+(\\.\\d+)?")
        ? new Count(new BigDecimal(text))
        : new Time(Durations.parse(text));
  }
}
