package dev.pannier.collect;

import java.util.Arrays;

/**
 * Follows whether keys come in ascending order, as text or as numbers, which proves that none comes
 * twice. Exports and queries are often sorted so, and the proof spares a pass over all their keys.
 */
final class KeyOrder {
  private byte[] last = {};
  private boolean asText = true;
  private boolean asNumbers = true;

  /** Takes the next key's UTF-8, and keeps the array. */
  void add(byte[] key) {
    if (ascends()) {
      int order = Arrays.compareUnsigned(last, key);
      asText &= order < 0;
      asNumbers &= last.length == key.length ? order < 0 : last.length < key.length;
      last = key;
    }
  }

  boolean ascends() {
    return asText || asNumbers;
  }
}
