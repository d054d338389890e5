package dev.pannier.source.polled;

import java.util.List;

/**
 * Which ends of a range a query puts to use.
 *
 * @param needsStart whether it cannot do without `since`, even on a first run
 * @param stopsAtPresent whether it sends `until` even where that is only the present
 */
public record RangeUse(boolean since, boolean until, boolean needsStart, boolean stopsAtPresent) {
  public static final RangeUse NONE = new RangeUse(false, false, false, false);

  /** For a request or query in which the user has written the ends. */
  public static RangeUse written(List<String> names, boolean needsStart) {
    boolean until = names.contains("until");
    return new RangeUse(names.contains("since"), until, needsStart, until);
  }

  boolean any() {
    return since || until;
  }
}
