package dev.pannier.common;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.function.Function;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Helps with a misspelled name. */
public final class Suggestions {
  private Suggestions() {}

  /** A sentence that gives the nearest valid spelling, and the other choices if it is far off. */
  public static String nearest(String written, Collection<String> valid) {
    Function<String, Integer> distance =
        choice ->
            LevenshteinDistance.getDefaultInstance()
                .apply(written.toLowerCase(Locale.ROOT), choice.toLowerCase(Locale.ROOT));
    return valid.stream()
        .min(Comparator.comparing(distance))
        .map(
            best ->
                distance.apply(best) <= Math.max(2, written.length() / 3)
                    ? "Did you mean '" + best + "'?"
                    : "The nearest is '"
                        + best
                        + "'; the choices are "
                        + String.join(", ", valid)
                        + ".")
        .orElse("There is none.");
  }
}
