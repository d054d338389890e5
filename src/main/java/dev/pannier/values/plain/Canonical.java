package dev.pannier.values.plain;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pannier.values.ColumnType;
import dev.pannier.values.Currencies;
import dev.pannier.values.DateScanner;
import dev.pannier.values.ValueWords;
import dev.pannier.values.plain.PlainText.Form;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.Year;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * The spellings that programs write, which one look at a {@link PlainText} tells apart. This only
 * saves time: {@code Numbers}, {@link DateScanner} and {@link ValueWords} say the same of each of
 * them.
 */
final class Canonical {

  private static final int DAY_LENGTH = "2026-01-15".length();
  private static final int TIME_LENGTH = "2026-01-15T10:00:00".length();
  private static final int NANO_DIGITS = 9;

  /** How the words that are values begin. */
  private static final BitSet VALUE_STEMS = valueStems();

  /** How the amounts that begin with their currency do. */
  private static final BitSet CURRENCY_STEMS = currencyStems();

  private Canonical() {}

  private static BitSet valueStems() {
    BitSet stems = new BitSet();
    for (List<String> words :
        List.of(DateScanner.MONTHS, DateScanner.WEEKDAYS, ValueWords.VALUES)) {
      words.forEach(word -> stems.set(stem(word.getBytes(UTF_8), 0)));
    }
    return stems;
  }

  private static BitSet currencyStems() {
    BitSet stems = new BitSet();
    for (String name : Currencies.names()) {
      byte[] bytes = name.getBytes(UTF_8);
      int stem = stem(Arrays.copyOf(bytes, 3), 0);
      // Anything may follow a name of two letters.
      stems.set(stem, stem + (bytes.length < 3 ? 32 : 1));
    }
    return stems;
  }

  private static boolean mayBeValue(byte[] text, int start, int end) {
    int stem = stem(text, start);
    return VALUE_STEMS.get(stem) || (text[end - 1] < 'A' && CURRENCY_STEMS.get(stem));
  }

  /** A number for three letters, whatever their case. */
  private static int stem(byte[] text, int start) {
    return (text[start] & 31) << 10 | (text[start + 1] & 31) << 5 | (text[start + 2] & 31);
  }

  static Form of(byte[] text, int start, int end) {
    if (start == end) {
      return Form.NONE;
    }
    int letter = text[start] | 0x20;
    if (letter >= 'a' && letter <= 'z') {
      return end - start >= 3 && mayBeValue(text, start, end) ? Form.NONE : Form.WORDS;
    }
    if (end - start >= DAY_LENGTH && text[start + 4] == '-') {
      Form form =
          end == start + DAY_LENGTH ? Form.DAY : isTime(text, start, end) ? Form.MOMENT : Form.NONE;
      return isDay(text, start) ? form : Form.NONE;
    }
    return end - start <= ColumnType.LONG_DIGITS ? ofNumber(text, start, end) : Form.NONE;
  }

  private static Form ofNumber(byte[] text, int start, int end) {
    int first = text[start] == '-' ? start + 1 : start;
    int point = skipDigits(text, first, end);
    if (point == first || (text[first] == '0' && point > first + 1)) {
      return Form.NONE;
    }
    if (point == end) {
      return Form.WHOLE;
    }
    int decimals = end - point - 1;
    boolean mayBeThousands = decimals == 3 && text[first] != '0' && point - first <= 3;
    boolean plain = text[point] == '.' && decimals > 0 && skipDigits(text, point + 1, end) == end;
    return plain && !mayBeThousands ? Form.FRACTION : Form.NONE;
  }

  private static boolean isDay(byte[] text, int start) {
    int year = year(text, start);
    int month = twoDigits(text, start + 5);
    int day = twoDigits(text, start + 8);
    return text[start + 7] == '-'
        && year > 0
        && year <= 9999
        && month >= 1
        && month <= 12
        && day >= 1
        && (day <= 28 || day <= Month.of(month).length(Year.isLeap(year)));
  }

  private static boolean isTime(byte[] text, int start, int end) {
    int seconds = start + TIME_LENGTH;
    if (end < seconds) {
      return false;
    }
    int last = text[end - 1] == 'Z' ? end - 1 : end;
    int decimals = last - seconds - 1;
    return (text[start + 10] == 'T' || text[start + 10] == ' ')
        && text[start + 13] == ':'
        && text[start + 16] == ':'
        && twoDigits(text, start + 11) <= 23
        && twoDigits(text, start + 14) <= 59
        && twoDigits(text, start + 17) <= 59
        && (last == seconds
            || (text[seconds] == '.'
                && decimals >= 1
                && decimals <= NANO_DIGITS
                && skipDigits(text, seconds + 1, last) == last));
  }

  /** The digits of a {@link Form#WHOLE} or a {@link Form#FRACTION}, as if it had no point. */
  static long unscaled(byte[] text, int start, int end) {
    boolean negative = text[start] == '-';
    long digits = 0;
    for (int index = negative ? start + 1 : start; index < end; index++) {
      digits = text[index] == '.' ? digits : digits * 10 + (text[index] - '0');
    }
    return negative ? -digits : digits;
  }

  /** How many digits follow the point of a {@link Form#FRACTION}. */
  static int scale(byte[] text, int end) {
    int scale = 1;
    while (text[end - 1 - scale] != '.') {
      scale++;
    }
    return scale;
  }

  static LocalDate day(byte[] text, int start) {
    return LocalDate.of(year(text, start), twoDigits(text, start + 5), twoDigits(text, start + 8));
  }

  static Instant moment(byte[] text, int start, int end, ZoneId zone) {
    boolean utc = text[end - 1] == 'Z';
    int nanos = 0;
    int weight = 100_000_000;
    for (int index = start + TIME_LENGTH + 1; index < (utc ? end - 1 : end); index++) {
      nanos += weight * (text[index] - '0');
      weight /= 10;
    }
    int hour = twoDigits(text, start + 11);
    int minute = twoDigits(text, start + 14);
    LocalDateTime time = day(text, start).atTime(hour, minute, twoDigits(text, start + 17), nanos);
    return utc ? time.toInstant(ZoneOffset.UTC) : time.atZone(zone).toInstant();
  }

  private static int year(byte[] text, int start) {
    return twoDigits(text, start) * 100 + twoDigits(text, start + 2);
  }

  /** Too large for any part of a date unless both are digits. */
  private static int twoDigits(byte[] text, int start) {
    return isDigit(text[start]) && isDigit(text[start + 1])
        ? (text[start] - '0') * 10 + (text[start + 1] - '0')
        : 10_000;
  }

  private static int skipDigits(byte[] text, int from, int end) {
    int index = from;
    while (index < end && isDigit(text[index])) {
      index++;
    }
    return index;
  }

  private static boolean isDigit(byte character) {
    return character >= '0' && character <= '9';
  }
}
