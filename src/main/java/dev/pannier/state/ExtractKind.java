package dev.pannier.state;

import java.util.Locale;

/** What an extract was read from. */
public enum ExtractKind {
  FILE,
  /** A pass over an API or a query. */
  PASS,
  /** Messages in order: each one for a key is a version, and one that is bad fails no other. */
  STREAM,
  /** A key list or a feed, which holds only {@code Entry.Listed} or {@code Entry.Deleted}. */
  KEYS;

  String stored() {
    return name().toLowerCase(Locale.ROOT);
  }
}
