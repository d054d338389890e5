package dev.pannier.values;

import dev.pannier.values.WrittenDate.Form;
import java.time.DayOfWeek;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Takes the usual spellings of a date apart. {@code Canonical} knows the ISO ones too, and must
 * agree.
 */
public final class DateScanner {
  private static final int SHORTEST = 6;
  private static final int LONGEST = 60;
  private static final int MAX_OFFSET_MINUTES = 18 * 60;
  public static final List<String> MONTHS = names(Month.values());
  public static final List<String> WEEKDAYS = names(DayOfWeek.values());

  private final String text;
  private int position;

  /** How many digits the last number had. */
  private int digits;

  private boolean shortYear;

  private DateScanner(String text) {
    this.text = text;
  }

  private static List<String> names(Enum<?>[] constants) {
    return Arrays.stream(constants).map(each -> each.name().toLowerCase(Locale.ROOT)).toList();
  }

  static @Nullable WrittenDate scan(String text) {
    if (text.length() < SHORTEST || text.length() > LONGEST) {
      return null;
    }
    if (ValueWords.isDigit(text.charAt(0))) {
      return new DateScanner(text).fromNumber();
    }
    if (ValueWords.isFullWidth(text.charAt(0))) {
      WrittenDate date = scan(ValueWords.narrow(text));
      return date == null ? null : date.notIso();
    }
    return mayBeginName(text) ? new DateScanner(text).fromName() : null;
  }

  /** Rules out most words by the three letters that months and weekdays begin with. */
  private static boolean mayBeginName(String text) {
    return "jfmasondtw".indexOf(text.charAt(0) | 0x20) >= 0
        && "aepucohr".indexOf(text.charAt(1) | 0x20) >= 0
        && "nbrylgptvcedui".indexOf(text.charAt(2) | 0x20) >= 0
        && (ValueWords.isDigit(text.charAt(text.length() - 1)) || text.indexOf(':') > 0);
  }

  private @Nullable WrittenDate fromNumber() {
    int first = number();
    int firstDigits = digits;
    char separator = peek();
    if (firstDigits > 4 || firstDigits == 3) {
      return null;
    }
    if (firstDigits == 4 && take('年')) {
      return afterYearSign(first);
    }
    boolean spaced = text.startsWith(". ", position);
    int next = position + (spaced ? 2 : 1);
    boolean separated = separator == '-' || separator == '/' || separator == '.';
    if (!separated || next >= text.length() || !ValueWords.isDigit(text.charAt(next))) {
      return firstDigits == 4 ? null : afterDay(first);
    }
    position = next;
    int second = number();
    int secondDigits = digits;
    if (secondDigits > 2 || !take(separator) || (spaced && !take(' '))) {
      return null;
    }
    int third = number();
    // Where each part is written as an ordinal, as in 19. 4. 2019, the month is in the middle.
    boolean ordinals = (separator == '.' && take('.')) || spaced;
    if (firstDigits == 4) {
      boolean padded = secondDigits == 2 && digits == 2;
      Form form = padded && separator == '-' ? Form.ISO : Form.EVIDENT;
      return digits == 0 || digits > 2
          ? null
          : withTime(form, first, second, third, separator == '.' && !padded && !ordinals);
    }
    if (ordinals) {
      return digits == 4 ? withTime(Form.EVIDENT, year(third), second, first, false) : null;
    }
    boolean doubtful = separator == '.' && digits == 2 && firstDigits + secondDigits < 4;
    return withTime(
        separator == '.' ? Form.DOTTED : Form.SLASHED, year(third), first, second, doubtful);
  }

  private @Nullable WrittenDate afterYearSign(int year) {
    int month = number();
    int day = take('月') ? number() : 0;
    return take('日') ? withTime(Form.EVIDENT, year, month, day, false) : null;
  }

  private @Nullable WrittenDate fromName() {
    if (name(WEEKDAYS) > 0) {
      skipPunctuation();
      if (ValueWords.isDigit(peek())) {
        return afterDay(number());
      }
    }
    int month = name(MONTHS);
    skipPunctuation();
    int day = number();
    if (month == 0 || digits > 2) {
      return null;
    }
    skipOrdinal();
    skipPunctuation();
    return withTime(Form.EVIDENT, year(number()), month, day, false);
  }

  private @Nullable WrittenDate afterDay(int day) {
    skipOrdinal();
    skipPunctuation();
    int month = name(MONTHS);
    skipPunctuation();
    return month == 0 ? null : withTime(Form.EVIDENT, year(number()), month, day, false);
  }

  /** The year that the last number stands for, or 0. */
  private int year(int number) {
    shortYear = digits == 2;
    if (shortYear) {
      return TwoDigitYears.FIXED.year(number);
    }
    return digits == 4 && number >= 1000 ? number : 0;
  }

  private @Nullable WrittenDate withTime(
      Form date, int year, int first, int second, boolean doubtful) {
    if (position == text.length()) {
      return new WrittenDate(date, year, shortYear, first, second, null, null, doubtful);
    }
    boolean iso = take('T') || take(' ');
    if (!iso && !take(',')) {
      return null;
    }
    iso &= !skipSpaces();
    int hour = number();
    iso &= digits == 2;
    if (digits == 0 || digits > 2 || !take(':')) {
      return null;
    }
    int minute = twoDigits();
    boolean hasSeconds = take(':');
    int seconds = hasSeconds ? twoDigits() : 0;
    int nanos = hasSeconds && (take('.') || take(',')) ? nanos() : 0;
    skipSpaces();
    boolean afternoon = take("PM");
    if (afternoon || take("AM")) {
      hour = hour >= 1 && hour <= 12 ? hour % 12 + (afternoon ? 12 : 0) : 24;
      iso = false;
      skipSpaces();
    }
    ZoneOffset offset = take('Z') || take("UTC") || take("GMT") ? ZoneOffset.UTC : null;
    if (peek() == '+' || peek() == '-') {
      offset = offset();
      if (offset == null) {
        return null;
      }
    }
    if (position < text.length() || hour > 23 || minute > 59 || seconds > 59 || nanos < 0) {
      return null;
    }
    Form form = date == Form.ISO && !iso ? Form.EVIDENT : date;
    LocalTime time = LocalTime.of(hour, minute, seconds, nanos);
    return new WrittenDate(form, year, shortYear, first, second, time, offset, false);
  }

  private @Nullable ZoneOffset offset() {
    int sign = text.charAt(position++) == '-' ? -1 : 1;
    int hours = number();
    int minutes = 0;
    if (digits == 4) {
      minutes = hours % 100;
      hours /= 100;
    } else if (digits != 2) {
      return null;
    } else if (take(':')) {
      minutes = twoDigits();
    }
    int total = hours * 60 + minutes;
    return minutes > 59 || total > MAX_OFFSET_MINUTES
        ? null
        : ZoneOffset.ofTotalSeconds(sign * total * 60);
  }

  private int nanos() {
    int start = position;
    int nanos = 0;
    for (int weight = 100_000_000; ValueWords.isDigit(peek()); weight /= 10) {
      nanos += weight * (text.charAt(position++) - '0');
    }
    return position == start ? -1 : nanos;
  }

  /** Minutes or seconds; out of their range unless there are two digits. */
  private int twoDigits() {
    int number = number();
    return digits == 2 ? number : 60;
  }

  private int number() {
    int start = position;
    int number = 0;
    while (position - start < 5 && ValueWords.isDigit(peek())) {
      number = number * 10 + (text.charAt(position++) - '0');
    }
    digits = position - start;
    return number;
  }

  /** Passes a name or an abbreviation of it, and returns its number from 1; or 0. */
  private int name(List<String> names) {
    int end = position;
    while (end < text.length() && Character.isLetter(text.charAt(end))) {
      end++;
    }
    int length = end - position;
    for (int index = 0; length >= 3 && index < names.size(); index++) {
      String name = names.get(index);
      if ((length <= 4 || length == name.length())
          && text.regionMatches(true, position, name, 0, length)) {
        position = end;
        return index + 1;
      }
    }
    return 0;
  }

  private void skipOrdinal() {
    var unused = take("st") || take("nd") || take("rd") || take("th");
  }

  private void skipPunctuation() {
    while (" ,.-/".indexOf(peek()) >= 0) {
      position++;
    }
  }

  private boolean skipSpaces() {
    int start = position;
    while (ValueWords.isSpace(peek())) {
      position++;
    }
    return position > start;
  }

  private boolean take(char expected) {
    boolean found = peek() == expected;
    position += found ? 1 : 0;
    return found;
  }

  private boolean take(String expected) {
    boolean found =
        (peek() | 0x20) == (expected.charAt(0) | 0x20)
            && text.regionMatches(true, position, expected, 0, expected.length());
    position += found ? expected.length() : 0;
    return found;
  }

  private char peek() {
    return position < text.length() ? text.charAt(position) : '\0';
  }
}
