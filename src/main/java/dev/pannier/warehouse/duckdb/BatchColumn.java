package dev.pannier.warehouse.duckdb;

import dev.pannier.io.Times;
import dev.pannier.values.ColumnType;
import dev.pannier.warehouse.BulkWriter;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Objects;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBLogicalType;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/**
 * One column of a batch. Values are unboxed as they come, so that the thread which hands them to
 * DuckDB reads arrays and chases no pointers. While every row has the same value, only that is
 * kept.
 */
final class BatchColumn {
  private static final long[] NO_NUMBERS = {};
  private static final byte[][] NO_TEXTS = {};
  private static final BigDecimal[] NO_DECIMALS = {};

  private final ColumnType.Kind kind;

  private final int capacity;
  private boolean uniform = true;
  private @Nullable Object first;
  private long[] present = NO_NUMBERS;
  private long[] numbers = NO_NUMBERS;
  private byte[][] texts = NO_TEXTS;
  private BigDecimal[] decimals = NO_DECIMALS;

  BatchColumn(ColumnType type, int capacity) {
    this.kind =
        type.kind() == ColumnType.Kind.JSON || type.kind() == ColumnType.Kind.NATIVE
            ? ColumnType.Kind.TEXT
            : type.kind();

    this.capacity = capacity;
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
    if (!uniform) {
      return value == null ? 0 : store(row, value);
    }
    if (row == 0) {
      first = value;
    } else if (!Objects.deepEquals(value, first)) {
      spread(row);
      return add(row, value);
    }
    return value instanceof String text
        ? text.length()
        : value instanceof byte[] text ? text.length : 0;
  }

  /** Whether every row has one value, of a kind that {@link #literal} writes exactly. */
  boolean isConstant() {
    return uniform
        && (first == null || (kind != ColumnType.Kind.DECIMAL && kind != ColumnType.Kind.DOUBLE));
  }

  /** Whether every row has the value of that constant column. */
  boolean repeats(BatchColumn constant) {
    return uniform && Objects.deepEquals(first, constant.first);
  }

  /** SQL for the carrier of a constant column. Text is in hex, as quotes could not hold a NUL. */
  String literal() {
    if (first == null) {
      return "null";
    }
    return kind == ColumnType.Kind.TEXT
        ? "decode(unhex('" + HexFormat.of().formatHex(BulkWriter.utf8(first)) + "'))"
        : Long.toString(number(first));
  }

  /** Gives each of the rows so far a value of its own. */
  private void spread(int rows) {
    uniform = false;
    if (kind == ColumnType.Kind.TEXT) {
      texts = new byte[capacity][];
    } else if (kind == ColumnType.Kind.DECIMAL) {
      decimals = new BigDecimal[capacity];
    } else {
      present = new long[capacity / Long.SIZE];
      numbers = new long[capacity];
    }
    for (int row = 0; first != null && row < rows; row++) {
      store(row, first);
    }
  }

  private int store(int row, Object value) {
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
    if (uniform) {
      spread(rows);
    }
    if (kind == ColumnType.Kind.TEXT) {
      vector.setStringUtf8Batch(0, rows == capacity ? texts : Arrays.copyOf(texts, rows));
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
