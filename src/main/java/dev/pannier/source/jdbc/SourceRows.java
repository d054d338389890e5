package dev.pannier.source.jdbc;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pannier.error.Failure;
import dev.pannier.record.RawRecord;
import dev.pannier.values.Spelling;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads a result's rows as records, each within the timeout. */
final class SourceRows {
  private final ResultSet result;
  private final SourceConnection source;
  private final int skipped;
  private final FetchSize fetchSize;
  private final List<SourceColumn> columns;
  private final List<String> names;

  /** For each column, where in the result its exact value is. */
  private final int[] places;

  private final int[] format1Columns;
  private final int cursorColumn;
  private long executionNanos;

  /**
   * @param skipped how many columns at the beginning are Pannier's own
   * @param floats the positions of the columns whose exact values follow the last one
   */
  SourceRows(ResultSet result, SourceConnection source, int skipped, List<Integer> floats)
      throws SQLException {
    this.result = result;
    this.source = source;
    this.skipped = skipped;
    this.fetchSize = new FetchSize(result, source.vendor(), source.readTimeout().timeout());
    List<SourceColumn> all = SourceColumn.allOf(result.getMetaData(), source);
    int end = all.size() - floats.size();
    this.columns = all.subList(skipped, end);
    this.names = columns.stream().map(SourceColumn::name).toList();
    this.places = IntStream.rangeClosed(skipped + 1, end).toArray();
    for (int position : MariaDbFloats.positionsIn(columns)) {
      int exact = floats.indexOf(skipped + position);
      if (exact < 0) {
        throw new Failure(
            "the database sends only six digits of the FLOAT '%s'. Cast it to double where it is selected."
                .formatted(names.get(position)));
      }
      places[position] = end + exact + 1;
    }
    this.executionNanos = source.readTimeout().stopWaiting();
    RouteColumns route = source.routeColumns();
    this.format1Columns =
        positions().filter(each -> route.format1().concern(columns.get(each))).toArray();
    this.cursorColumn =
        positions().filter(each -> route.isCursor(names.get(each))).findFirst().orElse(-1);
  }

  private IntStream positions() {
    return IntStream.range(0, columns.size());
  }

  Spelling spelling() {
    return SourceColumn.spelling(columns, source.zone());
  }

  /** The next row, or null after the last. */
  @Nullable RawRecord next() throws SQLException {
    source.readTimeout().startWaiting();
    if (!result.next()) {
      return null;
    }
    JsonNode[] values = new JsonNode[columns.size()];
    for (int position = 0; position < values.length; position++) {
      values[position] = value(position);
    }
    if (format1Columns.length > 0
        && source.routeColumns().format1().cover(cursorColumn < 0 ? null : values[cursorColumn])) {
      for (int position : format1Columns) {
        values[position] = format1Value(position, values[position]);
      }
    }
    fetchSize.rowCameAfter(executionNanos + source.readTimeout().stopWaiting());
    executionNanos = 0;
    return new RawRecord(names, Arrays.asList(values));
  }

  /** The present row's number in one of Pannier's own columns, which count from 1. */
  int ownNumber(int column) throws SQLException {
    return result.getInt(column);
  }

  private JsonNode value(int position) throws SQLException {
    try {
      return ColumnValues.read(result, places[position], columns.get(position), source);
    } catch (SQLException | DateTimeException | IllegalArgumentException e) {
      if (e instanceof SQLException refusal && DriverErrors.isUnavailable(refusal)) {
        throw refusal;
      }
      // The driver's message quotes the value.
      throw new Failure(
          "the column '%s' holds a value that the driver cannot read. Write a query that casts it to text."
              .formatted(names.get(position)),
          e);
    }
  }

  private JsonNode format1Value(int position, JsonNode exact) {
    try {
      return ColumnValues.readPlainly(result, skipped + position + 1);
    } catch (SQLException neverStored) {
      return exact;
    }
  }
}
