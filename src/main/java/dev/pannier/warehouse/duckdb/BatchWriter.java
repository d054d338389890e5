package dev.pannier.warehouse.duckdb;

import dev.pannier.record.TableName;
import dev.pannier.warehouse.BulkWriter;
import dev.pannier.warehouse.Column;
import dev.pannier.warehouse.Session;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Bulk writes, gathered into batches for a {@link BatchInsert}. The appender would plan and run a
 * statement for every 2,048 rows, which takes twice as long.
 *
 * <p>About half of the columns that Pannier writes hold one value throughout. Those of the first
 * batch are written in the statement, and not sent. When one of them changes, that statement ends
 * and another begins, which can happen once for each column.
 */
final class BatchWriter implements BulkWriter {
  /** DuckDB's vector size. */
  private static final int BATCH_ROWS = 2048;

  private static final int BATCH_BYTES = 2 << 20;

  private final Session session;
  private final TableName table;
  private final List<Column> columns;
  private BatchColumn[] values;
  private int rows;
  private long bytes;
  private long rowsToCome;
  private @Nullable BatchInsert insert;

  BatchWriter(Session session, TableName table, List<Column> columns, long expectedRows) {
    this.rowsToCome = expectedRows;
    this.session = session;
    this.table = table;
    this.columns = columns;
    this.values = emptyBatch();
  }

  private BatchColumn[] emptyBatch() {
    BatchColumn[] batch = new BatchColumn[columns.size()];
    for (int column = 0; column < batch.length; column++) {
      batch[column] = new BatchColumn(columns.get(column).type(), BATCH_ROWS);
    }
    return batch;
  }

  @Override
  public void row(@Nullable Object... row) {
    for (int column = 0; column < values.length; column++) {
      bytes += values[column].add(rows, row[column]);
    }
    if (++rows == BATCH_ROWS || bytes > BATCH_BYTES) {
      send();
    }
  }

  private void send() {
    BatchInsert taker = insertForBatch();
    taker.add(values, rows);
    if (bytes > 2L * BATCH_BYTES) {
      taker.awaitTaken();
    }
    values = emptyBatch();
    rowsToCome -= rows;
    rows = 0;
    bytes = 0;
  }

  private BatchInsert insertForBatch() {
    Map<Integer, BatchColumn> constants = new HashMap<>();
    if (insert != null) {
      constants.putAll(insert.constants());
      if (!constants
          .entrySet()
          .removeIf(constant -> !values[constant.getKey()].repeats(constant.getValue()))) {
        return insert;
      }
      insert.finish();
    } else if (rows == BATCH_ROWS) {
      // A shorter batch has texts too long for a statement. The first column is always fed, since
      // something has to count the rows.
      IntStream.range(1, values.length)
          .filter(column -> values[column].isConstant())
          .forEach(column -> constants.put(column, values[column]));
    }
    insert = new BatchInsert(session, table, columns, constants, rowsToCome);
    insert.start();
    return insert;
  }

  @Override
  public void finish() {
    if (rows > 0 && insert == null) {
      insert = new BatchInsert(session, table, columns, Map.of(), rows);
      insert.add(values, rows);
    } else if (rows > 0) {
      send();
    }
    if (insert != null) {
      insert.finish();
    }
  }

  @Override
  public void close() {
    if (insert != null) {
      insert.abandon();
    }
  }
}
