package dev.pannier.values;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;

/** What a field's value turned out to be, once its spelling is set aside. */
public sealed interface Value {
  /** Values that carry nothing but their kind: the raw node holds the rest. */
  enum Plain implements Value {
    NULL,
    /** N/A, NaN or a spreadsheet error: null in any column that is not text. */
    NOT_AVAILABLE,
    TEXT,
    /** An array or an object. */
    JSON
  }

  record Flag(boolean value) implements Value {}

  /** A number, with no zeros after the last digit of its fraction. */
  record Numeric(BigDecimal value) implements Value {}

  /** A day or a moment. */
  sealed interface Time extends Value {
    /** A day counts as its first moment in the zone. */
    default Instant instant(ZoneId zone) {
      return this instanceof Day day
          ? day.value.atStartOfDay(zone).toInstant()
          : ((Moment) this).value;
    }

    default LocalDate day(ZoneId zone) {
      return this instanceof Day day ? day.value : LocalDate.ofInstant(((Moment) this).value, zone);
    }
  }

  record Day(LocalDate value) implements Time {}

  record Moment(Instant value) implements Time {}
}
