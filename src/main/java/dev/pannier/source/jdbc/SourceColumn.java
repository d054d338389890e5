package dev.pannier.source.jdbc;

import dev.pannier.error.FatalFailure;
import dev.pannier.error.Suggestions;
import dev.pannier.values.ColumnType;
import dev.pannier.values.Names;
import dev.pannier.values.Spelling;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A column of a source's result.
 *
 * @param label as the database gives it
 * @param name the label, made distinct where the result has it twice
 * @param declared null where no warehouse type is sure to hold it, so that it is inferred
 * @param typeName the database's own, in lower case
 * @param precision of a binary cursor, its declared length
 * @param element of a PostgreSQL array whose elements the driver's own reading would spoil
 */
record SourceColumn(
    String label,
    String name,
    Kind kind,
    @Nullable ColumnType declared,
    String typeName,
    int precision,
    @Nullable SourceColumn element) {
  /** How the values are read and compared. */
  enum Kind {
    FLAG,
    WHOLE,
    DECIMAL,
    MONEY,
    FLOATING,
    /** A FLOAT that MariaDB prints with six digits. */
    ROUNDED_FLOAT,
    DATE,
    TIME,
    LOCAL_TIME_STAMP,
    SESSION_TIME_STAMP,
    INSTANT,
    JSON,
    NESTED,
    BYTES,
    BINARY_CURSOR,
    TEXT,
    /** A time as its writer happened to store it. */
    STORED_TIME
  }

  private static final int SQL_SERVER_DATETIMEOFFSET = -155;
  private static final int ORACLE_TIMESTAMP_WITH_ZONE = -101;

  /** MariaDB gives this scale, or a higher one, for a FLOAT that was declared with none. */
  private static final int NO_FIXED_SCALE = 31;

  private static final Map<String, Kind> POSTGRESQL_ELEMENTS =
      Map.of(
          "_date", Kind.DATE,
          "_time", Kind.TEXT,
          "_timetz", Kind.TEXT,
          "_timestamp", Kind.LOCAL_TIME_STAMP,
          "_timestamptz", Kind.INSTANT,
          "_money", Kind.MONEY,
          "_numeric", Kind.DECIMAL);

  static List<SourceColumn> allOf(ResultSetMetaData result, SourceConnection database)
      throws SQLException {
    List<String> labels = new ArrayList<>();
    for (int column = 1; column <= result.getColumnCount(); column++) {
      labels.add(result.getColumnLabel(column));
    }
    List<SourceColumn> columns = new ArrayList<>();
    Set<String> taken = new HashSet<>(labels);
    for (String label : labels) {
      int column = columns.size() + 1;
      String name =
          labels.indexOf(label) == column - 1 ? label : Names.distinct(label, taken::contains);
      taken.add(name);
      String typeName = String.valueOf(result.getColumnTypeName(column)).toLowerCase(Locale.ROOT);
      Kind kind = kind(typeName, result, column, database.vendor());
      if (kind == Kind.BYTES && database.routeColumns().isCursor(name)) {
        kind = Kind.BINARY_CURSOR;
      }
      Kind elementKind =
          database.vendor() == Vendor.POSTGRESQL ? POSTGRESQL_ELEMENTS.get(typeName) : null;
      int precision = kind == Kind.BINARY_CURSOR ? result.getPrecision(column) : 0;
      SourceColumn element = null;
      if (elementKind != null) {
        ColumnType elementType = declared(elementKind, result, column, database);
        element = new SourceColumn(label, name, elementKind, elementType, typeName, 0, null);
      }
      ColumnType declared = declared(kind, result, column, database);
      columns.add(new SourceColumn(label, name, kind, declared, typeName, precision, element));
    }
    return columns;
  }

  boolean wasInexactInFormat1() {
    return kind == Kind.ROUNDED_FLOAT || element != null;
  }

  static Spelling spelling(List<SourceColumn> columns, ZoneId zone) {
    Map<String, ColumnType> types = new HashMap<>();
    for (SourceColumn column : columns) {
      if (column.declared != null) {
        types.put(column.name, column.declared);
      }
    }
    return Spelling.declared(zone, columns.stream().map(SourceColumn::name).toList(), types);
  }

  /** The column that the configuration means by a name. */
  static SourceColumn named(
      String written,
      List<SourceColumn> columns,
      SourceConnection database,
      String source,
      String option) {
    RouteColumns route = database.routeColumns();
    Optional<SourceColumn> closest =
        columns.stream()
            .filter(column -> route.closeness(written, column.name) > 0)
            .max(Comparator.comparing(column -> route.closeness(written, column.name)));
    if (closest.isPresent()) {
      return closest.get();
    }
    String hint = Suggestions.nearest(written, columns.stream().map(SourceColumn::name).toList());
    throw new FatalFailure(
        "%s has no column '%s', which %s names. If it has a new name, set aliases. %s"
            .formatted(source, written, option, hint));
  }

  private static Kind kind(String typeName, ResultSetMetaData result, int column, Vendor vendor)
      throws SQLException {
    if (typeName.endsWith("]") || typeName.matches("(?s)(struct|map)\\(.*")) {
      return Kind.NESTED;
    }
    if (vendor == Vendor.SQLITE && typeName.matches(".*(date|time).*")) {
      return Kind.STORED_TIME;
    }
    Kind named =
        switch (typeName) {
          case "json", "jsonb" -> Kind.JSON;
          case "timestamptz", "timestamp with time zone" -> Kind.INSTANT;
          case "timestamp_s", "timestamp_ms", "timestamp_ns" -> Kind.LOCAL_TIME_STAMP;
          case "utinyint", "usmallint", "uinteger" -> Kind.WHOLE;
          case "ubigint", "hugeint", "uhugeint", "bigint unsigned" -> Kind.DECIMAL;
          case "timestamp" -> vendor == Vendor.MARIADB ? Kind.SESSION_TIME_STAMP : null;
          case "money" -> vendor == Vendor.POSTGRESQL ? Kind.MONEY : null;
          case "float", "float unsigned" ->
              vendor == Vendor.MARIADB && result.getScale(column) >= NO_FIXED_SCALE
                  ? Kind.ROUNDED_FLOAT
                  : null;
          case "time" -> vendor == Vendor.DUCKDB ? Kind.TIME : null;
          case "bit" ->
              vendor.comparesInstants() || result.getPrecision(column) > 1 ? Kind.TEXT : Kind.FLAG;
          default -> null;
        };
    if (named != null) {
      return named;
    }
    return switch (result.getColumnType(column)) {
      case Types.BOOLEAN, Types.BIT -> Kind.FLAG;
      case Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT -> Kind.WHOLE;
      case Types.DECIMAL, Types.NUMERIC -> Kind.DECIMAL;
      case Types.REAL, Types.FLOAT, Types.DOUBLE -> Kind.FLOATING;
      case Types.DATE -> Kind.DATE;
      case Types.TIMESTAMP -> Kind.LOCAL_TIME_STAMP;
      case Types.TIMESTAMP_WITH_TIMEZONE, SQL_SERVER_DATETIMEOFFSET, ORACLE_TIMESTAMP_WITH_ZONE ->
          Kind.INSTANT;
      case Types.ARRAY, Types.STRUCT -> Kind.NESTED;
      case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> Kind.BYTES;
      default -> Kind.TEXT;
    };
  }

  private static @Nullable ColumnType declared(
      Kind kind, ResultSetMetaData result, int column, SourceConnection database)
      throws SQLException {
    return switch (kind) {
      case FLAG -> ColumnType.BOOLEAN;
      case WHOLE -> ColumnType.BIGINT;
      case DECIMAL -> decimal(result.getPrecision(column), result.getScale(column));
      // The digits after the point depend on the server's currency.
      case MONEY -> decimal(19, (Integer) database.ask("select scale(1::money::numeric)"));
      case FLOATING, ROUNDED_FLOAT -> ColumnType.DOUBLE;
      case BINARY_CURSOR ->
          decimal(
              BinaryCursor.largest(BinaryCursor.length(result.getPrecision(column))).precision(),
              0);
      case DATE -> ColumnType.DATE;
      case LOCAL_TIME_STAMP, SESSION_TIME_STAMP, INSTANT -> ColumnType.TIMESTAMP;
      case JSON, NESTED -> ColumnType.JSON;
      case TIME, BYTES, TEXT -> ColumnType.TEXT;
      case STORED_TIME -> null;
    };
  }

  private static @Nullable ColumnType decimal(int precision, int scale) {
    boolean fits =
        precision > 0 && precision <= ColumnType.MAX_PRECISION && scale >= 0 && scale <= precision;
    return fits ? ColumnType.decimal(precision, scale) : null;
  }
}
