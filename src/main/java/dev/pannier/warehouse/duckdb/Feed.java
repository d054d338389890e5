package dev.pannier.warehouse.duckdb;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.pannier.common.Failure;
import dev.pannier.config.TableName;
import dev.pannier.warehouse.BulkWriter;
import dev.pannier.warehouse.Column;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import dev.pannier.warehouse.WarehouseFailure;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Bulk writes as one INSERT that reads from {@link FeedFunction}. The appender would plan and run a
 * statement for every 2,048 rows, which takes twice as long. Past the first batch the INSERT runs
 * on a thread of its own, so DuckDB stores rows while the caller makes the next.
 */
final class Feed implements BulkWriter {
  /** DuckDB's vector size. */
  private static final int BATCH_ROWS = 2048;

  private static final int BATCH_BYTES = 2 << 20;
  private static final int BATCHES_AHEAD = 8;

  /** No rows means the end. */
  record Batch(List<FeedColumn> columns, int rows) {}

  private static final Batch END = new Batch(List.of(), 0);

  private final Session session;
  private final TableName table;
  private final List<Column> columns;
  private final BlockingQueue<Batch> ready = new LinkedBlockingQueue<>();
  private final Semaphore room = new Semaphore(BATCHES_AHEAD);
  private List<FeedColumn> values;
  private int rows;
  private long bytes;
  private @Nullable CompletableFuture<Void> insert;

  Feed(Session session, TableName table, List<Column> columns) {
    this.session = session;
    this.table = table;
    this.columns = columns;
    this.values = emptyBatch();
  }

  private List<FeedColumn> emptyBatch() {
    return columns.stream().map(column -> new FeedColumn(column.type(), BATCH_ROWS)).toList();
  }

  List<Column> columns() {
    return columns;
  }

  @Override
  public void row(@Nullable Object... row) {
    for (int column = 0; column < row.length; column++) {
      Object value = row[column];
      if (value != null) {
        bytes += values.get(column).set(rows, value);
      }
    }
    if (++rows == BATCH_ROWS || bytes > BATCH_BYTES) {
      if (insert == null) {
        insert =
            CompletableFuture.runAsync(
                this::insertInParallel, work -> new Thread(work, "bulk-insert").start());
      }
      send(new Batch(values, rows));
      if (bytes > 2L * BATCH_BYTES) {
        awaitRoom();
      }
      values = emptyBatch();
      rows = 0;
      bytes = 0;
    }
  }

  /** Both cores can compress only if the batches may be stored in any order. */
  private void insertInParallel() {
    session.execute("set session preserve_insertion_order = false");
    insert();
    session.execute("set session preserve_insertion_order = true");
  }

  private void insert() {
    FeedFunction.with(
        this,
        source ->
            session.execute(
                "insert into "
                    + Sql.quote(table)
                    + columns.stream()
                        .map(FeedColumn::selected)
                        .collect(joining(", ", " select ", " from "))
                    + source));
  }

  private void send(Batch batch) {
    reserve(1);
    ready.add(batch);
  }

  /** A batch with a very large record is taken before the next is made. */
  private void awaitRoom() {
    reserve(BATCHES_AHEAD);
    room.release(BATCHES_AHEAD);
  }

  private void reserve(int batches) {
    try {
      while (!room.tryAcquire(batches, 50, TimeUnit.MILLISECONDS)) {
        if (requireNonNull(insert).isDone()) {
          awaitInsert();
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new WarehouseFailure("stopped while writing to " + table, e);
    }
  }

  /** Called by DuckDB. */
  Batch take() throws InterruptedException {
    Batch batch = ready.take();
    room.release();
    if (batch.rows() == 0) {
      // Each of DuckDB's threads has to see the end.
      ready.add(END);
    }
    return batch;
  }

  @Override
  public void finish() {
    if (rows == 0 && insert == null) {
      return;
    }
    if (rows > 0) {
      send(new Batch(values, rows));
      values = List.of();
      rows = 0;
    }
    send(END);
    if (insert == null) {
      insert();
    } else {
      awaitInsert();
    }
  }

  private void awaitInsert() {
    try {
      requireNonNull(insert).join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof Failure failure ? failure : e;
    } finally {
      insert = null;
    }
  }

  /**
   * Without {@link #finish}, the caller is on its way to a rollback and has a failure of its own.
   */
  @Override
  public void close() {
    if (insert != null) {
      ready.clear();
      ready.add(END);
      insert.exceptionally(unneeded -> null).join();
    }
  }
}
