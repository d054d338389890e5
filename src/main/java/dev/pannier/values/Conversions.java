package dev.pannier.values;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import dev.pannier.io.Json;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Turns a value into what a column of a given type holds, never with a loss. */
public final class Conversions {
  /** Stands for a value that the type cannot hold. */
  public static final Object MISFIT = new Object();

  private static final Instant EARLIEST = Instant.parse("0001-01-01T00:00:00Z");
  private static final Instant LATEST =
      Instant.parse("9999-12-31T23:59:59.999999999Z").plus(Duration.ofDays(1));
  private static final BigDecimal LONG_MAX = BigDecimal.valueOf(Long.MAX_VALUE);
  private static final BigDecimal LONG_MIN = BigDecimal.valueOf(Long.MIN_VALUE);

  private Conversions() {}

  public static String text(JsonNode raw) {
    if (raw.isTextual()) {
      return raw.textValue();
    }
    return raw.isBigDecimal() && Math.abs(raw.decimalValue().scale()) <= ColumnType.MAX_PRECISION
        ? raw.decimalValue().toPlainString()
        : raw.toString();
  }

  /** A cell can hold JSON only as text, where a JSON string is already a JSON value. */
  public static JsonNode json(JsonNode raw, boolean cell) {
    if (!cell || !raw.isTextual() || raw.textValue().isBlank()) {
      return raw;
    }
    try {
      ObjectReader whole = Json.MAPPER.reader(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
      return whole.readTree(raw.textValue());
    } catch (JsonProcessingException | NumberFormatException notJson) {
      return raw;
    }
  }

  public static int digits(BigDecimal number) {
    return number.signum() == 0 ? 0 : Math.max(0, number.precision() - number.scale());
  }

  public static boolean fitsBigint(BigDecimal number) {
    return number.scale() <= 0
        && (digits(number) <= 18
            || (number.compareTo(LONG_MAX) <= 0 && number.compareTo(LONG_MIN) >= 0));
  }

  public static boolean fits(BigDecimal number, ColumnType decimal) {
    return decimal.precision() == 0
        ? Math.abs(number.scale()) <= 1000
        : number.scale() <= decimal.scale()
            && digits(number) <= decimal.precision() - decimal.scale();
  }

  public static boolean fits(Instant time) {
    return !time.isBefore(EARLIEST) && !time.isAfter(LATEST);
  }

  public static BigDecimal scaled(BigDecimal fitting, ColumnType decimal) {
    return decimal.precision() == 0
        ? fitting
        : fitting.setScale(decimal.scale(), RoundingMode.UNNECESSARY);
  }

  public static Object convert(Value value, ColumnType type, ZoneId zone) {
    if (value instanceof Value.Numeric numeric) {
      return number(numeric.value(), type);
    }
    ColumnType.Kind kind = type.stored().kind();
    if (value instanceof Value.Time time && kind == ColumnType.Kind.TIMESTAMP) {
      return time(time.instant(zone));
    }
    if (value instanceof Value.Moment moment && kind == ColumnType.Kind.DATE) {
      LocalDate day = moment.day(zone);
      return day.atStartOfDay(zone).toInstant().equals(moment.value()) ? day : MISFIT;
    }
    if (value instanceof Value.Day day && kind == ColumnType.Kind.DATE) {
      return day.value().getYear() >= 1 && day.value().getYear() <= 9999 ? day.value() : MISFIT;
    }
    return value instanceof Value.Flag flag && kind == ColumnType.Kind.BOOLEAN
        ? flag.value()
        : MISFIT;
  }

  private static Object number(BigDecimal number, ColumnType type) {
    return switch (type.kind()) {
      case BIGINT -> fitsBigint(number) ? number.longValue() : MISFIT;
      case DECIMAL -> fits(number, type) ? scaled(number, type) : MISFIT;
      case DOUBLE -> {
        double nearest = Double.parseDouble(number.toString());
        yield Double.isFinite(nearest) ? nearest : MISFIT;
      }
      case EPOCH_SECONDS -> epoch(number, 0);
      case EPOCH_MILLIS -> epoch(number, 3);
      default -> MISFIT;
    };
  }

  private static Object epoch(BigDecimal count, int decimals) {
    if (digits(count) > 12 + decimals || count.scale() > ColumnType.MAX_PRECISION) {
      return MISFIT;
    }
    long micros = count.movePointRight(6 - decimals).setScale(0, RoundingMode.FLOOR).longValue();
    return time(Instant.EPOCH.plus(micros, ChronoUnit.MICROS));
  }

  private static Object time(Instant time) {
    return fits(time) ? time : MISFIT;
  }

  /** The further spellings that are safe once the user or the source has stated the type. */
  public static Value asStated(JsonNode raw, Value read, ColumnType type, ValueReader reader) {
    String text = raw.asText().strip().toLowerCase(Locale.ROOT);
    if (type.kind() == ColumnType.Kind.BOOLEAN) {
      return switch (text) {
        case "1", "t", "y", "yes" -> new Value.Flag(true);
        case "0", "f", "n", "no" -> new Value.Flag(false);
        default -> read;
      };
    }
    if (type.kind() == ColumnType.Kind.DATE && text.length() == 8) {
      try {
        return new Value.Day(LocalDate.parse(text, DateTimeFormatter.BASIC_ISO_DATE));
      } catch (DateTimeParseException notCompact) {
        return read;
      }
    }
    BigDecimal padded = reader.declaredNumber(raw);
    return padded == null ? read : new Value.Numeric(padded);
  }

  public static @Nullable Double infinity(JsonNode raw) {
    return switch (raw.asText().strip().toLowerCase(Locale.ROOT)) {
      case "infinity", "+infinity", "inf" -> Double.POSITIVE_INFINITY;
      case "-infinity", "-inf" -> Double.NEGATIVE_INFINITY;
      default -> null;
    };
  }
}
