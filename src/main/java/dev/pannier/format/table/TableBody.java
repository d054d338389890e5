package dev.pannier.format.table;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.pannier.format.MalformedInput;
import dev.pannier.format.ReadContext;
import dev.pannier.record.Entry;
import dev.pannier.values.Spelling;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Makes each row below the header a record, a dead letter, or a note that the run names. */
final class TableBody {
  private final Header header;
  private final String delimiter;
  private final ReadContext reading;
  private final Consumer<Entry> entries;
  private final Set<String> nullValues;
  private final SpellingSurvey survey;
  private final TotalRowDetector totals;
  private final RowClassifier classifier;
  private final Footer footer;
  private final @Nullable QuoteChecks quotes;

  private TableBody(
      TableStart start, String delimiter, ReadContext reading, Consumer<Entry> entries) {
    this.delimiter = delimiter;
    this.reading = reading;
    this.entries = entries;
    header = start.header();
    nullValues = Set.copyOf(reading.options().nullValues());
    survey = new SpellingSurvey(header.allNames(), delimiter, reading);
    totals = new TotalRowDetector(header.allNames().size(), !reading.keyFields().isEmpty());
    ColumnProfile profile = header.profile(start.data(), reading);
    classifier = new RowClassifier(header, profile);
    footer = new Footer(classifier, totals, this::emit);
    quotes =
        reading.options().quote() == null && !delimiter.equals(TableReader.GRID)
            ? new QuoteChecks(header, profile, delimiter)
            : null;
  }

  static TableBody begin(
      TableStart start, String delimiter, ReadContext reading, Consumer<Entry> entries) {
    TableBody body = new TableBody(start, delimiter, reading, entries);
    for (CellRow labels : start.labels()) {
      body.setAside(
          labels,
          "this looks like a row of units or a second header row; if it is data, declare those"
              + " columns as text");
    }
    start.data().forEach(body::add);
    return body;
  }

  void add(CellRow row) {
    if (row.lastLine() > row.line() && quotes != null) {
      quotes.refuseSwallowedRows(row);
    }
    footer.add(row);
  }

  Spelling finish() {
    SkippedLines.report(
        footer.finish(reading.options().skipFooter()),
        "as notes below the data; skip_footer: 0 reads such rows as data",
        reading);
    refuseLeadingTotal();
    return survey.spelling(header.names());
  }

  private void refuseLeadingTotal() {
    CellRow total = totals.leading();
    if (total != null
        && reading.options().headerRow() == null
        && reading.options().header().isEmpty()) {
      throw new MalformedInput(
          total.line(),
          "this row is the total of the rows below it. To skip it, set header_row: "
              + total.line()
              + " and header to the columns' names. If it is data, set header_row: "
              + header.line());
    }
  }

  @SuppressWarnings("ReferenceEquality") // A quoted NULL is equal to the marker, and stays text.
  private void emit(CellRow row) {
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
    if (isHeading(row)) {
      setAside(
          row,
          "the row looks like a heading or a note among the records; skip_footer: 0 reads it as"
              + " data");
      return;
    }
    header.pad(row);
    if (!readsAllAsData() && totals.endsGroup(row)) {
      SkippedLines.report(
          List.of(row), "as a subtotal; skip_footer: 0 reads such rows as data", reading);
      return;
    }
    List<JsonNode> cells = row.cells();
    for (int column = 0; column < cells.size(); column++) {
      JsonNode cell = cells.get(column);
      if (cell == CellRow.NULL_WORD
          || (!nullValues.isEmpty() && nullValues.contains(cell.asText()))) {
        cells.set(column, NullNode.instance);
      }
    }
    survey.add(row);
    totals.add(row);
    entries.accept(new Entry.Received(header.record(row), row.line()));
  }

  private boolean isHeading(CellRow row) {
    return row.width() == 1
        && header.names().size() > 1
        && !readsAllAsData()
        && classifier.isStrayPhrase(row);
  }

  private boolean readsAllAsData() {
    return Integer.valueOf(0).equals(reading.options().skipFooter());
  }

  private void setAside(CellRow row, String reason) {
    entries.accept(
        new Entry.Unreadable(
            row.written(delimiter.equals(TableReader.GRID) ? "," : delimiter), reason, row.line()));
  }
}
