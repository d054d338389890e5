package dev.pannier.alert;

import dev.pannier.error.Plural;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How one condition of a route stood at some time.
 *
 * @param problem what was wrong, or null if nothing was
 * @param renewed whether there is more of it than before
 */
public record Finding(Condition condition, @Nullable String problem, Instant at, boolean renewed) {
  public static Finding of(Condition condition, @Nullable String problem, Instant at) {
    return new Finding(condition, problem, at, false);
  }

  public static Finding deadLetters(String route, long dead, long added, Instant at) {
    String problem =
        "%s. pannier queue list %s says why.".formatted(Plural.count(dead, "dead letter"), route);
    return new Finding(Condition.DEAD_LETTERS, dead == 0 ? null : problem, at, added > 0);
  }
}
