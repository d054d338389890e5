package dev.pannier.state;

import dev.pannier.values.Written;

/** The two parts of a route's work, which are scheduled apart and fail apart. */
public enum Half implements Written {
  COLLECT,
  LOAD
}
