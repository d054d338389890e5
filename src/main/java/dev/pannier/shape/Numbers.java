package dev.pannier.shape;

import dev.pannier.shape.Style.DecimalMark;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * Numbers as people write them. {@link Canonical} knows the plainest of them too, and must agree.
 */
public final class Numbers {
  /** What the most common numbers look like, which is told without building anything. */
  public enum Form {
    /** Digits without a leading zero, after an optional minus. */
    WHOLE,
    /** A fraction after a point that cannot be a thousands mark. */
    FRACTION,
    /** Something else that begins like a number. */
    OTHER,
    NONE
  }

  /** Converting digits takes quadratic time, and no warehouse holds so many. */
  private static final int MAX_LENGTH = 1000;

  private static final int MAX_EXPONENT_DIGITS = 4;
  private static final char MINUS_SIGN = '\u2212';
  private static final String SPACING_MARKS = " \u00a0\u202f\u2009'\u2019";

  private Numbers() {}

  public static Form form(String text) {
    int length = text.length();
    if (length == 0 || length > MAX_LENGTH) {
      return Form.NONE;
    }
    char first = text.charAt(0);
    int start = first == '-' ? 1 : 0;
    int point = skipDigits(text, start);
    if (point == start) {
      return start == 1 || first == '.' || first == ',' || first == MINUS_SIGN
          ? Form.OTHER
          : Form.NONE;
    }
    boolean zero = text.charAt(start) == '0';
    if (zero && point > start + 1) {
      return Form.NONE;
    }
    if (point == length) {
      return Form.WHOLE;
    }
    char next = text.charAt(point);
    if (next == '-' || next == '/' || next == ':') {
      return Form.NONE;
    }
    int fraction = length - point - 1;
    boolean plain = next == '.' && fraction > 0 && skipDigits(text, point + 1) == length;
    return plain && (fraction != 3 || zero || point - start > 3) ? Form.FRACTION : Form.OTHER;
  }

  /** The value of a {@link Form#WHOLE} or a {@link Form#FRACTION}. */
  static BigDecimal plainValue(String text) {
    if (text.length() > ColumnType.LONG_DIGITS) {
      return normal(new BigDecimal(text));
    }
    boolean negative = text.charAt(0) == '-';
    long digits = 0;
    int scale = 0;
    for (int index = negative ? 1 : 0; index < text.length(); index++) {
      char character = text.charAt(index);
      if (character == '.') {
        scale = text.length() - index - 1;
      } else {
        digits = digits * 10 + (character - '0');
      }
    }
    return normal(negative ? -digits : digits, scale);
  }

  static BigDecimal normal(long digits, int scale) {
    long bare = digits;
    int decimals = scale;
    while (decimals > 0 && bare % 10 == 0) {
      bare /= 10;
      decimals--;
    }
    return BigDecimal.valueOf(bare, decimals);
  }

  /** Drops the zeros that end a fraction. A number too large for any column is not written out. */
  public static BigDecimal normal(BigDecimal number) {
    if (number.scale() == 0) {
      return number;
    }
    BigDecimal bare = number.stripTrailingZeros();
    return bare.scale() < 0 && (long) bare.precision() - bare.scale() <= ColumnType.MAX_PRECISION
        ? bare.setScale(0)
        : bare;
  }

  /** The number that the text is under a decimal mark, with every digit written; or null. */
  public static @Nullable BigDecimal read(String text, DecimalMark mark) {
    return read(text, mark, false);
  }

  /** As {@link #read}, but a plus sign and leading zeros do not make the text a code. */
  static @Nullable BigDecimal readPadded(String text, DecimalMark mark) {
    return read(text, mark, true);
  }

  private static @Nullable BigDecimal read(String text, DecimalMark mark, boolean padded) {
    if (text.isEmpty() || text.length() > MAX_LENGTH) {
      return null;
    }
    if (mark != DecimalMark.UNKNOWN) {
      return scan(text, mark == DecimalMark.POINT ? '.' : ',', padded);
    }
    BigDecimal byPoint = scan(text, '.', padded);
    BigDecimal byComma = scan(text, ',', padded);
    if (byPoint == null || byComma == null) {
      return byPoint == null ? byComma : byPoint;
    }
    return byPoint.compareTo(byComma) == 0 ? byPoint : null;
  }

  private static @Nullable BigDecimal scan(String text, char mark, boolean padded) {
    int length = text.length();
    char first = text.charAt(0);
    boolean negative = first == '-' || first == MINUS_SIGN;
    int start = negative || (padded && first == '+') ? 1 : 0;
    int firstGroup = skipDigits(text, start);
    boolean zero = firstGroup > start && text.charAt(start) == '0';
    if (zero && firstGroup > start + 1 && !padded) {
      return null;
    }
    int whole =
        zero || firstGroup == start || firstGroup - start > 3
            ? firstGroup
            : skipGroups(text, firstGroup, mark);
    int fraction = whole;
    if (whole < length && text.charAt(whole) == mark) {
      fraction = skipDigits(text, whole + 1);
      if (fraction == whole + 1) {
        return null;
      }
    }
    if (fraction == start
        || (fraction < length && (whole > firstGroup || !isExponent(text, fraction)))) {
      return null;
    }
    StringBuilder plain = new StringBuilder(length).append(negative ? "-" : "");
    for (int index = start; index < fraction; index++) {
      char character = text.charAt(index);
      if (Words.isDigit(character) || character == mark) {
        plain.append(character == mark ? '.' : character);
      }
    }
    return new BigDecimal(plain.append(text, fraction, length).toString());
  }

  /** Passes groups of three digits, each after the same thousands mark. */
  private static int skipGroups(String text, int from, char decimalMark) {
    if (from == text.length()) {
      return from;
    }
    char mark = text.charAt(from);
    if (mark != (decimalMark == '.' ? ',' : '.') && SPACING_MARKS.indexOf(mark) < 0) {
      return from;
    }
    int end = from;
    while (end < text.length()
        && text.charAt(end) == mark
        && skipDigits(text, end + 1) == end + 4) {
      end += 4;
    }
    return end;
  }

  private static boolean isExponent(String text, int from) {
    if (from + 1 >= text.length() || (text.charAt(from) != 'e' && text.charAt(from) != 'E')) {
      return false;
    }
    int start = text.charAt(from + 1) == '-' || text.charAt(from + 1) == '+' ? from + 2 : from + 1;
    int end = skipDigits(text, start);
    return end == text.length() && end > start && end - start <= MAX_EXPONENT_DIGITS;
  }

  private static int skipDigits(String text, int from) {
    int end = from;
    while (end < text.length() && Words.isDigit(text.charAt(end))) {
      end++;
    }
    return end;
  }
}
