package dev.pannier.state;

import java.util.Locale;

/** The two parts of a route's work, which are scheduled apart and fail apart. */
public enum Half {
  COLLECT,
  LOAD;

  public String written() {
    return name().toLowerCase(Locale.ROOT);
  }
}
