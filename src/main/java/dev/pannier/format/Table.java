package dev.pannier.format;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.pannier.collect.Entry;
import dev.pannier.shape.Spelling;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns the rows of a delimited file or a worksheet into entries. */
final class Table {
  /** How many rows are held back to find the header by. */
  static final int SAMPLE_ROWS = 100;

  private static final int SAMPLE_CHARACTERS = 4 << 20;

  /** Stands for the delimiter of a worksheet. */
  static final String GRID = "";

  private record Body(Header header, Survey survey, Totals totals) {}

  private final Reading reading;
  private final String delimiter;
  private final Consumer<Entry> entries;
  private final Set<String> nullValues;
  private final int footerRows;
  private final Deque<Row> footer = new ArrayDeque<>();
  private final List<Row> sample = new ArrayList<>();
  private long sampleCharacters;
  private boolean skippedRows;
  private @Nullable Body body;

  Table(Reading reading, String delimiter, Consumer<Entry> entries) {
    this.reading = reading;
    this.delimiter = delimiter;
    this.entries = entries;
    this.nullValues = Set.copyOf(reading.options().nullValues());
    this.footerRows = requireNonNullElse(reading.options().skipFooter(), 0);
  }

  /** Takes over the next row that is not blank. */
  void add(Row next) {
    Row row = next;
    if (footerRows > 0) {
      footer.add(next);
      if (footer.size() <= footerRows) {
        return;
      }
      row = footer.remove();
    }
    if (body != null) {
      emit(row, body);
    } else if (row.line() < requireNonNullElse(reading.options().headerRow(), 0)) {
      skippedRows = true;
    } else {
      sample.add(row);
      sampleCharacters += row.characters();
      if (sample.size() == SAMPLE_ROWS || sampleCharacters > SAMPLE_CHARACTERS) {
        body = begin();
      }
    }
  }

  Spelling finish() {
    Body read = body != null ? body : begin();
    if (reading.options().skipFooter() == null) {
      read.totals().refuseIfFound();
    }
    return read.survey().spelling().withFields(read.header().names());
  }

  private Body begin() {
    Integer stated = reading.options().headerRow();
    if (sample.isEmpty()) {
      throw skippedRows || !footer.isEmpty()
          ? new Malformed(0, "header_row and skip_footer leave no row for the header")
          : Malformed.empty();
    }
    if (stated != null && sample.get(0).line() != stated) {
      throw new Malformed(
          stated, "header_row points here, but no row with names begins on this line");
    }
    HeaderSearch search = new HeaderSearch(sample, reading);
    int index = stated == null ? search.find() : 0;
    HeaderChecks.check(search, sample, index, reading);
    if (index > 0) {
      reading
          .remarks()
          .accept(
              new Reading.Remark(
                  sample.get(index).line(),
                  "this is taken as the header, and the rows above it are skipped; header_row sets"
                      + " it"));
    }
    List<Row> data = new ArrayList<>(sample.subList(index + 1, sample.size()));
    Header header = new Header(sample.get(index), data, delimiter.equals(GRID), reading.aliases());
    sample.clear();
    if (!data.isEmpty() && HeaderChecks.beginsWithLabels(data, header, reading)) {
      if (stated == null) {
        throw HeaderChecks.secondHeaderRow(data.get(0));
      }
      setAside(
          data.remove(0),
          "this looks like a row of units or a second header row; if it is data, declare those"
              + " columns as text");
    }
    Body begun =
        new Body(
            header,
            new Survey(header.allNames(), delimiter, reading),
            new Totals(header.allNames().size(), !reading.keyFields().isEmpty()));
    data.forEach(row -> emit(row, begun));
    return begun;
  }

  @SuppressWarnings("ReferenceEquality") // A quoted NULL is equal to the marker, and stays text.
  private void emit(Row row, Body into) {
    Header header = into.header();
    if (!header.fits(row)) {
      setAside(
          row,
          "the row has " + row.size() + " fields where the header has " + header.allNames().size());
      return;
    }
    if (header.isRepeatedBy(row)) {
      setAside(row, "the row repeats the header");
      return;
    }
    header.pad(row);
    List<JsonNode> cells = row.cells();
    for (int column = 0; column < cells.size(); column++) {
      JsonNode cell = cells.get(column);
      if (cell == Row.NULL_WORD || (!nullValues.isEmpty() && nullValues.contains(cell.asText()))) {
        cells.set(column, NullNode.instance);
      }
    }
    into.survey().add(row);
    into.totals().add(row);
    entries.accept(new Entry.Received(header.record(row), row.line()));
  }

  private void setAside(Row row, String reason) {
    entries.accept(
        new Entry.Unreadable(
            row.written(delimiter.equals(GRID) ? "," : delimiter), reason, row.line()));
  }
}
