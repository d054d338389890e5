package dev.pannier.state;

import java.util.Locale;

/** What became of an ID or a parent, as the `outcome` in a table of an extract's fetches. */
public enum FetchOutcome {
  UNCHANGED,
  FETCHED,
  NOT_FOUND,
  FAILED;

  public String written() {
    return name().toLowerCase(Locale.ROOT);
  }
}
