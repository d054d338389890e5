package dev.pannier.format.table;

import static java.util.Objects.requireNonNullElse;

import dev.pannier.format.MalformedInput;
import dev.pannier.format.ReadContext;
import dev.pannier.record.Entry;
import dev.pannier.values.Spelling;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns the rows of a delimited file or a worksheet into entries. */
public final class TableReader {
  /** How many rows are held back to find the header by. */
  public static final int SAMPLE_ROWS = 100;

  /** Fewer rows are held back where they are long. */
  static final int HELD_CHARACTERS = 4 << 20;

  /** Stands for the delimiter of a worksheet. */
  public static final String GRID = "";

  private final ReadContext context;
  private final String delimiter;
  private final Consumer<Entry> entries;
  private final int footerRows;
  private final Deque<CellRow> footer = new ArrayDeque<>();
  private final List<CellRow> sample = new ArrayList<>();
  private long sampleCharacters;
  private @Nullable SkippedLines aboveHeaderRow;
  private @Nullable TableBody body;

  public TableReader(ReadContext context, String delimiter, Consumer<Entry> entries) {
    this.context = context;
    this.delimiter = delimiter;
    this.entries = entries;
    this.footerRows = requireNonNullElse(context.options().skipFooter(), 0);
  }

  /** Takes over the next row that is not blank. */
  public void add(CellRow next) {
    CellRow row = next;
    if (footerRows > 0) {
      footer.add(next);
      if (footer.size() <= footerRows) {
        return;
      }
      row = footer.remove();
    }
    if (body != null) {
      body.add(row);
    } else if (row.line() < requireNonNullElse(context.options().headerRow(), 0)) {
      long first = aboveHeaderRow == null ? row.line() : aboveHeaderRow.first();
      aboveHeaderRow = new SkippedLines(first, row.lastLine());
    } else {
      sample.add(row);
      sampleCharacters += row.characters();
      if (sample.size() == SAMPLE_ROWS || sampleCharacters > HELD_CHARACTERS) {
        body = begin();
      }
    }
  }

  public Spelling finish() {
    Spelling spelling = (body != null ? body : begin()).finish();
    SkippedLines.report(List.copyOf(footer), "as skip_footer says", context);
    return spelling;
  }

  private TableBody begin() {
    if (sample.isEmpty()) {
      throw aboveHeaderRow != null || !footer.isEmpty()
          ? new MalformedInput("header_row and skip_footer leave no row for the header")
          : MalformedInput.empty();
    }
    if (aboveHeaderRow != null) {
      aboveHeaderRow.report("as header_row says", context);
    }
    TableStart start = TableStart.of(List.copyOf(sample), delimiter.equals(GRID), context);
    sample.clear();
    return TableBody.begin(start, delimiter, context, entries);
  }
}
