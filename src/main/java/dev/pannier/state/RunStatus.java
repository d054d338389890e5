package dev.pannier.state;

import java.util.Locale;

/** How a run stands, or how it ended. */
public enum RunStatus {
  RUNNING,
  /** Its process ended before it did. */
  INTERRUPTED,
  OK,
  /** Done, but with new dead letters or a missed expectation. */
  WARNING,
  FAILED;

  public String written() {
    return name().toLowerCase(Locale.ROOT);
  }
}
