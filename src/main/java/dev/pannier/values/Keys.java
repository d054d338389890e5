package dev.pannier.values;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pannier.values.ColumnStyle.DateOrder;
import dev.pannier.values.ColumnStyle.DecimalMark;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.Locale;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One text for all the spellings of a key. What its source types as text has only one. */
public final class Keys {
  private static final ColumnStyle ISO = ColumnStyle.of(DateOrder.UNKNOWN, DecimalMark.POINT);

  /** Every zone's midnight falls on a quarter of an hour. */
  private static final int QUARTER_HOUR_SECONDS = 900;

  /** Past this scale a number keeps its exponent, as writing it out could fill the memory. */
  private static final int MAX_SCALE = 1000;

  private Keys() {}

  /**
   * The text of one part of a key, or null if it is empty.
   *
   * @param reader asked only where the answer depends on the extract's spelling or zone
   */
  public static @Nullable String part(JsonNode raw, Supplier<ValueReader> reader) {
    String written = raw.textValue();
    if (written == null) {
      return canonical(raw, reader);
    }
    String canonical = canonical(written, reader);
    return canonical == null || canonical.equals(written) || !reader.get().holdsText()
        ? canonical
        : written;
  }

  private static @Nullable String canonical(String written, Supplier<ValueReader> reader) {
    String text = ValueWords.trim(written);
    return text.isEmpty() ? null : text(text, reader);
  }

  /** The same, where a string is read as a cell is, whatever its source. */
  public static @Nullable String canonical(JsonNode raw, Supplier<ValueReader> reader) {
    if (raw.isTextual()) {
      return canonical(raw.textValue(), reader);
    }
    if (raw.isNull() || raw.isMissingNode()) {
      return null;
    }
    if (raw.isBigDecimal()) {
      return number(raw.decimalValue());
    }
    if (raw.isFloatingPointNumber() && Double.isFinite(raw.doubleValue())) {
      return number(new BigDecimal(raw.asText()));
    }
    return raw.isContainerNode() ? raw.toString() : raw.asText();
  }

  private static String text(String text, Supplier<ValueReader> reader) {
    Numbers.Form form = Numbers.form(text);
    if (form == Numbers.Form.WHOLE) {
      return text;
    }
    if (form == Numbers.Form.FRACTION) {
      return number(new BigDecimal(text));
    }
    if (form == Numbers.Form.OTHER && Numbers.readUnderEitherMark(text) != null) {
      BigDecimal number = reader.get().writtenNumber(text);
      if (number == null) {
        return text.matches("-?\\d+\\.000") ? text.substring(0, text.length() - 4) : text;
      }
      return number(
          text.indexOf('e') + text.indexOf('E') > -2 ? number.stripTrailingZeros() : number);
    }
    WrittenDate date = WrittenDate.scan(text);
    if (date != null) {
      return date(text, date, reader);
    }
    return ValueWords.isFlag(text) ? text.toLowerCase(Locale.ROOT) : text;
  }

  /** 7.0 is 7, but 1.10 is not 1.1: it may well be a version. */
  private static String number(BigDecimal number) {
    BigDecimal bare = number.stripTrailingZeros();
    if (Math.abs((long) number.scale()) > MAX_SCALE) {
      return bare.toString();
    }
    return (bare.scale() <= 0 ? bare : number).toPlainString();
  }

  private static String date(String text, WrittenDate date, Supplier<ValueReader> reader) {
    Value value;
    if (date.form() != WrittenDate.Form.ISO) {
      value = reader.get().writtenTime(text);
    } else if (date.time() == null
        || (date.offset() == null && date.time().equals(LocalTime.MIDNIGHT))) {
      return text.substring(0, 10);
    } else {
      ZoneId zone = date.offset() != null ? date.offset() : reader.get().zone();
      value = date.value(ISO, TwoDigitYears.FIXED, zone);
    }
    if (value instanceof Value.Moment moment) {
      return moment(moment.value(), reader);
    }
    return value instanceof Value.Day day ? day.value().toString() : text;
  }

  private static String moment(Instant instant, Supplier<ValueReader> reader) {
    if (instant.getEpochSecond() % QUARTER_HOUR_SECONDS == 0) {
      ZoneId zone = reader.get().zone();
      LocalDate day = LocalDate.ofInstant(instant, zone);
      if (day.atStartOfDay(zone).toInstant().equals(instant)) {
        return day.toString();
      }
    }
    return instant.toString();
  }
}
