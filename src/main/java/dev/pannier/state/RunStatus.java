package dev.pannier.state;

import java.util.Locale;

/** How a run ended. */
public enum RunStatus {
  OK,
  /** Done, but with new dead letters or a missed expectation. */
  WARNING,
  FAILED;

  public String written() {
    return name().toLowerCase(Locale.ROOT);
  }
}
