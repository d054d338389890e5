package dev.pannier.values;

import dev.pannier.values.ColumnStyle.DateOrder;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.Year;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/**
 * A date or a time as it was written, before it is known whether the day or the month came first.
 *
 * @param shortYear whether the year had two digits, so that its century is not settled yet
 * @param first the month, unless the form leaves that open
 * @param doubtful whether it looks as much like a version number, as 1.2.10 does
 */
public record WrittenDate(
    Form form,
    int year,
    boolean shortYear,
    int first,
    int second,
    @Nullable LocalTime time,
    @Nullable ZoneOffset offset,
    boolean doubtful) {
  public enum Form {
    ISO,
    /** The year comes first or the month is named, so there is one way to read it. */
    EVIDENT,
    /** Day and month in either order, between slashes or dashes. */
    SLASHED,
    DOTTED
  }

  /** Reads trimmed text, or returns null if it is no date in any order. */
  public static @Nullable WrittenDate scan(String text) {
    WrittenDate date = DateScanner.scan(text);
    return date != null && (date.allows(DateOrder.MONTH_FIRST) || date.allows(DateOrder.DAY_FIRST))
        ? date
        : null;
  }

  /** The same date, where it was not written as programs write one. */
  WrittenDate notIso() {
    return form == Form.ISO
        ? new WrittenDate(Form.EVIDENT, year, shortYear, first, second, time, offset, doubtful)
        : this;
  }

  /** Whether it is also a date with the year first, as 26-01-31 is. */
  public boolean allowsYearFirst() {
    return shortYear
        && hasOpenOrder()
        && exists(TwoDigitYears.FIXED.year(first), second, year % 100);
  }

  public boolean hasOpenOrder() {
    return form == Form.SLASHED || form == Form.DOTTED;
  }

  /** Whether the two orders give two different days. */
  public boolean isAmbiguous() {
    return hasOpenOrder() && first != second && first <= 12 && second <= 12;
  }

  private boolean allows(DateOrder order) {
    return order == DateOrder.DAY_FIRST
        ? hasOpenOrder() && exists(year, second, first)
        : exists(year, first, second);
  }

  private static boolean exists(int year, int month, int day) {
    boolean hasMonth = year > 0 && month >= 1 && month <= 12;
    return hasMonth && day >= 1 && day <= Month.of(month).length(Year.isLeap(year));
  }

  /** A day or a moment; text where the style does not say how to read it, or rules it out. */
  Value value(ColumnStyle style, TwoDigitYears years, ZoneId zone) {
    DateOrder order =
        switch (form) {
          case ISO, EVIDENT -> DateOrder.MONTH_FIRST;
          case SLASHED -> style.order();
          case DOTTED -> style.dottedOrder();
        };
    if (order == DateOrder.UNKNOWN) {
      if (isAmbiguous()) {
        return Value.Plain.TEXT;
      }
      order = first > 12 ? DateOrder.DAY_FIRST : DateOrder.MONTH_FIRST;
    }
    if (hasOpenOrder() && !allows(order)) {
      return Value.Plain.TEXT;
    }
    boolean dayFirst = order == DateOrder.DAY_FIRST;
    LocalDate written = LocalDate.of(year, dayFirst ? second : first, dayFirst ? first : second);
    LocalDate day = shortYear ? years.place(written) : written;
    if (time == null) {
      return new Value.Day(day);
    }
    ZoneOffset fixed = offset == null && zone instanceof ZoneOffset constant ? constant : offset;
    LocalDateTime local = day.atTime(time);
    return new Value.Moment(
        fixed != null ? local.toInstant(fixed) : local.atZone(zone).toInstant());
  }
}
