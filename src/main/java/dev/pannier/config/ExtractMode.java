package dev.pannier.config;

/** What an extract holds, and so what the absence of a stored record means. */
public enum ExtractMode {
  DELTA,
  FULL,
  PARTITION,
  /**
   * Full or delta: only the first file is taken, for which that makes no difference. No extract has
   * it.
   */
  UNDECIDED
}
