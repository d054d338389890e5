package dev.pannier.config;

import static java.util.Objects.requireNonNullElse;

import dev.pannier.values.Durations;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** At most so many requests in a period. */
public record RateLimit(int requests, Duration period) {
  private static final Pattern WRITTEN =
      Pattern.compile("([1-9]\\d{0,8}) ?/ ?([1-9]\\d*)?(ms|s|m|h|d)(?:in)?");

  public static RateLimit parse(String text) {
    Matcher match = WRITTEN.matcher(text);
    if (!match.matches()) {
      throw new IllegalArgumentException(
          "'" + text + "' is not a rate; write it like 10/s, 600/m or 100/10s");
    }
    return new RateLimit(
        Integer.parseInt(match.group(1)),
        Durations.parse(requireNonNullElse(match.group(2), "1") + match.group(3)));
  }
}
