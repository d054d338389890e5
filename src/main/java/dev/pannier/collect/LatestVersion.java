package dev.pannier.collect;

import static java.util.Objects.requireNonNullElse;

import dev.pannier.warehouse.ResultRow;
import java.math.BigDecimal;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A key's newest version, as far as the next one depends on it.
 *
 * @param flagged deleted by its own flag, so that no list restores it
 */
record LatestVersion(
    long seq,
    long firstSeq,
    long hash,
    @Nullable BigDecimal cursor,
    String scope,
    boolean deleted,
    boolean flagged,
    Instant versionAt) {
  static final String COLUMNS =
      "h._seq, h._first_seq, h._hash, h._cursor, h._scope, h._deleted, h._flagged, h._version_at";

  /** Reads {@link #COLUMNS}, which begin at this column and are null for a new key. */
  static @Nullable LatestVersion read(ResultRow row, int first) {
    long seq = row.number(first);
    return seq == 0
        ? null
        : new LatestVersion(
            seq,
            row.number(first + 1),
            row.number(first + 2),
            row.decimalOrNull(first + 3),
            requireNonNullElse(row.textOrNull(first + 4), ""),
            row.flag(first + 5),
            row.flag(first + 6),
            row.time(first + 7));
  }
}
