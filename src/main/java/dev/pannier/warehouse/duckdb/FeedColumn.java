package dev.pannier.warehouse.duckdb;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pannier.common.Times;
import dev.pannier.shape.ColumnType;
import dev.pannier.warehouse.Column;
import dev.pannier.warehouse.Sql;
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
final class FeedColumn {
  private final ColumnType.Kind kind;
  private final boolean[] present;
  private final long[] numbers;
  private final byte[][] texts;
  private final BigDecimal[] decimals;
  private @Nullable String lastText;

  FeedColumn(ColumnType type, int capacity) {
    kind =
        type.kind() == ColumnType.Kind.JSON || type.kind() == ColumnType.Kind.NATIVE
            ? ColumnType.Kind.TEXT
            : type.kind();
    boolean text = kind == ColumnType.Kind.TEXT;
    boolean decimal = kind == ColumnType.Kind.DECIMAL;
    present = new boolean[text ? 0 : capacity];
    numbers = new long[text || decimal ? 0 : capacity];
    texts = new byte[text ? capacity : 0][];
    decimals = new BigDecimal[decimal ? capacity : 0];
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

  /** SQL for a column's value, from its carrier. */
  static String selected(Column column) {
    String name = Sql.quote(column.name());
    return switch (column.type().kind()) {
      case DATE -> "make_date(cast(" + name + " as integer))";
      case TIMESTAMP -> "make_timestamptz(" + name + ")";
      default -> name;
    };
  }

  /** Returns roughly how many bytes the value takes. */
  @SuppressWarnings("ReferenceEquality") // Only a shortcut, for the same text in row after row.
  int set(int row, Object value) {
    if (kind == ColumnType.Kind.TEXT) {
      if (value instanceof String text) {
        texts[row] =
            text == lastText && texts[row - 1] != null ? texts[row - 1] : text.getBytes(UTF_8);
        lastText = text;
      } else {
        texts[row] = (byte[]) value;
        lastText = null;
      }
      return texts[row].length;
    }
    present[row] = true;
    switch (kind) {
      case BIGINT -> numbers[row] = (Long) value;
      case TIMESTAMP -> numbers[row] = Times.micros((Instant) value);
      case DATE -> numbers[row] = ((LocalDate) value).toEpochDay();
      case BOOLEAN -> numbers[row] = (Boolean) value ? 1 : 0;
      case DOUBLE -> numbers[row] = Double.doubleToRawLongBits((Double) value);
      default -> decimals[row] = (BigDecimal) value;
    }
    return Long.BYTES;
  }

  void writeTo(DuckDBWritableVector vector, int rows) {
    if (kind == ColumnType.Kind.TEXT) {
      vector.setStringUtf8Batch(0, rows == texts.length ? texts : Arrays.copyOf(texts, rows));
      return;
    }
    for (int row = 0; row < rows; row++) {
      if (!present[row]) {
        vector.setNull(row);
      } else {
        switch (kind) {
          case DECIMAL -> vector.setBigDecimal(row, decimals[row]);
          case BOOLEAN -> vector.setBoolean(row, numbers[row] == 1);
          case DOUBLE -> vector.setDouble(row, Double.longBitsToDouble(numbers[row]));
          default -> vector.setLong(row, numbers[row]);
        }
      }
    }
  }
}
