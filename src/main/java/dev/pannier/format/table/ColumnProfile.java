package dev.pannier.format.table;

import dev.pannier.format.ReadContext;
import dev.pannier.format.table.CellRow.Kind;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What a table's first records hold in each column, to measure other rows against. */
final class ColumnProfile {
  /**
   * @param kind of at least half of the values; otherwise text, or missing if there are none
   * @param uniform whether nine values in ten are typed
   * @param required whether four rows in five have something in it
   */
  private record Column(Kind kind, boolean uniform, boolean required) {
    static final Column UNKNOWN = new Column(Kind.MISSING, false, false);
  }

  private final List<CellRow> sample;
  private final List<CellRow> records;
  private final Set<String> nullValues;
  private final List<Column> columns;

  /** Takes rows below a header, of which the last may be notes. */
  ColumnProfile(List<CellRow> rows, int size, ReadContext context) {
    // Copies, since a row that is loaded hands its cells on.
    sample = rows.stream().map(CellRow::copy).toList();
    nullValues = Set.copyOf(context.options().nullValues());
    List<CellRow> filled = sample.stream().filter(row -> size == 1 || row.filled() > 1).toList();
    List<CellRow> plain = filled.stream().filter(row -> !NoteWording.isNoteOrSummary(row)).toList();
    records = plain.isEmpty() ? filled : plain;
    columns = IntStream.range(0, size).mapToObj(this::measure).toList();
  }

  private Column measure(int column) {
    List<Kind> kinds = records.stream().map(row -> kindOf(row, column)).toList();
    int values = kinds.size() - Collections.frequency(kinds, Kind.MISSING);
    Kind kind =
        Stream.of(Kind.DATE, Kind.NUMBER, Kind.FLAG, Kind.TEXT)
            .filter(each -> Collections.frequency(kinds, each) * 2 >= values)
            .findFirst()
            .orElse(Kind.TEXT);
    return new Column(
        values == 0 ? Kind.MISSING : kind,
        values > 0 && Collections.frequency(kinds, Kind.TEXT) * 10 <= values,
        !records.isEmpty() && texts(column).size() * 5 >= records.size() * 4);
  }

  private Column column(int column) {
    return column < columns.size() ? columns.get(column) : Column.UNKNOWN;
  }

  /** The kind of a row's cell, given the route's spellings of null. */
  Kind kindOf(CellRow row, int column) {
    return nullValues.contains(row.text(column)) ? Kind.MISSING : row.kind(column);
  }

  List<CellRow> sample() {
    return sample;
  }

  /** The sample without what is worded as a note. */
  List<CellRow> records() {
    return records;
  }

  List<String> texts(int column) {
    return records.stream().map(row -> row.text(column)).filter(text -> !text.isEmpty()).toList();
  }

  Kind kind(int column) {
    return column(column).kind();
  }

  boolean isUniform(int column) {
    return column(column).uniform();
  }

  boolean hasTypedColumn() {
    return count(this::isUniform) > 0;
  }

  /** Whether the cell is a number, a date or a boolean, as its column's values are. */
  boolean agrees(CellRow row, int column) {
    return kind(column).isTyped() && kindOf(row, column) == kind(column);
  }

  /** Whether the cell holds something else than the typed values of its column. */
  boolean differs(CellRow row, int column) {
    Kind kind = kindOf(row, column);
    return kind(column).isTyped() && kind != Kind.MISSING && kind != kind(column);
  }

  int agreeing(CellRow row) {
    return count(column -> agrees(row, column));
  }

  int differing(CellRow row) {
    return count(column -> differs(row, column));
  }

  /** Whether the row has words where the records have typed values, and no such value itself. */
  boolean readsAsNames(CellRow row) {
    return row.filled() >= Math.min(2, columns.size())
        && agreeing(row) == 0
        && count(column -> differs(row, column) && NoteWording.isWords(row.text(column))) > 0;
  }

  /** Whether the row leaves out a value that records have. */
  boolean isSparse(CellRow row) {
    return count(column -> lacks(row, column)) > 0;
  }

  boolean hasSparseRecord() {
    return body().anyMatch(this::isSparse);
  }

  /** Whether a row among the records has a value in this column and in no other. */
  boolean hasLoneCell(int column) {
    return body().anyMatch(row -> row.filled() == 1 && row.start() == column);
  }

  /** The sample down to its last sure record. */
  private Stream<CellRow> body() {
    long end = records.isEmpty() ? 0 : records.get(records.size() - 1).line();
    return sample.stream().filter(row -> row.line() <= end);
  }

  /** Whether it leaves out a text that records have, such as a name or a description. */
  boolean lacksText(CellRow row) {
    return count(column -> lacks(row, column) && kind(column) == Kind.TEXT) > 0;
  }

  boolean lacks(CellRow row, int column) {
    return column(column).required() && row.text(column).isEmpty();
  }

  int count(IntPredicate test) {
    return (int) IntStream.range(0, columns.size()).filter(test).count();
  }
}
