package dev.pannier.warehouse.duckdb;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pannier.common.Times;
import dev.pannier.shape.ColumnType;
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
final class FeedColumn {
  private static final boolean[] NO_FLAGS = {};
  private static final long[] NO_NUMBERS = {};
  private static final byte[][] NO_TEXTS = {};
  private static final BigDecimal[] NO_DECIMALS = {};

  private final ColumnType.Kind kind;
  private final int capacity;
  private boolean uniform = true;
  private @Nullable Object first;
  private boolean[] present = NO_FLAGS;
  private long[] numbers = NO_NUMBERS;
  private byte[][] texts = NO_TEXTS;
  private BigDecimal[] decimals = NO_DECIMALS;

  FeedColumn(ColumnType type, int capacity) {
    this.kind =
        type.kind() == ColumnType.Kind.JSON || type.kind() == ColumnType.Kind.NATIVE
            ? ColumnType.Kind.TEXT
            : type.kind();
    this.capacity = capacity;
  }

  /** Dates and times travel as counts since 1970, which the driver takes without converting. */
  static DuckDBLogicalType carrier(ColumnType type) throws SQLException {
    return switch (type.kind()) {
      case BIGINT, DATE, TIMESTAMP -> DuckDBLogicalType.of(DuckDBColumnType.BIGINT);
      case DECIMAL -> DuckDBLogicalType.decimal(type.precision(), type.scale());
      case DOUBLE -> DuckDBLogicalType.of(DuckDBColumnType.DOUBLE);
      case BOOLEAN -> DuckDBLogicalType.of(DuckDBColumnType.BOOLEAN);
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
    } else if (!Objects.equals(value, first)) {
      spread(row);
      return add(row, value);
    }
    return value instanceof String text
        ? text.length()
        : value instanceof byte[] text ? text.length : 0;
  }

  /** SQL for the carrier that every row has, or null if there is none that SQL writes exactly. */
  @Nullable String constant() {
    if (!uniform) {
      return null;
    }
    if (first == null) {
      return "null";
    }
    return switch (kind) {
      case BIGINT, DATE, TIMESTAMP -> Long.toString(number(first));
      case BOOLEAN -> first.toString();
      // A quoted literal could not hold a NUL.
      case TEXT -> "decode(unhex('" + HexFormat.of().formatHex(utf8(first)) + "'))";
      default -> null;
    };
  }

  /** Gives each of the rows so far a value of its own. */
  private void spread(int rows) {
    uniform = false;
    if (kind == ColumnType.Kind.TEXT) {
      texts = new byte[capacity][];
    } else if (kind == ColumnType.Kind.DECIMAL) {
      decimals = new BigDecimal[capacity];
    } else {
      present = new boolean[capacity];
      numbers = new long[capacity];
    }
    for (int row = 0; first != null && row < rows; row++) {
      store(row, first);
    }
  }

  private int store(int row, Object value) {
    if (kind == ColumnType.Kind.TEXT) {
      byte[] text = utf8(value);
      texts[row] = text;
      return text.length;
    }
    if (kind == ColumnType.Kind.DECIMAL) {
      decimals[row] = (BigDecimal) value;
    } else {
      present[row] = true;
      numbers[row] = number(value);
    }
    return Long.BYTES;
  }

  private static byte[] utf8(Object text) {
    return text instanceof String string ? string.getBytes(UTF_8) : (byte[]) text;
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
      } else if (!present[row]) {
        vector.setNull(row);
      } else if (kind == ColumnType.Kind.BOOLEAN) {
        vector.setBoolean(row, numbers[row] == 1);
      } else if (kind == ColumnType.Kind.DOUBLE) {
        vector.setDouble(row, Double.longBitsToDouble(numbers[row]));
      } else {
        vector.setLong(row, numbers[row]);
      }
    }
  }
}
