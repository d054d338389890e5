package dev.pannier.values;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.function.DoublePredicate;

/** A spreadsheet's binary numbers, without the noise that its arithmetic leaves in them. */
public final class WorkbookNumbers {
  private static final MathContext SHOWN = new MathContext(15);

  /** Nobody types so many digits of a tiny number. */
  private static final int COMPUTED_DIGITS = 13;

  /** When two nearly equal numbers are subtracted, only the last few of their 53 bits remain. */
  private static final int RESIDUE_BITS = 12;

  private WorkbookNumbers() {}

  /** A number in a format without fixed decimals. No ordinary amounts leave less than 1e-20. */
  public static BigDecimal general(BigDecimal written) {
    return shown(written, size -> size < 1e-8 && size > 1e-20 && hasFewBits(size));
  }

  /** A number with fixed decimals. Amounts in the millions leave up to 1e-8, and billions 1e-6. */
  public static BigDecimal fixed(BigDecimal written, int decimals) {
    return shown(
        written,
        size ->
            size < 1e-6
                && size < 0.5 / Math.pow(10, decimals)
                && (size < 1e-10 || hasFewBits(size)));
  }

  public static BigDecimal scientific(BigDecimal written) {
    return shown(written, size -> false);
  }

  /**
   * The 15 digits that Excel shows. No digit before the point is given up, since a program may have
   * written a long key.
   *
   * @param isResidue whether a computed number of that size is what is left of a zero
   */
  private static BigDecimal shown(BigDecimal written, DoublePredicate isResidue) {
    BigDecimal number = Numbers.normal(written);
    int digits = number.precision();
    if (digits < COMPUTED_DIGITS
        || number.scale() <= 0
        || digits - number.scale() > SHOWN.getPrecision()) {
      return number;
    }
    double binary = number.doubleValue();
    if (Math.abs(binary) < Double.MIN_NORMAL) {
      return number;
    }
    if (isResidue.test(Math.abs(binary))) {
      return BigDecimal.ZERO;
    }
    // Rounding the binary number gives the same digits whether 16 or 17 of them were written.
    return digits > SHOWN.getPrecision() ? Numbers.normal(rounded(binary)) : number;
  }

  /** Compares the digits shown, as some programs save no more than those. */
  private static boolean hasFewBits(double size) {
    int shift = RESIDUE_BITS - 1 - Math.getExponent(size);
    double coarse = Math.scalb(Math.rint(Math.scalb(size, shift)), -shift);
    return rounded(coarse).compareTo(rounded(size)) == 0;
  }

  private static BigDecimal rounded(double binary) {
    return new BigDecimal(binary, SHOWN);
  }
}
