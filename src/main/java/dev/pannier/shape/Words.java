package dev.pannier.shape;

import java.util.List;
import java.util.Set;

/** The few words that are values. */
public final class Words {
  private static final Set<String> SPREADSHEET_ERRORS =
      Set.of(
          "#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!",
          "#ERROR!");

  /** Those that begin with a letter, which {@link Canonical} must not take for mere words. */
  static final List<String> VALUES = List.of("true", "false", "N/A", "NaN", "NULL");

  private Words() {}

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

  static boolean isDigit(char character) {
    return character >= '0' && character <= '9';
  }
}
