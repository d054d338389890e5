package dev.pannier.values;

import static java.util.Objects.requireNonNullElse;

import dev.pannier.values.ColumnStyle.DateOrder;
import java.text.ParsePosition;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A java.time pattern from configuration, read strictly: 31 February is no date. */
public final class DatePattern {
  private static final Map<String, DatePattern> KNOWN = new ConcurrentHashMap<>();

  private final DateTimeFormatter formatter;
  private final String letters;
  private final boolean twoDigitYear;
  private final boolean hasHour;

  private DatePattern(String pattern) {
    letters = pattern.replaceAll("'[^']*'", "");
    twoDigitYear = letters.replaceAll("[^yu]", "").length() == 2;
    hasHour = letters.replaceAll("\\[.*]", "").matches(".*[HhKk].*");
    DateTimeFormatterBuilder builder =
        new DateTimeFormatterBuilder().parseCaseInsensitive().appendPattern(pattern);
    if (letters.contains("y")) {
      builder.parseDefaulting(ChronoField.ERA, 1);
    }
    if (!letters.matches(".*[dDw].*")) {
      builder.parseDefaulting(ChronoField.DAY_OF_MONTH, 1);
    }
    formatter = builder.toFormatter(Locale.US).withResolverStyle(ResolverStyle.STRICT);
  }

  public static DatePattern of(String pattern) {
    return KNOWN.computeIfAbsent(pattern, DatePattern::new);
  }

  /** The order that the pattern gives to dates that end in their year. */
  public DateOrder order() {
    int day = letters.indexOf('d');
    int month = letters.indexOf('M');
    int year = Math.max(letters.indexOf('y'), letters.indexOf('u'));
    if (day < 0 || month < 0 || year < month || letters.contains("MMM")) {
      return DateOrder.UNKNOWN;
    }
    return day < month ? DateOrder.DAY_FIRST : DateOrder.MONTH_FIRST;
  }

  /** The first day or moment within a text, that is not part of a longer number; or null. */
  public Value.@Nullable Time find(String text, ZoneId zone) {
    for (int start = 0; start < text.length(); start++) {
      ParsePosition position = new ParsePosition(start);
      if (!splitsNumber(text, start)
          && formatter.parseUnresolved(text, position) != null
          && !splitsNumber(text, position.getIndex())) {
        Value.Time found = read(text.substring(start, position.getIndex()), zone);
        if (found != null) {
          return found;
        }
      }
    }
    return null;
  }

  private static boolean splitsNumber(String text, int index) {
    return index > 0
        && index < text.length()
        && ValueWords.isDigit(text.charAt(index - 1))
        && ValueWords.isDigit(text.charAt(index));
  }

  /** The day or moment that the whole text is, or null. */
  public Value.@Nullable Time read(String text, ZoneId zone) {
    return read(text, TwoDigitYears.FIXED, zone);
  }

  public boolean hasTwoDigitYear() {
    return twoDigitYear;
  }

  Value.@Nullable Time read(String text, TwoDigitYears years, ZoneId zone) {
    ParsePosition position = new ParsePosition(0);
    if (formatter.parseUnresolved(text, position) == null || position.getIndex() < text.length()) {
      return null;
    }
    TemporalAccessor parsed;
    try {
      parsed = formatter.parse(text);
    } catch (DateTimeParseException impossibleDate) {
      return null;
    }
    LocalDate day = parsed.query(TemporalQueries.localDate());
    LocalTime time = parsed.query(TemporalQueries.localTime());
    if (day == null || (time == null && hasHour)) {
      return null;
    }
    if (twoDigitYear) {
      day = years.place(day);
    }
    if (time == null) {
      return new Value.Day(day);
    }
    ZoneId written = parsed.query(TemporalQueries.offset());
    if (written == null) {
      written = requireNonNullElse(parsed.query(TemporalQueries.zoneId()), zone);
    }
    return new Value.Moment(ZonedDateTime.of(day, time, written).toInstant());
  }
}
