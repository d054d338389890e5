package dev.pannier.collect;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * All that is known of one key, for working out its history again.
 *
 * @param rows its PSA rows, in order
 * @param entries by step, what the extracts that were read again hold for it, in the order that
 *     applies
 * @param partitions by step, those of its partitions that an extract is known to hold
 */
record KeyEvidence(
    String key,
    List<Row> rows,
    Map<Integer, List<EncodedEntry>> entries,
    Map<Integer, Set<String>> partitions) {
  /** A PSA row without its record. */
  record Row(
      LatestVersion version,
      ChangeKind change,
      long extract,
      @Nullable Instant cursorAt,
      boolean hasRecord,
      boolean takenBack) {
    long seq() {
      return version.seq();
    }

    /** Whether it is a deletion that came with no record. */
    boolean isTombstone() {
      return change == ChangeKind.DELETED && !hasRecord;
    }
  }

  KeyEvidence(String key) {
    this(key, new ArrayList<>(), new HashMap<>(), new HashMap<>());
  }
}
