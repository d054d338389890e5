package dev.pannier.load;

/**
 * A staged row's `_verdict` is null for a good row, and otherwise its queue state and the reason.
 */
final class Verdicts {
  static final String DEAD = "dead:";
  static final String WAITING = "waiting:";

  private Verdicts() {}
}
