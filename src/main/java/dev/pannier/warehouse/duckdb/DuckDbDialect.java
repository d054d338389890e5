package dev.pannier.warehouse.duckdb;

import static java.util.Objects.requireNonNullElse;

import com.sun.management.OperatingSystemMXBean;
import dev.pannier.config.TableName;
import dev.pannier.shape.ColumnType;
import dev.pannier.warehouse.BulkWriter;
import dev.pannier.warehouse.Column;
import dev.pannier.warehouse.Dialect;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import java.lang.management.ManagementFactory;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** DuckDB's side of the dialect. */
final class DuckDbDialect implements Dialect {
  /** Selects a table's rows in the catalog functions. Names there keep the case they were given. */
  private static final String OF_TABLE =
      " where database_name = ? and lower(schema_name) = ? and lower(table_name) = ?";

  private long memoryLimit = 1_000_000_000;

  @Override
  public String typeName(ColumnType type) {
    return switch (type.stored().kind()) {
      case TIMESTAMP -> "timestamptz";
      default -> type.toString();
    };
  }

  @Override
  public ColumnType typeOf(String typeName) {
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
  public Set<String> forbiddenColumns() {
    return Set.of();
  }

  @Override
  public TableName temporary(String name) {
    return new TableName("temp", name);
  }

  private static Object[] place(TableName table) {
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
            new Column(
                row.text(1).toLowerCase(Locale.ROOT),
                typeOf(row.text(2)),
                Column.boundOf(row.text(2)),
                row.text(3).equals("NO")));
  }

  @Override
  public BulkWriter bulk(Session session, TableName table) {
    return new Feed(session, table, describe(session, table));
  }

  @Override
  public String asUtf8(String value) {
    return "encode(cast(" + value + " as text))";
  }

  @Override
  public String asMicros(String time) {
    return "epoch_us(" + time + ")";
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

  /** Joins here hash and scan columns. An index would only slow the writes. */
  @Override
  public List<String> index(TableName table, List<Column> columns, boolean unique) {
    return List.of();
  }

  @Override
  public List<String> analyze(TableName table) {
    return List.of();
  }

  /**
   * An index blocks ALTER even after the same transaction has dropped it, so an indexed table is
   * made again from its own definition, inside the transaction.
   */
  @Override
  public void alter(Session session, TableName table, List<String> alterations) {
    String name = Sql.quote(table);
    List<String> indexes =
        session.list(
            "select sql from duckdb_indexes()" + OF_TABLE, row -> row.text(1), place(table));
    if (!indexes.isEmpty()) {
      String definition =
          session
              .first("select sql from duckdb_tables()" + OF_TABLE, row -> row.text(1), place(table))
              .orElseThrow();
      TableName copy = session.dropTemporary("pannier_copy");
      session.execute("create temporary table pannier_copy as from " + name);
      session.execute("drop table " + name);
      session.execute(definition);
      for (String alteration : alterations) {
        session.execute("alter table " + Sql.quote(copy) + " " + alteration);
        session.execute("alter table " + name + " " + alteration);
      }
      indexes.forEach(session::execute);
      session.execute("insert into " + name + " by name from " + Sql.quote(copy));
      return;
    }
    alterations.forEach(alteration -> session.execute("alter table " + name + " " + alteration));
  }

  @Override
  public @Nullable String objectionTo(String text) {
    return null;
  }

  @Override
  public @Nullable String objectionTo(@Nullable Object[] row) {
    return null;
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

  @Override
  public boolean streamsOnlyInTransaction() {
    return false;
  }
}
