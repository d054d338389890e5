package dev.pannier.config;

/** What an extract holds, and so what the absence of a stored record means. */
public enum ExtractMode {
  DELTA,
  FULL,
  PARTITION
}
