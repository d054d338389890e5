package dev.pannier.format;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pannier.shape.Canonical;
import dev.pannier.shape.Numbers;
import dev.pannier.shape.PlainText;
import dev.pannier.shape.Style;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Notices a totals row at the end of a table. */
final class Totals {
  private static final String WORD =
      "(grand |sub[ -]?)?total(s|e|es|t| général)?|totaal|sum|summe|gesamt(summe|ergebnis)?";
  private static final Pattern LABEL = Pattern.compile("(?iu)(" + WORD + ")( ?\\(.*\\))? ?:?");
  private static final Pattern MENTION = Pattern.compile("(?iu)\\b(" + WORD + ")\\b");
  private static final int LONGEST_LABEL = 40;

  /** Adding up is slow, and reports with a totals row are short. */
  private static final int MAX_ROWS_SUMMED = 10_000;

  private final BigDecimal[] sums;

  /** With a key, a row without a label is caught anyway, by its empty key. */
  private final boolean hasKey;

  private long rows;
  private long line;

  Totals(int columns, boolean hasKey) {
    this.hasKey = hasKey;
    sums = Collections.nCopies(columns, BigDecimal.ZERO).toArray(BigDecimal[]::new);
  }

  /** Takes each row of data, with one cell for each column. */
  void add(Row row) {
    if (rows > 0 && (isLabelled(row) || addsUp(row))) {
      line = row.line();
    } else if (line > 0 && row.filled() > 1) {
      line = 0;
    }
    if (++rows <= MAX_ROWS_SUMMED) {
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
    JsonNode cell = row.cells().get(first);
    String label = PlainText.formOf(cell).isNumber() ? null : cell.textValue();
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

  private boolean addsUp(Row row) {
    return rows >= 2
        && rows <= MAX_ROWS_SUMMED
        && repeatsASum(row)
        && (isBare(row) || mentionsTotal(row));
  }

  private static boolean mentionsTotal(Row row) {
    return IntStream.range(0, row.size())
        .mapToObj(row::text)
        .anyMatch(text -> text.length() <= LONGEST_LABEL && MENTION.matcher(text).find());
  }

  /** Whether the row holds only numbers, after an empty first cell. */
  private boolean isBare(Row row) {
    return !hasKey
        && row.cells().get(0).isNull()
        && IntStream.range(0, sums.length)
            .allMatch(column -> row.text(column).isEmpty() || number(row, column) != null);
  }

  /** Whether a cell is the sum of its column. */
  private boolean repeatsASum(Row row) {
    for (int column = 0; column < sums.length; column++) {
      BigDecimal number = number(row, column);
      if (number != null && number.signum() != 0 && number.compareTo(sums[column]) == 0) {
        return true;
      }
    }
    return false;
  }

  private static @Nullable BigDecimal number(Row row, int column) {
    if (row.cells().get(column) instanceof PlainText plain && plain.form() != Canonical.NONE) {
      return plain.form().isNumber() ? plain.number() : null;
    }
    BigDecimal number = Numbers.read(row.text(column), Style.DecimalMark.POINT);
    return number != null ? number : Numbers.read(row.text(column), Style.DecimalMark.COMMA);
  }
}
