package dev.pannier.config;

import dev.pannier.config.bind.InvalidKey;
import dev.pannier.config.bind.Key;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How a route asks only for what changed. */
public record Incremental(
    @Key("The field that grows when a record changes: a time or a number.")
        @Nullable String cursorField,
    @Key("Where the first run begins.") @Nullable String initialValue,
    @Key("How far before the watermark each run begins: 5m for times and 0 for numbers unless set.")
        @Nullable Span lookback,
    @Key("Cuts a long range into windows that commit one by one.") @Nullable Span step,
    @Key(
            value =
                "How the source writes times: iso, date, epoch_seconds, epoch_millis or a java.time"
                    + " pattern.",
            otherwise = "iso")
        String format,
    @Key("How often to read everything again.") @Nullable Duration fullEvery) {
  private static final List<String> NAMED_FORMATS =
      List.of("iso", "date", "epoch_seconds", "epoch_millis");

  public static final Incremental NONE = ProjectConventions.defaults(Incremental.class);

  public Incremental {
    InvalidKey.unless(
        step == null || step.length().signum() > 0, "step", "step must be more than zero");
    InvalidKey.unlessTimePattern(isPattern(format) ? format : null, "format");
    InvalidKey.unless(
        step == null || initialValue != null,
        "step",
        "step needs initial_value, where its first window begins");
  }

  /** Whether a format is a java.time pattern, rather than one of the named ones. */
  public static boolean isPattern(String format) {
    return !NAMED_FORMATS.contains(format);
  }
}
