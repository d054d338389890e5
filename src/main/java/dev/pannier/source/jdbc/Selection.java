package dev.pannier.source.jdbc;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pannier.collect.Cursor;
import dev.pannier.source.polled.Range;
import dev.pannier.source.polled.RangeUse;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which rows and columns a query reads. */
sealed interface Selection {
  String name();

  RangeUse rangeUse();

  BoundSql sql(Range range, SourceConnection source) throws SQLException;

  /** The selection as SQL that can follow `from`, in a prepared statement. */
  String from(SourceConnection source) throws SQLException;

  /** A user's query. */
  record Written(String name, QueryText query) implements Selection {
    @Override
    public RangeUse rangeUse() {
      List<String> used = query.parameters();
      return RangeUse.written(used, used.contains("since"));
    }

    @Override
    public BoundSql sql(Range range, SourceConnection source) throws SQLException {
      List<Object> values = new ArrayList<>();
      SourceColumn binary = binaryCursor(range, source);
      for (String end : query.parameters()) {
        boolean lower = end.equals("since");
        Cursor cursor =
            lower
                ? requireNonNull(range.since())
                : requireNonNullElse(range.until(), Range.HIGHEST);
        values.add(
            binary != null
                ? BinaryCursor.bytes(cursor, binary)
                : Bindings.inQuery(cursor, lower, range, source));
      }
      return values.isEmpty()
          ? new BoundSql(query.written(), values)
          : new BoundSql(query.prepared(marker(values.get(0)), source.vendor()), values);
    }

    /** SQL Server compares a rowversion with a number, but the others need bytes. */
    private @Nullable SourceColumn binaryCursor(Range range, SourceConnection source)
        throws SQLException {
      Cursor end = range.since() != null ? range.since() : range.until();
      if (query.parameters().isEmpty()
          || (end != null && end.isTime())
          || !source.vendor().describesStatements()) {
        return null;
      }
      return source.describe(query.prepared("?", source.vendor())).stream()
          .filter(column -> column.kind() == SourceColumn.Kind.BINARY_CURSOR)
          .findFirst()
          .orElse(null);
    }

    /** A time's type is stated, since it cannot be told from `:since - interval '1 day'`. */
    private static String marker(Object value) {
      return value instanceof OffsetDateTime ? "cast(? as timestamptz)" : "?";
    }

    @Override
    public String from(SourceConnection source) {
      return "(" + query.prepared("?", source.vendor()) + "\n)";
    }
  }

  /**
   * A table, for which Pannier writes the query.
   *
   * @param key the only columns to read; empty for all
   * @param cursorField the column that the range applies to, if it is to
   * @param initial where the route's full readings begin, if not at the very beginning
   */
  record Table(
      String table, List<String> key, @Nullable String cursorField, @Nullable Cursor initial)
      implements Selection {
    @Override
    public String name() {
      return "table " + table;
    }

    @Override
    public RangeUse rangeUse() {
      return cursorField == null ? RangeUse.NONE : new RangeUse(true, true, false, false);
    }

    @Override
    public String from(SourceConnection source) throws SQLException {
      return source.table(table);
    }

    @Override
    public BoundSql sql(Range range, SourceConnection source) throws SQLException {
      String from = from(source);
      List<SourceColumn> columns =
          key.isEmpty() && cursorField == null ? List.of() : source.columns(from);
      List<String> chosen = new ArrayList<>();
      for (String field : key) {
        SourceColumn keyColumn = SourceColumn.named(field, columns, source, name(), "primary_key");
        chosen.add(source.quote(keyColumn.label()));
      }
      String select =
          "select " + (key.isEmpty() ? "*" : String.join(", ", chosen)) + " from " + from;
      if (cursorField == null) {
        return new BoundSql(select, List.of());
      }
      SourceColumn cursor =
          SourceColumn.named(cursorField, columns, source, name(), "incremental.cursor_field");
      String column = source.quote(cursor.label());
      List<String> conditions = new ArrayList<>();
      List<Object> values = new ArrayList<>();
      if (range.since() != null) {
        conditions.add(column + " >= ?" + (range.closed() ? "" : orEmpty(column, cursor, source)));
        values.add(Bindings.cursor(range.since(), true, range, cursor, source, name()));
      }
      if (range.closed()) {
        conditions.add(column + " <= ?");
        values.add(
            Bindings.cursor(requireNonNull(range.until()), false, range, cursor, source, name()));
      }
      String condition = String.join(" and ", conditions);
      // A transaction takes its rowversion before it commits, so a higher one may be seen first.
      if (source.vendor() == Vendor.SQL_SERVER && cursor.typeName().equals("timestamp")) {
        if (range.since() == null || (initial != null && range.since().compareTo(initial) == 0)) {
          // Leaving rows out would delete them, so this waits for the open transactions instead.
          select += " with (serializable)";
        } else {
          condition = "(%s) and (%2$s < ? or %2$s is null)".formatted(condition, column);
          values.add(lowestUncommitted(source));
        }
      }
      return new BoundSql(select + (values.isEmpty() ? "" : " where " + condition), values);
    }

    /** A row without a cursor is in no range, so the open one takes it. */
    private static String orEmpty(String quoted, SourceColumn column, SourceConnection source) {
      boolean mayBeZeroDate =
          source.vendor() == Vendor.MARIADB && column.typeName().matches("date|datetime|timestamp");
      return " or " + quoted + " is null" + (mayBeZeroDate ? " or " + quoted + " = 0" : "");
    }

    private static byte[] lowestUncommitted(SourceConnection source) throws SQLException {
      // The snapshot that the rows come from must be taken after this answer.
      source.connection().rollback();
      return (byte[]) source.ask("select min_active_rowversion()");
    }
  }
}
