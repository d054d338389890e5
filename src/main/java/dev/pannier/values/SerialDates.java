package dev.pannier.values;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Dates as a spreadsheet counts them: days, with a fraction for the time. Only 1927 to 2099 and the
 * last day of 9999 are read, since other numbers are more likely a year, 202601 or a placeholder.
 */
public final class SerialDates {
  private static final Pattern SERIAL = Pattern.compile("([1-7]\\d{4}|2958465)([.,]\\d{1,20})?");
  private static final LocalDateTime ORIGIN = LocalDate.of(1899, 12, 30).atStartOfDay();
  private static final BigDecimal DAY_SECONDS = BigDecimal.valueOf(86_400);

  /** With fewer decimals than this, a fraction of a second is only what rounding left. */
  private static final int DECIMALS_FOR_MILLIS = 9;

  private SerialDates() {}

  /** The time that a number or a cell stands for, or null if it is no such serial number. */
  public static @Nullable LocalDateTime read(JsonNode raw) {
    String text = ValueWords.trim(raw.asText());
    if (text.length() < 5 || !SERIAL.matcher(text).matches()) {
      return null;
    }
    BigDecimal days = new BigDecimal(text.replace(',', '.'));
    BigDecimal seconds =
        days.multiply(DAY_SECONDS)
            .setScale(days.scale() < DECIMALS_FOR_MILLIS ? 0 : 3, RoundingMode.HALF_UP);
    LocalDateTime time = ORIGIN.plus(seconds.movePointRight(3).longValue(), ChronoUnit.MILLIS);
    return time.getYear() < 2100 || time.getYear() == 9999 ? time : null;
  }

  /** That day or moment, or else what the value was read as. */
  static Value orElse(JsonNode raw, ZoneId zone, Value read) {
    LocalDateTime time = read instanceof Value.Time ? null : read(raw);
    if (time == null) {
      return read;
    }
    return time.toLocalTime().equals(LocalTime.MIDNIGHT)
        ? new Value.Day(time.toLocalDate())
        : new Value.Moment(time.atZone(zone).toInstant());
  }
}
