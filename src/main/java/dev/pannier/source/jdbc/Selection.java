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

  BoundSql sql(Range range, Link link) throws SQLException;

  /** The selection as SQL that can follow `from`, in a prepared statement. */
  String from(Link link) throws SQLException;

  /** A user's query. */
  record Written(String name, QueryText query) implements Selection {
    @Override
    public RangeUse rangeUse() {
      List<String> used = query.parameters();
      return RangeUse.written(used, used.contains("since"));
    }

    @Override
    public BoundSql sql(Range range, Link link) {
      List<Object> values = new ArrayList<>();
      for (String end : query.parameters()) {
        boolean lower = end.equals("since");
        Cursor cursor =
            lower
                ? requireNonNull(range.since())
                : requireNonNullElse(range.until(), Range.HIGHEST);
        values.add(Bindings.inQuery(cursor, lower, range, link));
      }
      if (values.isEmpty()) {
        return new BoundSql(query.written(), values);
      }
      return new BoundSql(query.prepared(marker(values.get(0)), link.vendor()), values);
    }

    /** A time's type is stated, since it cannot be told from `:since - interval '1 day'`. */
    private static String marker(Object value) {
      return value instanceof OffsetDateTime ? "cast(? as timestamptz)" : "?";
    }

    @Override
    public String from(Link link) {
      return "(" + query.prepared("?", link.vendor()) + "\n)";
    }
  }

  /**
   * A table, for which Pannier writes the query.
   *
   * @param key the only columns to read; empty for all
   * @param cursorField the column that the range applies to, if it is to
   */
  record Table(String table, List<String> key, @Nullable String cursorField) implements Selection {
    @Override
    public String name() {
      return "table " + table;
    }

    @Override
    public RangeUse rangeUse() {
      return cursorField == null ? RangeUse.NONE : new RangeUse(true, true, false, false);
    }

    @Override
    public String from(Link link) throws SQLException {
      return link.table(table);
    }

    @Override
    public BoundSql sql(Range range, Link link) throws SQLException {
      String from = from(link);
      List<SourceColumn> columns =
          key.isEmpty() && cursorField == null ? List.of() : link.columns(from);
      List<String> chosen = new ArrayList<>();
      for (String field : key) {
        chosen.add(link.quote(SourceColumn.named(field, columns, name(), "primary_key").label()));
      }
      String select =
          "select " + (key.isEmpty() ? "*" : String.join(", ", chosen)) + " from " + from;
      if (cursorField == null) {
        return new BoundSql(select, List.of());
      }
      SourceColumn cursor =
          SourceColumn.named(cursorField, columns, name(), "incremental.cursor_field");
      String column = link.quote(cursor.label());
      List<String> conditions = new ArrayList<>();
      List<Object> values = new ArrayList<>();
      if (range.since() != null) {
        // A row without a cursor is in no range, so the open one takes it.
        conditions.add(column + " >= ?" + (range.closed() ? "" : " or " + column + " is null"));
        values.add(Bindings.cursor(range.since(), true, range, cursor, link, name()));
      }
      if (range.closed()) {
        conditions.add(column + " <= ?");
        values.add(
            Bindings.cursor(requireNonNull(range.until()), false, range, cursor, link, name()));
      }
      return new BoundSql(
          select + (values.isEmpty() ? "" : " where " + String.join(" and ", conditions)), values);
    }
  }
}
