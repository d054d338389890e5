package dev.pannier.error;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Helps with a misspelled name. */
public final class Suggestions {
  /** Any two short names are near each other. */
  private static final int SHORTEST_TO_JUDGE = 5;

  private Suggestions() {}

  /** As {@link #likely}, where the evidence must be good enough to refuse the name. */
  public static Optional<String> slipFor(String written, Collection<String> valid) {
    return written.length() < SHORTEST_TO_JUDGE ? Optional.empty() : likely(written, valid);
  }

  /** The valid spelling that the written one is most likely a slip for, if there is one. */
  public static Optional<String> likely(String written, Collection<String> valid) {
    Function<String, Integer> distance =
        choice ->
            LevenshteinDistance.getDefaultInstance()
                .apply(written.toLowerCase(Locale.ROOT), choice.toLowerCase(Locale.ROOT));
    return valid.stream()
        .min(Comparator.comparing(distance))
        .filter(best -> distance.apply(best) <= Math.max(2, written.length() / 3));
  }

  /** "Did you mean …? " where there is a likely spelling, and otherwise nothing. */
  public static String hint(String written, Collection<String> valid) {
    return likely(written, valid).map(best -> "Did you mean '" + best + "'? ").orElse("");
  }

  /** A sentence that gives the likely spelling, or else all the choices. */
  public static String nearest(String written, Collection<String> valid) {
    String hint = hint(written, valid).strip();
    return !hint.isEmpty()
        ? hint
        : valid.isEmpty() ? "There is none." : "The choices are " + String.join(", ", valid) + ".";
  }
}
