package dev.pannier.values;

import java.math.BigDecimal;

/**
 * A number, and what was written around it.
 *
 * @param value with every digit written; 0.12 for 12%
 * @param unit a currency, {@link #PERCENT}, or empty
 */
public record WrittenNumber(BigDecimal value, String unit, Doubt doubt) {
  public static final String PERCENT = "%";

  /** What else the text could be, which the other values of its column must rule out. */
  public enum Doubt {
    NONE,
    /** +49, (1) or 5-: a dialling code or a label, unless other numbers stand beside it. */
    LABEL,
    /** 5E2, TOP 10, an IP address or a phone number: a code, even among whole numbers. */
    CODE
  }
}
