package dev.pannier.config;

import dev.pannier.config.bind.InvalidKey;
import dev.pannier.config.bind.Key;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What is normal for a route. A miss is a warning and an alert. */
public record Expect(
    @Key("The fewest records that an extract should hold.") @Nullable Long minRows,
    @Key("The most records that an extract should hold.") @Nullable Long maxRows,
    @Key(
            value = "Whether an extract outside those bounds is stored or refused.",
            otherwise = "warn")
        OnMiss onMiss,
    @Key("The longest time since the last extract.") @Nullable Duration arrives,
    @Key("The longest time since the last change.") @Nullable Duration fresh,
    @Key(value = "The longest that a record should wait in the queue.", otherwise = "1d")
        Duration waiting) {
  public enum OnMiss {
    WARN,
    FAIL
  }

  public Expect {
    InvalidKey.unless(
        minRows == null || maxRows == null || minRows <= maxRows,
        "max_rows",
        "max_rows is less than min_rows");
    InvalidKey.unless(
        onMiss == OnMiss.WARN || minRows != null || maxRows != null,
        "on_miss",
        "on_miss: fail refuses an extract by its size, so it needs min_rows or max_rows");
    InvalidKey.unlessPositive(arrives, "arrives");
    InvalidKey.unlessPositive(fresh, "fresh");
  }
}
