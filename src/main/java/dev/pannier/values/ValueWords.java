package dev.pannier.values;

import java.text.Normalizer;
import java.util.List;
import java.util.Set;

/** The few words that are values. */
public final class ValueWords {
  private static final Set<String> SPREADSHEET_ERRORS =
      Set.of(
          "#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!",
          "#ERROR!");

  /** Those that begin with a letter, which {@code Canonical} must not take for mere words. */
  public static final List<String> VALUES = List.of("true", "false", "N/A", "NaN", "NULL");

  private ValueWords() {}

  /** Removes the spaces around a value, no-break ones too. */
  public static String trim(String text) {
    int start = 0;
    int end = text.length();
    while (start < end && isSpace(text.charAt(start))) {
      start++;
    }
    while (end > start && isSpace(text.charAt(end - 1))) {
      end--;
    }
    return text.substring(start, end);
  }

  public static boolean isSpace(char character) {
    return character <= ' '
        ? character == ' ' || (character >= '\t' && character <= '\r')
        : character >= '\u00a0' && Character.isSpaceChar(character);
  }

  public static boolean isFlag(String text) {
    return text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false");
  }

  /** Whether trimmed text stands for a missing value in a column that is not text. */
  public static boolean isNotAvailable(String text) {
    if (text.isEmpty()) {
      return true;
    }
    return switch (text.charAt(0)) {
      case 'N', 'n' ->
          text.equalsIgnoreCase("N/A")
              || text.equalsIgnoreCase("NaN")
              || text.equalsIgnoreCase("NULL");
      case '#' -> SPREADSHEET_ERRORS.contains(text);
      default -> false;
    };
  }

  /** The text with East Asian full-width digits, letters and signs as ordinary ones. */
  public static String narrow(String text) {
    for (int index = 0; index < text.length(); index++) {
      if (isFullWidth(text.charAt(index))) {
        StringBuilder narrow = new StringBuilder(text.length());
        // Normalizing all of it would also make a digit of a footnote's superscript.
        for (int place = 0; place < text.length(); place++) {
          char each = text.charAt(place);
          String one = String.valueOf(each);
          narrow.append(isFullWidth(each) ? Normalizer.normalize(one, Normalizer.Form.NFKC) : one);
        }
        return narrow.toString();
      }
    }
    return text;
  }

  static boolean isFullWidth(char character) {
    return character >= '\uff01'
        && (character <= '\uff5e' || (character >= '\uffe0' && character <= '\uffe6'));
  }

  public static boolean isDigit(char character) {
    return character >= '0' && character <= '9';
  }
}
