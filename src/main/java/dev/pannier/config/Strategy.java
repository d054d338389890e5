package dev.pannier.config;

import java.util.Locale;

/** What a target holds of a record's versions. */
public enum Strategy {
  APPEND,
  APPEND_NEW,
  UPSERT,
  MIRROR,
  REPLACE,
  TRUNCATE,
  SNAPSHOT,
  SCD2;

  /** Whether the table would be wrong if deletions went unnoticed. */
  boolean reliesOnDeletions() {
    return this != APPEND && this != APPEND_NEW && this != UPSERT;
  }

  boolean needsKey() {
    return this == APPEND_NEW || this == UPSERT || this == SCD2;
  }

  /** Whether the table holds every version, so that none may overtake one that waits. */
  public boolean keepsEveryVersion() {
    return this == APPEND || this == SCD2;
  }

  public String written() {
    return name().toLowerCase(Locale.ROOT);
  }
}
