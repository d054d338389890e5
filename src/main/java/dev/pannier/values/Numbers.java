package dev.pannier.values;

import dev.pannier.values.ColumnStyle.DecimalMark;
import dev.pannier.values.WrittenNumber.Doubt;
import java.math.BigDecimal;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Numbers as people write them. {@code Canonical} knows the plainest of them too, and must agree. A
 * cell looks like a value if {@link #read} takes it under either mark, or {@link WrittenDate#scan}
 * does.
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
  private static final String SPACING_MARKS = " \u00a0\u202f\u2009'\u2019";

  /** After a plus sign, so many digits in a row are a phone number. */
  private static final int PHONE_DIGITS = 7;

  /** Digits that are as likely a code, an IP address or a phone number. */
  private static final Pattern CODE =
      Pattern.compile("\\d+[eE]\\d+|\\d{1,3}(\\.[012]\\d\\d){3}|\\d{3}( \\d{3}){2,}");

  private static final Pattern PHONE =
      Pattern.compile("\\d{1,3}(([ .\\u00a0]\\d{3}){2,}|\\.\\d{7,})");

  /** A spreadsheet's accounting format writes zero as a dash beside the currency's sign. */
  private static final Pattern ACCOUNTING_ZERO = Pattern.compile("\\p{Sc} *-|- +\\p{Sc}");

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
      return Affixes.mayBegin(text) ? Form.OTHER : Form.NONE;
    }
    boolean zero = text.charAt(start) == '0';
    if (zero && point > start + 1) {
      return Form.NONE;
    }
    if (point == length) {
      return Form.WHOLE;
    }
    char next = text.charAt(point);
    if ((next == '-' && point + 1 < length) || next == '/' || next == ':') {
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

  public static BigDecimal normal(long digits, int scale) {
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

  /** The number that the text is under a decimal mark, in whatever unit; or null. */
  static @Nullable BigDecimal read(String text, DecimalMark mark) {
    WrittenNumber number = scan(text, mark);
    return number == null ? null : number.value();
  }

  /** The number under a decimal point, or else under a comma; or null. */
  public static @Nullable BigDecimal readUnderEitherMark(String text) {
    BigDecimal number = read(text, DecimalMark.POINT);
    return number != null ? number : read(text, DecimalMark.COMMA);
  }

  /** Takes trimmed text apart under a decimal mark, or returns null if it is no number. */
  public static @Nullable WrittenNumber scan(String text, DecimalMark mark) {
    return scan(text, mark, false);
  }

  /** Whether the text is a number under a decimal point, with no more than a minus before it. */
  static boolean isBare(String text) {
    return digits(text.startsWith("-") ? text.substring(1) : text, '.', false) != null;
  }

  /** Whether a number is as likely a code, by its digits alone. */
  public static boolean resemblesCode(String text) {
    return CODE.matcher(text).matches();
  }

  /** If padded, a plus sign and leading zeros leave the text a number, and not a code. */
  static @Nullable WrittenNumber scan(String written, DecimalMark mark, boolean padded) {
    if (written.length() > MAX_LENGTH) {
      return null;
    }
    String text = ValueWords.narrow(written);
    Affixes affixes = Affixes.of(text);
    if (affixes == null) {
      return ACCOUNTING_ZERO.matcher(text).matches()
          ? scan(text.replace('-', '0'), mark, padded)
          : null;
    }
    String digits = text.substring(affixes.start(), affixes.end());
    BigDecimal byPoint = mark == DecimalMark.COMMA ? null : digits(digits, '.', padded);
    BigDecimal byComma = mark == DecimalMark.POINT ? null : digits(digits, ',', padded);
    BigDecimal size = byPoint == null ? byComma : byPoint;
    if (size == null
        || (byComma != null && byComma.compareTo(size) != 0)
        || !suits(affixes, digits, size, padded)) {
      return null;
    }
    BigDecimal number = affixes.sign().isNegative() ? size.negate() : size;
    boolean percent = affixes.unit().equals(WrittenNumber.PERCENT);
    BigDecimal value = percent ? number.scaleByPowerOfTen(-2) : number;
    return new WrittenNumber(value, affixes.unit(), doubt(text, affixes, digits, size));
  }

  /** Rules out +4930123, 65+ and (5E2). */
  private static boolean suits(Affixes affixes, String digits, BigDecimal size, boolean padded) {
    boolean exponent = digits.indexOf('e') >= 0 || digits.indexOf('E') >= 0;
    boolean bare = affixes.unit().isEmpty();
    return switch (affixes.sign()) {
      case NONE, MINUS -> !exponent || affixes.currency().isEmpty();
      case PLUS -> bare ? padded || digits.length() < PHONE_DIGITS || !isWhole(digits) : !exponent;
      case BRACKETS, TRAILING_MINUS -> !exponent;
      case TRAILING_PLUS -> !exponent && size.scale() == 2;
    };
  }

  private static Doubt doubt(String text, Affixes affixes, String digits, BigDecimal size) {
    String currency = affixes.currency();
    if (!affixes.unit().isEmpty()) {
      boolean joinedCode =
          currency.length() > 1
              && currency.chars().allMatch(letter -> letter < 0x80 && Character.isLetter(letter))
              && text.chars().noneMatch(character -> ValueWords.isSpace((char) character));
      boolean code = (joinedCode || Currencies.isWord(currency)) && size.scale() != 2;
      return code ? Doubt.CODE : Doubt.NONE;
    }
    if (affixes.sign() == Affixes.Sign.PLUS && PHONE.matcher(digits).matches()) {
      return Doubt.CODE;
    }
    boolean marked = affixes.sign() != Affixes.Sign.NONE && affixes.sign() != Affixes.Sign.MINUS;
    return marked && isWhole(digits) ? Doubt.LABEL : Doubt.NONE;
  }

  private static boolean isWhole(String digits) {
    return skipDigits(digits, 0) == digits.length();
  }

  /** Reads digits with their marks and exponent, and nothing around them. */
  private static @Nullable BigDecimal digits(String text, char mark, boolean padded) {
    int length = text.length();
    int firstGroup = skipDigits(text, 0);
    boolean zero = firstGroup > 0 && text.charAt(0) == '0';
    if (zero && firstGroup > 1 && !padded) {
      return null;
    }
    int whole =
        zero || firstGroup == 0 || firstGroup > 3 ? firstGroup : skipGroups(text, firstGroup, mark);
    int fraction = whole;
    if (whole < length && text.charAt(whole) == mark) {
      fraction = skipDigits(text, whole + 1);
      if (fraction == whole + 1) {
        return null;
      }
    }
    if (fraction == 0
        || (fraction < length && (whole > firstGroup || !isExponent(text, fraction)))) {
      return null;
    }
    StringBuilder plain = new StringBuilder(length);
    for (int index = 0; index < fraction; index++) {
      char character = text.charAt(index);
      if (ValueWords.isDigit(character) || character == mark) {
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
    while (end < text.length() && ValueWords.isDigit(text.charAt(end))) {
      end++;
    }
    return end;
  }
}
