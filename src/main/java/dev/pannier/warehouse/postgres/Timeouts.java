package dev.pannier.warehouse.postgres;

import java.time.Duration;

/**
 * How long a PostgreSQL warehouse is waited for.
 *
 * @param check how often each side of a quiet connection makes sure that the other is there
 * @param readers how long a change of a table goes on trying, while readers keep the table
 */
record Timeouts(Duration check, Duration readers) {
  static final Timeouts DEFAULT = new Timeouts(Duration.ofSeconds(10), Duration.ofMinutes(1));

  /** So many checks in a row must fail before a peer counts as gone. */
  static final int CHECKS = 3;

  /** For the settings that take whole seconds, and to which 0 means for ever. */
  int checkSeconds() {
    return (int) Math.max(1, check.toSeconds());
  }

  /** After this long without a sign of life, the server ends a session and frees its locks. */
  Duration silence() {
    return Duration.ofSeconds(2L * CHECKS * checkSeconds());
  }
}
