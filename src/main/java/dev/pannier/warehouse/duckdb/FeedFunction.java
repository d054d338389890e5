package dev.pannier.warehouse.duckdb;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.pannier.shape.ColumnType;
import dev.pannier.warehouse.Column;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBDataChunkWriter;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBLogicalType;
import org.duckdb.DuckDBTableFunction;
import org.duckdb.DuckDBTableFunctionBindInfo;
import org.duckdb.DuckDBTableFunctionCallInfo;
import org.duckdb.DuckDBTableFunctionInitInfo;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/** The table function through which DuckDB reads a {@link Feed}'s batches. */
final class FeedFunction implements DuckDBTableFunction<Feed, Feed, Object> {
  private static final String NAME = "pannier_feed";
  private static final Map<Long, Feed> OPEN = new ConcurrentHashMap<>();
  private static final AtomicLong LAST_ID = new AtomicLong();

  /** Makes the function known to every connection of this one's database. */
  static void register(Connection connection) throws SQLException {
    DuckDBFunctions.tableFunction()
        .withName(NAME)
        .withParameter(Long.class)
        .withFunction(new FeedFunction())
        .register(connection);
  }

  /** Gives the work a FROM clause that reads the feed. */
  static void with(Feed feed, Consumer<String> work) {
    long id = LAST_ID.incrementAndGet();
    OPEN.put(id, feed);
    try {
      work.accept(NAME + "(" + id + ")");
    } finally {
      OPEN.remove(id);
    }
  }

  @Override
  public Feed bind(DuckDBTableFunctionBindInfo info) throws SQLException {
    Feed feed = requireNonNull(OPEN.get(info.getParameter(0).getLong()));
    for (Column column : feed.columns()) {
      try (DuckDBLogicalType type = logical(column.type())) {
        info.addResultColumn(column.name(), type);
      }
    }
    return feed;
  }

  private static DuckDBLogicalType logical(ColumnType type) throws SQLException {
    return switch (type.kind()) {
      case BIGINT -> DuckDBLogicalType.of(DuckDBColumnType.BIGINT);
      case DECIMAL -> DuckDBLogicalType.decimal(type.precision(), type.scale());
      case DOUBLE -> DuckDBLogicalType.of(DuckDBColumnType.DOUBLE);
      case BOOLEAN -> DuckDBLogicalType.of(DuckDBColumnType.BOOLEAN);
      case DATE -> DuckDBLogicalType.of(DuckDBColumnType.DATE);
      case TIMESTAMP -> DuckDBLogicalType.of(DuckDBColumnType.TIMESTAMP_WITH_TIME_ZONE);
      default -> DuckDBLogicalType.of(DuckDBColumnType.VARCHAR);
    };
  }

  @Override
  public Feed init(DuckDBTableFunctionInitInfo info) {
    return info.getBindData();
  }

  @Override
  public long apply(DuckDBTableFunctionCallInfo info, DuckDBDataChunkWriter chunk)
      throws InterruptedException {
    Feed feed = info.getInitData();
    Feed.Batch batch = feed.take();
    for (int column = 0; column < batch.columns().length; column++) {
      DuckDBWritableVector vector = chunk.vector(column);
      if (vector.getType() == DuckDBColumnType.VARCHAR) {
        fillText(vector, batch.columns()[column], batch.rows());
      } else {
        fill(vector, batch.columns()[column], batch.rows());
      }
    }
    return batch.rows();
  }

  private static void fillText(DuckDBWritableVector vector, @Nullable Object[] values, int rows) {
    byte[][] texts = new byte[rows][];
    for (int row = 0; row < rows; row++) {
      if (row > 0 && values[row] == values[row - 1]) {
        texts[row] = texts[row - 1];
      } else if (values[row] != null) {
        texts[row] =
            values[row] instanceof String text ? text.getBytes(UTF_8) : (byte[]) values[row];
      }
    }
    vector.setStringUtf8Batch(0, texts);
  }

  private static void fill(DuckDBWritableVector vector, @Nullable Object[] values, int rows) {
    for (int row = 0; row < rows; row++) {
      Object value = values[row];
      if (value == null) {
        vector.setNull(row);
      } else if (value instanceof Long number) {
        vector.setLong(row, number);
      } else if (value instanceof Instant time) {
        vector.setOffsetDateTime(
            row,
            OffsetDateTime.of(
                LocalDateTime.ofEpochSecond(
                    time.getEpochSecond(), time.getNano() / 1000 * 1000, ZoneOffset.UTC),
                ZoneOffset.UTC));
      } else if (value instanceof Boolean flag) {
        vector.setBoolean(row, flag);
      } else if (value instanceof BigDecimal number) {
        vector.setBigDecimal(row, number);
      } else if (value instanceof LocalDate day) {
        vector.setDate(row, day);
      } else {
        vector.setDouble(row, (Double) value);
      }
    }
  }
}
