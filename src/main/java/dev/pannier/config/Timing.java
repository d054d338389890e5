package dev.pannier.config;

import dev.pannier.values.Durations;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;

/** When something runs: at an interval, or by a cron expression. Its text is as it was written. */
public sealed interface Timing permits Timing.Every, Cron {
  /** The first firing after an instant. */
  Instant after(Instant time, ZoneId zone);

  record Every(Duration interval, String written) implements Timing {
    @Override
    public Instant after(Instant time, ZoneId zone) {
      return time.plus(interval);
    }

    @Override
    public String toString() {
      return written;
    }
  }

  static Timing parse(String text) {
    String written = text.strip();
    if (written.split("\\s+", -1).length > 2) {
      return Cron.of(written);
    }
    if (!written.matches("\\d.*")) {
      throw new IllegalArgumentException(
          "'%s' is no schedule; write an interval such as 15m or 1d, or cron such as \"0 6 * * *\""
              .formatted(text));
    }
    Duration interval = Durations.parse(written);
    if (interval.isZero()) {
      throw new IllegalArgumentException("an interval must be longer than zero");
    }
    return new Every(interval, written);
  }
}
