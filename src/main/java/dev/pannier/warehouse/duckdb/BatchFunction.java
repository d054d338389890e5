package dev.pannier.warehouse.duckdb;

import static java.util.Objects.requireNonNull;

import dev.pannier.warehouse.Column;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.duckdb.DuckDBDataChunkWriter;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBLogicalType;
import org.duckdb.DuckDBTableFunction;
import org.duckdb.DuckDBTableFunctionBindInfo;
import org.duckdb.DuckDBTableFunctionCallInfo;
import org.duckdb.DuckDBTableFunctionInitInfo;

/** The table function through which DuckDB reads a {@link BatchInsert}'s batches. */
final class BatchFunction implements DuckDBTableFunction<BatchInsert, BatchInsert, AtomicLong> {
  private static final String NAME = "pannier_batches";
  private static final Map<Long, BatchInsert> OPEN = new ConcurrentHashMap<>();
  private static final AtomicLong LAST_ID = new AtomicLong();

  /** Makes the function known to every connection of this one's database. */
  static void register(Connection connection) throws SQLException {
    DuckDBFunctions.tableFunction()
        .withName(NAME)
        .withParameter(Long.class)
        .withFunction(new BatchFunction())
        .register(connection);
  }

  /** Gives the work a FROM clause that reads the insert's batches. */
  static void with(BatchInsert insert, Consumer<String> work) {
    long id = LAST_ID.incrementAndGet();
    OPEN.put(id, insert);
    try {
      work.accept(NAME + "(" + id + ")");
    } finally {
      OPEN.remove(id);
    }
  }

  @Override
  public BatchInsert bind(DuckDBTableFunctionBindInfo info) throws SQLException {
    BatchInsert insert = requireNonNull(OPEN.get(info.getParameter(0).getLong()));
    for (Column column : insert.fedColumns()) {
      try (DuckDBLogicalType type = BatchColumn.carrier(column.type())) {
        info.addResultColumn(column.name(), type);
      }
    }
    return insert;
  }

  @Override
  public BatchInsert init(DuckDBTableFunctionInitInfo info) {
    // Even where one thread would do: while another runs the only task, the statement's own spins.
    info.setMaxThreads(2);
    return info.getBindData();
  }

  /** Counts the rows that a thread has taken. */
  @Override
  public AtomicLong localInit(DuckDBTableFunctionInitInfo info) {
    info.<BatchInsert>getBindData().addTaker();
    return new AtomicLong();
  }

  @Override
  public long apply(DuckDBTableFunctionCallInfo info, DuckDBDataChunkWriter chunk)
      throws InterruptedException {
    BatchInsert insert = info.getInitData();
    AtomicLong taken = info.getLocalInitData();
    BatchInsert.Batch batch = insert.take(taken.get());
    taken.addAndGet(batch.rows());
    for (int column = 0; column < batch.columns().size(); column++) {
      batch.columns().get(column).writeTo(chunk.vector(column), batch.rows());
    }
    return batch.rows();
  }
}
