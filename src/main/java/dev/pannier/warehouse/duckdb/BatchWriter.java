package dev.pannier.warehouse.duckdb;

import dev.pannier.record.TableName;
import dev.pannier.warehouse.BulkWriter;
import dev.pannier.warehouse.Column;
import dev.pannier.warehouse.Session;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Bulk writes, gathered into batches for a {@link BatchInsert}. The appender would plan and run a
 * statement for every 2,048 rows, which takes twice as long.
 */
final class BatchWriter implements BulkWriter {
  /** DuckDB's vector size. */
  private static final int BATCH_ROWS = 2048;

  private static final int BATCH_BYTES = 2 << 20;

  private final List<Column> columns;
  private final BatchInsert insert;
  private BatchColumn[] values;
  private int rows;
  private long bytes;
  private boolean started;

  BatchWriter(Session session, TableName table, List<Column> columns) {
    this.columns = columns;
    this.insert = new BatchInsert(session, table, columns);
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
    if (!started) {
      insert.start();
      started = true;
    }
    insert.add(values, rows);
    if (bytes > 2L * BATCH_BYTES) {
      insert.awaitTaken();
    }
    values = emptyBatch();
    rows = 0;
    bytes = 0;
  }

  @Override
  public void finish() {
    if (rows > 0) {
      insert.add(values, rows);
    }
    if (started || rows > 0) {
      insert.finish();
    }
  }

  @Override
  public void close() {
    insert.abandon();
  }
}
