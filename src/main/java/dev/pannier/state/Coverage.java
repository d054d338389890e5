package dev.pannier.state;

import dev.pannier.config.ExtractMode;
import dev.pannier.values.Written;

/** What an extract says of a stored record that it lacks. */
public enum Coverage implements Written {
  /** Nothing. */
  DELTA,
  /** That it is deleted. */
  FULL,
  /** The same, but it left some listed IDs or parents unfetched. */
  FULL_BUT_UNFETCHED,
  /** That it is deleted, if the extract has other records of its partition. */
  PARTITION,
  /** What the route's `extract` comes to say. Until then its rows are kept as a full extract's. */
  UNDECIDED,
  /** It is a file that was skipped, as it repeated another. */
  REPEAT;

  public static Coverage of(ExtractMode mode) {
    return switch (mode) {
      case DELTA -> DELTA;
      case UNDECIDED -> UNDECIDED;
      case FULL -> FULL;
      case PARTITION -> PARTITION;
    };
  }

  public ExtractMode mode() {
    return switch (this) {
      case DELTA, REPEAT -> ExtractMode.DELTA;
      case FULL, FULL_BUT_UNFETCHED, UNDECIDED -> ExtractMode.FULL;
      case PARTITION -> ExtractMode.PARTITION;
    };
  }
}
