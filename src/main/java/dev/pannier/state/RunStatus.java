package dev.pannier.state;

import dev.pannier.values.Written;

/** How a run stands, or how it ended. */
public enum RunStatus implements Written {
  RUNNING,
  /** Its process ended before it did. */
  INTERRUPTED,
  OK,
  /** Done, but with new dead letters or a missed expectation. */
  WARNING,
  FAILED
}
