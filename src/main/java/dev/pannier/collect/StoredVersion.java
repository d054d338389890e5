package dev.pannier.collect;

import java.time.Instant;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A row of the PSA, as a load reads it.
 *
 * @param recordAndKey the record's JSON, unless it is deleted, and straight after it the key. A
 *     driver's cost is by the value, so they travel as one
 */
@SuppressWarnings("ArrayRecordComponent") // Versions are passed on, never compared.
public record StoredVersion(
    long seq,
    long firstSeq,
    ChangeKind change,
    Instant versionAt,
    @Nullable Instant cursorAt,
    long extract,
    boolean deleted,
    byte[] recordAndKey) {
  public long size() {
    return recordAndKey.length;
  }

  /** No key begins with white space, but JSON that someone has edited may end with it. */
  public byte[] keyAfter(int recordLength) {
    int start = recordLength;
    while (" \t\r\n".indexOf(recordAndKey[start]) >= 0) {
      start++;
    }
    return Arrays.copyOfRange(recordAndKey, start, recordAndKey.length);
  }
}
