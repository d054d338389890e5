package dev.pannier.format.table;

import dev.pannier.format.Tally;
import dev.pannier.values.ColumnStyle.KeyYears;
import dev.pannier.values.TwoDigitYears;
import dev.pannier.values.WrittenDate;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.BitSet;
import java.util.IntSummaryStatistics;
import org.jspecify.annotations.Nullable;

/** The two-digit years in one column's dates. */
final class ShortYears {
  private final LocalDate fileDate;
  private final TwoDigitYears years;
  private final BitSet seen = new BitSet();
  private final IntSummaryStatistics ifFirst = new IntSummaryStatistics();
  private final IntSummaryStatistics ifLast = new IntSummaryStatistics();
  private boolean allowYearFirst = true;

  /** The dates that lie in the future if their year is last. */
  private final Tally future = new Tally();

  private final Tally either = new Tally();
  private final BitSet months = new BitSet();

  ShortYears(LocalDate fileDate) {
    this.fileDate = fileDate;
    this.years = TwoDigitYears.around(fileDate);
  }

  /** Takes a year that is known to be one. */
  void add(int year) {
    seen.set(year % 100);
  }

  void add(WrittenDate date, long line) {
    if (date.shortYear()) {
      add(date.year());
    }
    if (allowYearFirst && date.hasOpenOrder()) {
      allowYearFirst = date.allowsYearFirst();
      if (allowYearFirst) {
        int last = years.year(date.year() % 100);
        ifFirst.accept(years.year(date.first()));
        ifLast.accept(last);
        either.add(line);
        months.set(date.second());
        if (YearMonth.of(last, date.second()).isAfter(YearMonth.from(fileDate))) {
          future.add(line);
        }
      }
    }
  }

  /**
   * Whether the dates are closer together with the year first, and either reach into the future
   * without or are the last few weeks with it.
   *
   * @param settled whether earlier files had the year last, which only recent dates put in doubt
   */
  boolean suggestYearFirst(boolean settled) {
    return allowYearFirst
        && (future.any() || (!settled && areRecentWeeks()))
        && ifFirst.getMax() <= fileDate.getYear() + 1
        && (!settled || ifFirst.getMax() >= fileDate.getYear() - 1)
        && ifLast.getMax() - ifLast.getMin() > ifFirst.getMax() - ifFirst.getMin();
  }

  /** An export early in a month has no day so high that it would be a year to come. */
  private boolean areRecentWeeks() {
    return either.count() > 2
        && months.cardinality() == 1
        && ifFirst.getMin() == ifFirst.getMax()
        && ifFirst.getMin() >= fileDate.getYear() - 1;
  }

  long doubtfulLine() {
    return (future.any() ? future : either).line();
  }

  /** A key's years move on with the files' dates only as far as no earlier key changes by it. */
  @Nullable KeyYears forKey(@Nullable KeyYears earlier) {
    if (earlier == null && seen.isEmpty()) {
      return null;
    }
    LocalDate lastDay = years.lastDay();
    if (earlier != null) {
      LocalDate limit = LocalDate.of(earlier.earliest() + 99, 12, 31);
      lastDay = lastDay.isAfter(limit) ? limit : lastDay;
      lastDay = lastDay.isAfter(earlier.years().lastDay()) ? lastDay : earlier.years().lastDay();
    }
    TwoDigitYears moved = new TwoDigitYears(lastDay);
    int earliest = earlier == null ? lastDay.getYear() : earlier.earliest();
    for (int twoDigits : seen.stream().toArray()) {
      int year = moved.year(twoDigits);
      earliest = Math.min(earliest, year == lastDay.getYear() ? year - 100 : year);
    }
    return new KeyYears(moved, earliest);
  }
}
