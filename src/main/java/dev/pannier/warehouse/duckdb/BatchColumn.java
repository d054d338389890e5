package dev.pannier.warehouse.duckdb;

import dev.pannier.io.Times;
import dev.pannier.values.ColumnType;
import dev.pannier.warehouse.BulkWriter;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBLogicalType;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/**
 * One column of a batch. Values are unboxed as they come, so that the thread which hands them to
 * DuckDB reads arrays and chases no pointers.
 */
final class BatchColumn {
  private final ColumnType.Kind kind;

  /** A bit for each of the numbers, which is clear where the row is null. */
  private final long[] present;

  private final long[] numbers;
  private final byte[][] texts;
  private final BigDecimal[] decimals;

  BatchColumn(ColumnType type, int capacity) {
    boolean text =
        type.kind() == ColumnType.Kind.TEXT
            || type.kind() == ColumnType.Kind.JSON
            || type.kind() == ColumnType.Kind.NATIVE;
    boolean decimal = type.kind() == ColumnType.Kind.DECIMAL;
    kind = text ? ColumnType.Kind.TEXT : type.kind();
    texts = new byte[text ? capacity : 0][];
    decimals = new BigDecimal[decimal ? capacity : 0];
    numbers = new long[text || decimal ? 0 : capacity];
    present = new long[numbers.length / Long.SIZE];
  }

  /** All but text and decimals travel as 64 bits; dates and times as counts since 1970. */
  static DuckDBLogicalType carrier(ColumnType type) throws SQLException {
    return switch (type.kind()) {
      case BIGINT, DATE, TIMESTAMP, BOOLEAN -> DuckDBLogicalType.of(DuckDBColumnType.BIGINT);
      case DECIMAL ->
          DuckDBLogicalType.decimal(
              Math.max(ColumnType.LONG_DIGITS, type.precision()), type.scale());
      case DOUBLE -> DuckDBLogicalType.of(DuckDBColumnType.DOUBLE);
      default -> DuckDBLogicalType.of(DuckDBColumnType.VARCHAR);
    };
  }

  /** SQL for a column's value, from SQL for its carrier. */
  static String selected(ColumnType type, String carried) {
    return switch (type.kind()) {
      case DATE -> "make_date(cast(" + carried + " as integer))";
      case TIMESTAMP -> "make_timestamptz(cast(" + carried + " as bigint))";
      default -> carried;
    };
  }

  /** Takes the value of each row in turn, and returns roughly how many bytes it adds. */
  int add(int row, @Nullable Object value) {
    if (value == null) {
      return 0;
    }
    if (kind == ColumnType.Kind.TEXT) {
      byte[] text = BulkWriter.utf8(value);
      texts[row] = text;
      return text.length;
    }
    if (kind == ColumnType.Kind.DECIMAL) {
      decimals[row] = (BigDecimal) value;
    } else {
      present[row / Long.SIZE] |= 1L << row;
      numbers[row] = number(value);
    }
    return Long.BYTES;
  }

  private long number(Object value) {
    return switch (kind) {
      case TIMESTAMP -> Times.micros((Instant) value);
      case DATE -> ((LocalDate) value).toEpochDay();
      case BOOLEAN -> (Boolean) value ? 1 : 0;
      case DOUBLE -> Double.doubleToRawLongBits((Double) value);
      default -> (Long) value;
    };
  }

  void writeTo(DuckDBWritableVector vector, int rows) {
    if (kind == ColumnType.Kind.TEXT) {
      vector.setStringUtf8Batch(0, rows == texts.length ? texts : Arrays.copyOf(texts, rows));
      return;
    }
    for (int row = 0; row < rows; row++) {
      if (kind == ColumnType.Kind.DECIMAL) {
        vector.setBigDecimal(row, decimals[row]);
      } else if ((present[row / Long.SIZE] & (1L << row)) == 0) {
        vector.setNull(row);
      } else if (kind == ColumnType.Kind.DOUBLE) {
        vector.setDouble(row, Double.longBitsToDouble(numbers[row]));
      } else {
        vector.setLong(row, numbers[row]);
      }
    }
  }
}
