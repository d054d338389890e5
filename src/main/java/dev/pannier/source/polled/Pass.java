package dev.pannier.source.polled;

import java.util.function.BooleanSupplier;

/** Whether a record can have escaped one reading of a source, by moving while it was read. */
public enum Pass {
  STEADY,
  MAY_HAVE_SHIFTED,
  SHIFTED;

  Pass and(Pass other) {
    return compareTo(other) >= 0 ? this : other;
  }

  /** Asks for the evidence, which takes a comparison in the warehouse, only where it decides. */
  boolean needsAnother(BooleanSupplier suspicious) {
    return this == SHIFTED || (this == MAY_HAVE_SHIFTED && suspicious.getAsBoolean());
  }
}
