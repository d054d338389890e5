package dev.pannier.format.xlsx;

import static java.util.stream.Collectors.joining;

import dev.pannier.values.WorkbookNumbers;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a cell's number format makes of a number.
 *
 * @param digits those after the point of a fixed number, or all those of a padded one
 */
record WorkbookFormat(Kind kind, int digits) {
  enum Kind {
    GENERAL,
    FIXED,
    SCIENTIFIC,
    PADDED,
    DATE,
    DATE_AND_TIME,
    TIME,
    DURATION
  }

  static final WorkbookFormat GENERAL = new WorkbookFormat(Kind.GENERAL, 0);

  /** Excel takes no longer format. */
  private static final int MAX_LENGTH = 255;

  private static final Pattern LITERALS =
      Pattern.compile("\"[^\"]*\"|[\\\\_*].|\\[(?![hms]+])[^]]*]|g[eé]n[eé]ral|e?st[aá]a?ndard?");
  private static final Pattern FRACTION_OF_SECOND = Pattern.compile("(?<=s]?)[.,]0+");
  private static final Pattern PLACEHOLDER = Pattern.compile("[0#?]");
  private static final Pattern DECIMALS = Pattern.compile("\\.([0#?]+)");
  private static final Pattern EXPONENT = Pattern.compile("e[-+]?[0#]");

  /** Besides y and d, the year of an era, the Buddhist year and the Japanese weekday. */
  private static final Pattern DATE_PART = Pattern.compile("[yd]|g+e|bb|aaa");

  /** The formats that a workbook need not spell out, with those of East Asian and Thai locales. */
  static WorkbookFormat builtIn(int id) {
    return switch (id) {
      case 1, 3, 5, 6, 37, 38, 41, 42, 59, 61 -> of("0");
      case 2, 4, 7, 8, 39, 40, 43, 44, 60, 62 -> of("0.00");
      case 9, 67 -> of("0%");
      case 10, 68 -> of("0.00%");
      case 11, 48 -> of(Kind.SCIENTIFIC);
      case 14, 15, 16, 17, 27, 28, 29, 30, 31, 34, 35, 36 -> of(Kind.DATE);
      case 50, 51, 52, 53, 54, 55, 56, 57, 58, 71, 72, 73, 74, 81 -> of(Kind.DATE);
      case 22, 77 -> of(Kind.DATE_AND_TIME);
      case 18, 19, 20, 21, 32, 33, 45, 47, 75, 76, 78, 80 -> of(Kind.TIME);
      case 46, 79 -> of(Kind.DURATION);
      default -> GENERAL;
    };
  }

  static WorkbookFormat of(String code) {
    if (code.matches("00+") && code.length() <= MAX_LENGTH) {
      return new WorkbookFormat(Kind.PADDED, code.length());
    }
    String shortened = code.substring(0, Math.min(code.length(), MAX_LENGTH));
    String symbols = LITERALS.matcher(shortened.toLowerCase(Locale.ROOT)).replaceAll("");
    String[] sections = FRACTION_OF_SECOND.matcher(symbols).replaceAll("").split(";", -1);
    // Letters beside a digit's placeholder are a unit without its quotes, as in 0.00 USD.
    String letters =
        Arrays.stream(sections).filter(PLACEHOLDER.asPredicate().negate()).collect(joining());
    boolean time = letters.contains("h") || letters.contains("s") || letters.contains("[");
    if (DATE_PART.matcher(letters).find() || (letters.contains("m") && !time)) {
      return of(time ? Kind.DATE_AND_TIME : Kind.DATE);
    }
    if (time) {
      return of(letters.contains("[") ? Kind.DURATION : Kind.TIME);
    }
    return EXPONENT.matcher(symbols).find() ? of(Kind.SCIENTIFIC) : number(sections[0]);
  }

  private static WorkbookFormat number(String section) {
    if (!PLACEHOLDER.matcher(section).find()) {
      return GENERAL;
    }
    Matcher decimals = DECIMALS.matcher(section);
    int digits = decimals.find() ? decimals.group(1).length() : 0;
    return new WorkbookFormat(Kind.FIXED, digits + (section.contains("%") ? 2 : 0));
  }

  private static WorkbookFormat of(Kind kind) {
    return new WorkbookFormat(kind, 0);
  }

  boolean isTemporal() {
    return kind == Kind.DATE || kind == Kind.DATE_AND_TIME || isClock();
  }

  boolean isClock() {
    return kind == Kind.TIME || kind == Kind.DURATION;
  }

  /** A number as a cell of this format shows it. */
  BigDecimal shown(BigDecimal written) {
    return switch (kind) {
      case SCIENTIFIC -> WorkbookNumbers.scientific(written);
      case FIXED -> WorkbookNumbers.fixed(written, digits);
      default -> WorkbookNumbers.general(written);
    };
  }
}
