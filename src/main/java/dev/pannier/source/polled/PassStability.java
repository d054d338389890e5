package dev.pannier.source.polled;

/** Whether a record can have escaped one reading of a source, by moving while it was read. */
public enum PassStability {
  STEADY,
  /** It ended at the present, beyond which a record moves when it changes. */
  STOPPED_AT_PRESENT,
  /** It had several pages that are addressed by position. */
  MAY_HAVE_SHIFTED,
  /** Its total changed between pages. */
  SHIFTED,
  /** Nothing marked its end, so a lost connection would have looked the same. */
  MAY_BE_CUT_OFF,
  /** It reached its total only by giving records twice, so others were on no page. */
  OVERLAPPED;

  public PassStability and(PassStability other) {
    return compareTo(other) >= 0 ? this : other;
  }
}
