package dev.pannier.format;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pannier.values.ColumnStyle;
import dev.pannier.values.Names;
import dev.pannier.values.ValueWords;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One column's long whole numbers, and those that a spreadsheet has cut down to 4.00638E+12. */
public final class LongNumbers {
  /** From this many digits on, a spreadsheet saves only the first few. */
  private static final int DIGITS = 12;

  private static final Pattern SCIENTIFIC =
      Pattern.compile("-?[1-9](?:[.,](\\d+))?([eE])\\+(\\d{1,3})");

  private final Tally shortened = new Tally();

  /** A narrow column does the same to shorter numbers, but so does a format that loses nothing. */
  private final Tally perhapsShortened = new Tally();

  private boolean any;

  /** Notes a long number among typed values, so that no later table may bring it shortened. */
  public static void note(String field, JsonNode value, Map<String, ColumnStyle> styles) {
    if (isLong(value.asText())) {
      styles.computeIfPresent(
          Names.loose(field), (name, style) -> style.with(Set.of(ColumnStyle.Trait.LONG_NUMBERS)));
    }
  }

  private static boolean isLong(String text) {
    return text.length() >= DIGITS
        && (ValueWords.isDigit(text.charAt(0)) || text.charAt(0) == '+')
        && text.chars().skip(1).allMatch(Character::isDigit);
  }

  public void addWhole(int digits) {
    any |= digits >= DIGITS;
  }

  /** Takes any trimmed cell, and says whether digits are missing from it. */
  public boolean add(String text, long line) {
    any |= isLong(text);
    if (text.indexOf('+') < 2) {
      return false;
    }
    Matcher number = SCIENTIFIC.matcher(text);
    if (!number.matches()) {
      return false;
    }
    int written = number.group(1) == null ? 1 : 1 + number.group(1).length();
    int digits = Integer.parseInt(number.group(3)) + 1;
    boolean bySpreadsheet = number.group(2).equals("E");
    // Programs write a round number as 1e+12, and mean it exactly.
    if (written >= digits || (written == 1 && !bySpreadsheet)) {
      return false;
    }
    if (digits >= DIGITS) {
      shortened.add(line);
    } else if (bySpreadsheet && digits > DIGITS / 2) {
      perhapsShortened.add(line);
    }
    return true;
  }

  public boolean any() {
    return any;
  }

  public Tally shortened(boolean key) {
    return key ? Tally.of(shortened, perhapsShortened) : shortened;
  }
}
