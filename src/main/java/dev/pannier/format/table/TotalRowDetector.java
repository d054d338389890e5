package dev.pannier.format.table;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pannier.values.Numbers;
import dev.pannier.values.plain.PlainText;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Collections;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Notices a row that adds up the rows above it, or a first row that adds up the others. */
final class TotalRowDetector {
  /** Adding up is slow, and reports with a totals row are short. */
  private static final int MAX_ROWS_SUMMED = 10_000;

  private static final BigDecimal TWO = BigDecimal.valueOf(2);

  private final BigDecimal[] sums;

  /** With a key, a row without a label is caught anyway, by its empty key. */
  private final boolean hasKey;

  private long rows;
  private @Nullable CellRow first;

  /** The sums, and the number of rows, at the last subtotal. */
  private BigDecimal[] sumsBeforeGroup;

  private long rowsBeforeGroup;

  TotalRowDetector(int columns, boolean hasKey) {
    this.hasKey = hasKey;
    sums = Collections.nCopies(columns, BigDecimal.ZERO).toArray(BigDecimal[]::new);
    sumsBeforeGroup = sums.clone();
  }

  /** Takes each row of data, with one cell for each column. */
  void add(CellRow row) {
    if (++rows <= MAX_ROWS_SUMMED) {
      if (first == null) {
        first = row.copy();
      }
      for (int column = 0; column < sums.length; column++) {
        sums[column] = sums[column].add(requireNonNullElse(number(row, column), BigDecimal.ZERO));
      }
    }
  }

  boolean addsUp(CellRow row) {
    return rows >= 2
        && rows <= MAX_ROWS_SUMMED
        && repeatedSums(row, BigDecimal.ONE) > 0
        && (isBare(row) || isLabelled(row));
  }

  /** Whether a label such as TRAILER or Average stands beside that figure of the rows above. */
  boolean describesRows(CellRow row) {
    return rows >= 2
        && NoteWording.isSummary(row.text(row.start()))
        && !row.hasDate()
        && IntStream.range(0, Math.min(sums.length, row.size()))
            .anyMatch(column -> isCount(row.text(column)) || isSumOrMean(row, column));
  }

  private boolean isCount(String text) {
    return text.matches("0*" + rows);
  }

  private boolean isSumOrMean(CellRow row, int column) {
    BigDecimal number = number(row, column);
    if (number == null || number.signum() == 0 || rows > MAX_ROWS_SUMMED) {
      return false;
    }
    BigDecimal mean = sums[column].divide(BigDecimal.valueOf(rows), MathContext.DECIMAL128);
    return number.compareTo(sums[column]) == 0
        || number.compareTo(mean.round(new MathContext(Math.max(number.precision(), 2)))) == 0;
  }

  /** Whether the row says that it is a total, and is that of the rows since the last such row. */
  boolean endsGroup(CellRow row) {
    long inGroup = rows - rowsBeforeGroup;
    if (inGroup == 0
        || rows > MAX_ROWS_SUMMED
        || number(row, 0) != null
        || !NoteWording.mentionsTotal(row.text(row.start()))
        || row.hasDate()) {
      return false;
    }
    int repeated = 0;
    for (int column = 0; column < sums.length; column++) {
      BigDecimal number = number(row, column);
      BigDecimal sum = sums[column].subtract(sumsBeforeGroup[column]);
      repeated += number != null && number.compareTo(sum) == 0 ? 1 : 0;
    }
    // A payee called Total may well be paid the same as the one before it.
    if (repeated * 2 <= row.typed()
        || (inGroup == 1 && rowsBeforeGroup == 0 && row.filled() == sums.length)) {
      return false;
    }
    sumsBeforeGroup = sums.clone();
    rowsBeforeGroup = rows;
    return true;
  }

  /** The first row if it is the total of all that followed, as analytics exports have it. */
  @Nullable CellRow leading() {
    if (first == null || rows < 3 || rows > MAX_ROWS_SUMMED) {
      return null;
    }
    int repeated = repeatedSums(first, TWO);
    boolean labelled = NoteWording.isTotal(first.text(first.start()));
    return (labelled ? repeated > 0 : repeated > 1 && isBare(first)) ? first : null;
  }

  /** A company may be called Total, and the third id is the sum of the first two. */
  private boolean isLabelled(CellRow row) {
    return repeatedSums(row, BigDecimal.ONE) * 2 > row.typed()
        ? row.texts().stream().anyMatch(NoteWording::mayLabelSums)
        : NoteWording.mentionsTotal(row.text(row.start())) && !row.hasDate();
  }

  /** Whether the row holds only numbers, after an empty first cell. */
  private boolean isBare(CellRow row) {
    return !hasKey
        && row.cells().get(0).isNull()
        && IntStream.range(0, sums.length)
            .allMatch(column -> row.text(column).isEmpty() || number(row, column) != null);
  }

  /** How many cells, times a factor, are their column's sum. A total in the sum doubles it. */
  private int repeatedSums(CellRow row, BigDecimal times) {
    int repeated = 0;
    for (int column = 0; column < Math.min(sums.length, row.size()); column++) {
      BigDecimal number = number(row, column);
      if (number != null
          && number.signum() != 0
          && number.multiply(times).compareTo(sums[column]) == 0) {
        repeated++;
      }
    }
    return repeated;
  }

  private static @Nullable BigDecimal number(CellRow row, int column) {
    JsonNode cell = row.cells().get(column);
    PlainText.Form form = PlainText.formOf(cell);
    if (form == PlainText.Form.NONE) {
      return Numbers.readUnderEitherMark(row.text(column));
    }
    return form.isNumber() ? ((PlainText) cell).number() : null;
  }
}
