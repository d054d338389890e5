package dev.pannier.state;

import dev.pannier.values.Written;

/** What became of an ID or a parent, as the `outcome` in a table of an extract's fetches. */
public enum FetchOutcome implements Written {
  UNCHANGED,
  FETCHED,
  NOT_FOUND,
  FAILED
}
