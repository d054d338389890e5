package dev.pannier.state;

import dev.pannier.values.Written;

/** What an extract was read from. */
public enum ExtractKind implements Written {
  FILE,
  /** A pass over an API or a query. */
  PASS,
  /** Messages in order: each one for a key is a version, and one that is bad fails no other. */
  STREAM,
  /** A key list or a feed, which holds only {@code Entry.Listed} or {@code Entry.Deleted}. */
  KEYS
}
