package dev.pannier.shape;

/** What a target does with a field that its first extract did not have. */
public enum NewColumns {
  ADD,
  IGNORE,
  FAIL
}
