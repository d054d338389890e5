package dev.pannier.web;

import dev.pannier.values.Durations;
import dev.pannier.values.Written;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Locale;

/** How the pages write values. */
final class Display {
  private Display() {}

  static String count(long count) {
    return String.format(Locale.ROOT, "%,d", count);
  }

  static String millis(long millis) {
    return Durations.format(Duration.ofMillis(millis));
  }

  static String age(Instant time) {
    Duration age = Duration.between(time, Instant.now());
    String span = Durations.format(age.abs().plusSeconds(1).truncatedTo(ChronoUnit.SECONDS));
    return age.isNegative() ? "in " + span : span + " ago";
  }

  static String words(Written constant) {
    return constant.written().replace('_', ' ');
  }

  /** Pannier's messages begin in lower case, to follow a name or `error:`. */
  static String sentence(String message) {
    return message.matches("(?s)(the|there|a|no|this|it) .*")
        ? Character.toUpperCase(message.charAt(0)) + message.substring(1)
        : message;
  }
}
