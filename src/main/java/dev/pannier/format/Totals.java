package dev.pannier.format;

import static java.util.Objects.requireNonNullElse;

import dev.pannier.shape.Numbers;
import dev.pannier.shape.Style;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Notices a totals row at the end of a table. */
final class Totals {
  private static final Pattern LABEL =
      Pattern.compile(
          "(?iu)((grand |sub[ -]?)?total(s|e|es|t|"
              + " général)?|totaal|sum|summe|gesamt(summe|ergebnis)?)( ?\\(.*\\))? ?:?");
  private static final int LONGEST_LABEL = 40;

  /** Adding up is slow, and reports with a totals row are short. */
  private static final int MAX_ROWS_SUMMED = 10_000;

  /** Null where a row without a label is caught anyway, by its empty key. */
  private final BigDecimal @Nullable [] sums;

  private long rows;
  private long line;

  Totals(int columns, boolean hasKey) {
    sums = hasKey ? null : Collections.nCopies(columns, BigDecimal.ZERO).toArray(BigDecimal[]::new);
  }

  /** Takes each row of data, with one cell for each column. */
  void add(Row row) {
    if (rows > 0 && (isLabelled(row) || repeatsSums(row))) {
      line = row.line();
    } else if (line > 0 && row.filled() > 1) {
      line = 0;
    }
    if (++rows <= MAX_ROWS_SUMMED && sums != null) {
      for (int column = 0; column < sums.length; column++) {
        sums[column] = sums[column].add(requireNonNullElse(number(row, column), BigDecimal.ZERO));
      }
    }
  }

  void refuseIfFound() {
    if (line > 0) {
      throw new Malformed(
          line,
          "this looks like a totals row. Set skip_footer to the number of rows at the end that are"
              + " not data, or to 0 if it is data");
    }
  }

  private static boolean isLabelled(Row row) {
    int first = 0;
    while (first < row.size() - 1 && row.cells().get(first).isNull()) {
      first++;
    }
    String label = row.cells().get(first).textValue();
    if (label == null || label.length() > LONGEST_LABEL || "TtSsGg".indexOf(label.charAt(0)) < 0) {
      return false;
    }
    return LABEL.matcher(label).matches()
        && row.filled() > 1
        && IntStream.range(first + 1, row.size())
            .mapToObj(row::text)
            .allMatch(
                text ->
                    text.chars().anyMatch(Character::isDigit)
                        || text.chars().noneMatch(Character::isLetter));
  }

  private boolean repeatsSums(Row row) {
    if (sums == null || rows < 2 || rows > MAX_ROWS_SUMMED || !row.cells().get(0).isNull()) {
      return false;
    }
    boolean repeats = false;
    for (int column = 0; column < sums.length; column++) {
      BigDecimal number = number(row, column);
      if (number == null && !row.text(column).isEmpty()) {
        return false;
      }
      repeats |= number != null && number.signum() != 0 && number.compareTo(sums[column]) == 0;
    }
    return repeats;
  }

  private static @Nullable BigDecimal number(Row row, int column) {
    BigDecimal number = Numbers.read(row.text(column), Style.DecimalMark.POINT);
    return number != null ? number : Numbers.read(row.text(column), Style.DecimalMark.COMMA);
  }
}
