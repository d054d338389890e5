package dev.pannier.values;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.regex.Pattern;

/** How much of a number, or of a time's seconds, a column keeps. It would round the rest away. */
public sealed interface Precision {
  Pattern NUMBER = Pattern.compile("(?:\\d+\\.?\\d*|\\.\\d+)(?:[eE][-+]?\\d{1,4})?");

  boolean keeps(BigDecimal number);

  /** For a value that the warehouse itself reads, such as an array or a time of day. */
  default boolean keepsNumbersIn(String text) {
    return NUMBER.matcher(text).results().allMatch(found -> keeps(new BigDecimal(found.group())));
  }

  /** So many digits after the point. */
  record Decimals(int digits) implements Precision {
    @Override
    public boolean keeps(BigDecimal number) {
      return number.signum() == 0 || number.stripTrailingZeros().scale() <= digits;
    }
  }

  /** A floating-point column keeps a number whose written digits all come back from it. */
  enum Floating implements Precision {
    SINGLE,
    DOUBLE;

    @Override
    public boolean keeps(BigDecimal number) {
      String written = number.toString();
      double stored = this == SINGLE ? Float.parseFloat(written) : Double.parseDouble(written);
      if (!Double.isFinite(stored)) {
        return false;
      }
      String printed = this == SINGLE ? Float.toString((float) stored) : Double.toString(stored);
      MathContext digits = new MathContext(number.stripTrailingZeros().precision());
      return new BigDecimal(printed).compareTo(number) == 0
          || new BigDecimal(stored).round(digits).compareTo(number) == 0;
    }
  }
}
