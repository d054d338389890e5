package dev.pannier.warehouse.duckdb;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.pannier.error.Failure;
import dev.pannier.record.TableName;
import dev.pannier.warehouse.Column;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import dev.pannier.warehouse.WarehouseFailure;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One INSERT that reads batches through {@link BatchFunction}. */
final class BatchInsert {
  private static final int BATCHES_AHEAD = 8;

  /** DuckDB's default size of a row group. */
  private static final long ROW_GROUP = 122_880;

  /** No rows means the end. */
  record Batch(List<BatchColumn> columns, int rows) {}

  private static final Batch END = new Batch(List.of(), 0);

  private final Session session;
  private final TableName table;
  private final List<Column> columns;
  private final Map<Integer, BatchColumn> constants;
  private final BlockingQueue<Batch> ready = new LinkedBlockingQueue<>();
  private final Semaphore room = new Semaphore(BATCHES_AHEAD);
  private final long firstShare;
  private final AtomicBoolean anyShareTaken = new AtomicBoolean();
  private final AtomicInteger takers = new AtomicInteger();
  private @Nullable CompletableFuture<Void> running;

  /**
   * @param constants by position, the columns that are written in the statement and not fed
   * @param expectedRows not positive if it is not known
   */
  BatchInsert(
      Session session,
      TableName table,
      List<Column> columns,
      Map<Integer, BatchColumn> constants,
      long expectedRows) {
    this.firstShare = expectedRows / (2 * ROW_GROUP) * ROW_GROUP;
    this.session = session;
    this.table = table;
    this.columns = columns;
    this.constants = constants;
  }

  Map<Integer, BatchColumn> constants() {
    return constants;
  }

  List<Column> fedColumns() {
    return fed(columns);
  }

  private <T> List<T> fed(List<T> byColumn) {
    List<T> fed = new ArrayList<>();
    for (int column = 0; column < byColumn.size(); column++) {
      if (!constants.containsKey(column)) {
        fed.add(byColumn.get(column));
      }
    }
    return fed;
  }

  /**
   * Runs the statement on a thread of its own, so that DuckDB stores rows while the caller makes
   * the next. Without this it runs in {@link #finish}, which will do for a single batch.
   */
  void start() {
    running =
        CompletableFuture.runAsync(
            this::runInParallel, work -> new Thread(work, "bulk-insert").start());
  }

  /** Both cores can compress only if the batches may be stored in any order. */
  private void runInParallel() {
    session.execute("set session preserve_insertion_order = false");
    run();
    session.execute("set session preserve_insertion_order = true");
  }

  private void run() {
    String selected =
        IntStream.range(0, columns.size())
            .mapToObj(
                position -> {
                  Column column = columns.get(position);
                  BatchColumn constant = constants.get(position);
                  return BatchColumn.selected(
                      column.type(),
                      constant == null ? Sql.quote(column.name()) : constant.literal());
                })
            .collect(joining(", "));
    BatchFunction.with(
        this,
        source ->
            session.execute(
                "insert into " + Sql.quote(table) + " select " + selected + " from " + source));
  }

  void add(BatchColumn[] values, int rows) {
    reserve(1);
    ready.add(new Batch(fed(Arrays.asList(values)), rows));
  }

  /** Waits until DuckDB has taken every batch, so that only one very large record is under way. */
  void awaitTaken() {
    reserve(BATCHES_AHEAD);
    room.release(BATCHES_AHEAD);
  }

  private void reserve(int batches) {
    try {
      while (!room.tryAcquire(batches, 50, TimeUnit.MILLISECONDS)) {
        if (requireNonNull(running).isDone()) {
          await(running);
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new WarehouseFailure("stopped while writing to " + table, e);
    }
  }

  /** Called by each of DuckDB's threads before it takes batches. */
  void addTaker() {
    takers.incrementAndGet();
  }

  /**
   * Called by DuckDB's threads. Each would leave a part-filled row group, which a later checkpoint
   * merges by rewriting its neighbours. So the first to have about half of the rows, in whole
   * groups, leaves the rest to the other.
   *
   * @param taken how many rows this thread has so far
   */
  Batch take(long taken) throws InterruptedException {
    if (taken > 0 && taken == firstShare && takers.get() > 1 && !anyShareTaken.getAndSet(true)) {
      return END;
    }
    Batch batch = ready.take();
    if (batch.rows() == 0) {
      // Each of DuckDB's threads has to see the end.
      ready.add(END);
    } else {
      room.release();
    }
    return batch;
  }

  void finish() {
    ready.add(END);
    if (running == null) {
      run();
    } else {
      await(running);
    }
  }

  private static void await(CompletableFuture<Void> statement) {
    try {
      statement.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof Failure failure ? failure : e;
    }
  }

  /**
   * Ends the statement if it still runs. The caller then has a failure of its own, and rolls back.
   */
  void abandon() {
    if (running != null) {
      ready.clear();
      ready.add(END);
      running.exceptionally(unneeded -> null).join();
    }
  }
}
