package dev.pannier.values;

import java.time.LocalDate;

/** The hundred years in which dates with a two-digit year lie. */
public record TwoDigitYears(LocalDate lastDay) {
  /** 1969 to 2068, for what has no date to go by, or must not change with it. */
  public static final TwoDigitYears FIXED = new TwoDigitYears(LocalDate.of(2068, 12, 31));

  private static final int YEARS_AHEAD = 20;

  public static TwoDigitYears around(LocalDate extractDate) {
    return new TwoDigitYears(extractDate.plusYears(YEARS_AHEAD));
  }

  /** The year that two digits stand for. In the last day's own year, that is the later one. */
  public int year(int twoDigits) {
    return lastDay.getYear() - Math.floorMod(lastDay.getYear() - twoDigits, 100);
  }

  /** The same day of the year, in the century that puts it among these years. */
  LocalDate place(LocalDate day) {
    LocalDate placed = day.withYear(year(day.getYear() % 100));
    return placed.isAfter(lastDay) ? placed.minusYears(100) : placed;
  }
}
