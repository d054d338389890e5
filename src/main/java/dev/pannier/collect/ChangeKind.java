package dev.pannier.collect;

import java.util.Locale;

/** What a PSA row is to its key. Stored in `_change`. */
public enum ChangeKind {
  NEW,
  CHANGED,
  DELETED,
  RESTORED,
  /** A version that arrived after a newer one. Only `append` takes it. */
  OLDER;

  private final String stored = name().toLowerCase(Locale.ROOT);

  public String stored() {
    return stored;
  }
}
