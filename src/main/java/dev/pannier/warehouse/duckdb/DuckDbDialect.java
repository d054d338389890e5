package dev.pannier.warehouse.duckdb;

import static java.util.Objects.requireNonNullElse;

import com.sun.management.OperatingSystemMXBean;
import dev.pannier.record.TableName;
import dev.pannier.values.ColumnType;
import dev.pannier.warehouse.Alteration;
import dev.pannier.warehouse.BulkWriter;
import dev.pannier.warehouse.Column;
import dev.pannier.warehouse.Dialect;
import dev.pannier.warehouse.RowErrors;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import dev.pannier.warehouse.View;
import dev.pannier.warehouse.WarehouseFailure;
import java.lang.management.ManagementFactory;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * DuckDB's side of the dialect. It makes no index: joins hash and scan columns, so one would only
 * slow the writes.
 */
final class DuckDbDialect implements Dialect {
  /** Selects a table's rows in the catalog functions. Names there keep the case they were given. */
  static final String OF_TABLE =
      " where database_name = ? and lower(schema_name) = ? and lower(table_name) = ?";

  private long memoryLimit = 1_000_000_000;

  @Override
  public String typeName(ColumnType type) {
    return type.stored().equals(ColumnType.TIMESTAMP) ? "timestamptz" : type.toString();
  }

  private static ColumnType typeOf(String typeName) {
    String name = typeName.toLowerCase(Locale.ROOT);
    return switch (name) {
      case "varchar" -> ColumnType.TEXT;
      case "tinyint", "smallint", "integer", "utinyint", "usmallint", "uinteger" ->
          ColumnType.BIGINT;
      case "hugeint", "ubigint" -> ColumnType.decimal(ColumnType.MAX_PRECISION, 0);
      case "timestamp with time zone", "timestamp_s", "timestamp_ms", "timestamp_ns" ->
          ColumnType.TIMESTAMP;
      case "bigint", "double", "boolean", "date", "timestamp", "json" -> ColumnType.parse(name);
      default ->
          name.matches("decimal\\([\\d,]+\\)")
              ? ColumnType.parse(name)
              : ColumnType.passedThrough(typeName);
    };
  }

  @Override
  public TableName temporary(String name) {
    return new TableName("temp", name);
  }

  static Object[] place(TableName table) {
    return "temp".equals(table.schema())
        ? new Object[] {"temp", "main", table.table()}
        : new Object[] {
          DuckDbWarehouse.CATALOG, requireNonNullElse(table.schema(), "main"), table.table()
        };
  }

  @Override
  public List<Column> columns(Session session, TableName table) {
    // duckdb_columns() would bind every view in the database to answer.
    if (session.number("select count(*) from duckdb_tables()" + OF_TABLE, place(table)) == 0) {
      return List.of();
    }
    return describe(session, table);
  }

  private List<Column> describe(Session session, TableName table) {
    return session.list(
        "describe " + Sql.quote(table),
        row ->
            Column.of(
                row.text(1).toLowerCase(Locale.ROOT),
                typeOf(row.text(2)),
                row.text(2),
                row.text(3).equals("NO")));
  }

  @Override
  public List<TableName> tables(Session session) {
    return session.list(
        "select lower(schema_name), lower(table_name) from duckdb_tables() where database_name = ?"
            + " order by 1, 2",
        row -> new TableName(row.text(1), row.text(2)),
        DuckDbWarehouse.CATALOG);
  }

  @Override
  public BulkWriter bulk(Session session, TableName table, long expectedRows) {
    return new BatchWriter(session, table, describe(session, table), expectedRows);
  }

  @Override
  public String asUtf8(String value) {
    return "encode(cast(" + value + " as text))";
  }

  @Override
  public String asMicros(String time) {
    return "epoch_us(" + time + ")";
  }

  @Override
  public UnaryOperator<String> normalText(Session session) {
    return text -> Sql.withPlainSpaces("nfc_normalize(" + text + ")");
  }

  /** Compressing them takes much longer than writing them, and saves little. */
  @Override
  public String keyType() {
    return "text using compression uncompressed";
  }

  /** Records repeat their names, which this packs a third smaller and faster than the default. */
  @Override
  public String recordType() {
    return "json using compression zstd";
  }

  /** DuckDB works on 2,048 rows at a time, however large, and holds a few copies of them. */
  @Override
  public synchronized void makeRoomFor(Session session, long recordBytes) {
    long wanted = 8 * 2048 * recordBytes;
    if (wanted > memoryLimit) {
      long machine =
          ((OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean())
              .getTotalMemorySize();
      memoryLimit = Math.max(memoryLimit, Math.min(wanted, machine / 2));
      session.execute("set global memory_limit = '" + memoryLimit() + "'");
    }
  }

  synchronized String memoryLimit() {
    return memoryLimit + "B";
  }

  /** An update makes the next checkpoint compress each column of each touched row group again. */
  @Override
  public boolean updatesCheaply() {
    return false;
  }

  /** A view is bound when it is read, so none stands in the way. */
  @Override
  public Runnable alter(
      Session session, TableName table, List<Alteration> alterations, @Nullable View own) {
    new DuckDbAlteration(session, table).run(alterations);
    return () -> {};
  }

  @Override
  public void rename(
      Session session,
      TableName table,
      TableName renamed,
      @Nullable View own,
      @Nullable View renamedOwn) {
    new DuckDbAlteration(session, table).rename(renamed);
    if (own != null && renamedOwn != null) {
      define(session, renamedOwn, own.name()).forEach(session::execute);
      session.execute("drop view " + Sql.quote(own.name()));
    }
  }

  @Override
  public List<String> define(Session session, View view) {
    return define(session, view, view.name());
  }

  /** Replacing a view drops its comment. */
  private static List<String> define(Session session, View view, TableName former) {
    String name = Sql.quote(view.name());
    List<String> statements = new ArrayList<>();
    statements.add("create or replace view " + name + " as " + view.query());
    statements.addAll(
        session.list(
            "select comment from duckdb_views()"
                + OF_TABLE.replace("table_name", "view_name")
                + " and comment is not null",
            row -> "comment on view " + name + " is " + Sql.literal(row.text(1)),
            place(former)));
    return statements;
  }

  @Override
  public Fault fault(SQLException refusal) {
    String message = String.valueOf(refusal.getMessage());
    if (Stream.of("Conversion Error", "Out of Range Error", "Invalid Input Error")
        .anyMatch(message::contains)) {
      return Fault.VALUE;
    }
    return message.toLowerCase(Locale.ROOT).contains("constraint") ? Fault.CONSTRAINT : Fault.OTHER;
  }

  /** `try` keeps no message, and is refused around a subquery or a volatile function. */
  @Override
  public boolean catchRowErrors(Session session, String rows, String value) {
    String insert = "insert into %s (_seq) select distinct _seq from %s s where try([%s]) is null";
    try {
      return session.execute(insert.formatted(RowErrors.TABLE, rows, value)) > 0;
    } catch (WarehouseFailure refused) {
      return false;
    }
  }

  @Override
  public boolean hasAsOfJoin() {
    return true;
  }

  @Override
  public boolean streamsOnlyInTransaction() {
    return false;
  }

  @Override
  public String sha256(String text) {
    return "sha256(" + text + ")";
  }
}
