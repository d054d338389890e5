package dev.pannier.warehouse;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.pannier.io.Times;
import dev.pannier.record.RunReport;
import dev.pannier.record.TableName;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One connection to the warehouse, for one thread at a time. Outside {@link #transaction} each
 * statement commits by itself. A statement without parameters is sent as it is, so it may hold a
 * user's SQL.
 */
public final class Session implements AutoCloseable {
  private static final int FETCH_ROWS = 2000;
  private static final long FETCH_BYTES = 16 << 20;
  private static final Pattern QUOTED = Pattern.compile("'.*'|\".*\"|\\(.*\\)|(?<=value )\\S+");
  private static final Pattern DUPLICATE =
      Pattern.compile("(?<=[Dd]uplicate key )\".*\"|(?<=key )\"[^\"]*: .*\"");

  private final Connection connection;
  private final Dialect dialect;
  private final StatementPolicy policy;
  private final Release release;
  private boolean inTransaction;
  private volatile boolean closed;

  /** What becomes of the connection when its session ends. */
  public interface Release {
    void of(Connection connection) throws SQLException;
  }

  public Session(Connection connection, Dialect dialect, StatementPolicy policy, Release release) {
    this.policy = policy;
    this.connection = connection;
    this.dialect = dialect;
    this.release = release;
  }

  public Dialect dialect() {
    return dialect;
  }

  /** The JDBC connection, for bulk writers and for users' own queries. The session closes it. */
  public Connection connection() {
    requireOpen();
    return connection;
  }

  /** A thread may outlive its session, whose connection may be another's by then. */
  private void requireOpen() {
    if (closed) {
      throw new WarehouseFailure("the session with the warehouse has ended", null);
    }
  }

  /** Runs a statement, and returns the rows that it affected. */
  public long execute(String sql, @Nullable Object... parameters) {
    return policy.execute(this, sql, () -> update(sql, parameters));
  }

  private long update(String sql, @Nullable Object[] parameters) {
    try (Statement statement = send(sql, parameters, 0)) {
      return Math.max(0, statement.getUpdateCount());
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  /** Runs a statement that the run log shows. */
  public long step(RunReport report, String step, @Nullable String target, String sql) {
    long start = System.nanoTime();
    long affected = 0;
    try {
      affected = execute(sql);
      return affected;
    } finally {
      report.step(new RunReport.Step(step, target, affected, Times.millisSince(start), sql));
    }
  }

  public <T> List<T> list(
      String sql, Function<ResultRow, T> reader, @Nullable Object... parameters) {
    List<T> all = new ArrayList<>();
    each(sql, row -> all.add(reader.apply(row)), parameters);
    return all;
  }

  /** Reads a result that fits in memory. */
  public void each(String sql, Consumer<ResultRow> reader, @Nullable Object... parameters) {
    read(sql, parameters, 0, reader);
  }

  public <T> Optional<T> first(
      String sql, Function<ResultRow, T> reader, @Nullable Object... parameters) {
    return list(sql, reader, parameters).stream().findFirst();
  }

  /** The first value of the first row, or 0 if there is none. */
  public long number(String sql, @Nullable Object... parameters) {
    return first(sql, row -> row.number(1), parameters).orElse(0L);
  }

  /** Whether a query gives any row. */
  public boolean exists(String sql, @Nullable Object... parameters) {
    return first(sql + " limit 1", row -> true, parameters).isPresent();
  }

  /** Streams a result of any size. Meanwhile, use another session for anything else. */
  public void stream(String sql, Consumer<ResultRow> reader, @Nullable Object... parameters) {
    streamRowsOf(0, sql, reader, parameters);
  }

  /**
   * The same, for rows of up to this many bytes, of which fewer are fetched at a time if they are
   * large.
   */
  public void streamRowsOf(
      long bytes, String sql, Consumer<ResultRow> reader, @Nullable Object... parameters) {
    int rows = (int) Math.max(1, Math.min(FETCH_ROWS, FETCH_BYTES / Math.max(1, bytes)));
    if (dialect.streamsOnlyInTransaction() && !inTransaction) {
      transaction(() -> read(sql, parameters, rows, reader));
    } else {
      read(sql, parameters, rows, reader);
    }
  }

  private void read(
      String sql, @Nullable Object[] parameters, int fetchRows, Consumer<ResultRow> reader) {
    try (Statement statement = send(sql, parameters, fetchRows);
        ResultSet result = statement.getResultSet()) {
      ResultRow row = new ResultRow(this, result);
      while (result.next()) {
        reader.accept(row);
      }
    } catch (SQLException e) {
      throw failure(
          inTransaction
              ? e
              : MaskedErrors.reveal(e, connection, () -> send(sql, parameters, 0).close()));
    }
  }

  private Statement send(String sql, @Nullable Object[] parameters, int fetchRows)
      throws SQLException {
    requireOpen();
    Statement statement =
        parameters.length == 0 ? connection.createStatement() : connection.prepareStatement(sql);
    try {
      statement.setFetchSize(fetchRows);
      if (parameters.length == 0) {
        statement.setEscapeProcessing(false);
        statement.execute(sql);
      } else {
        PreparedStatement prepared = (PreparedStatement) statement;
        for (int index = 0; index < parameters.length; index++) {
          Object value = parameters[index];
          prepared.setObject(
              index + 1, value instanceof Instant time ? time.atOffset(ZoneOffset.UTC) : value);
        }
        prepared.execute();
      }
      return statement;
    } catch (SQLException e) {
      statement.close();
      throw e;
    }
  }

  /**
   * Commits all of the work or none. The work must not swallow a failed statement. If it alters,
   * truncates or drops what readers are using, it may be rolled back and run again.
   */
  public void transaction(Runnable work) {
    policy.transaction(() -> attempt(work));
  }

  /** The same, for work that has a result, which is that of the attempt that was committed. */
  public <T> T transactionResult(Supplier<T> work) {
    AtomicReference<T> result = new AtomicReference<>();
    transaction(() -> result.set(work.get()));
    return requireNonNull(result.get());
  }

  /** Makes queries that all see the warehouse as it was at one moment. */
  public <T> T snapshot(Supplier<T> queries) {
    return transactionResult(
        () -> {
          dialect.beginSnapshot().forEach(this::execute);
          return queries.get();
        });
  }

  private void attempt(Runnable work) {
    requireOpen();
    try {
      connection.setAutoCommit(false);
      inTransaction = true;
      work.run();
    } catch (SQLException e) {
      throw failure(e);
    } catch (RuntimeException | Error e) {
      rollBack(e);
      throw e;
    } finally {
      inTransaction = false;
    }
    try {
      connection.commit();
      connection.setAutoCommit(true);
    } catch (SQLException e) {
      throw new WarehouseFailure(
          "the warehouse did not confirm a commit (%s). It holds all of that work or none; run again to carry on."
              .formatted(failure(e).getMessage()),
          e);
    }
  }

  private void rollBack(Throwable reason) {
    try {
      connection.rollback();
      connection.setAutoCommit(true);
    } catch (SQLException e) {
      reason.addSuppressed(e);
    }
  }

  /** Makes an empty temporary table, in place of any earlier one of that name. */
  public TableName createTemporary(String name, List<Column> columns) {
    TableName table = dropTemporary(name);
    execute("create temporary table " + Sql.quote(name) + " (" + definitions(columns) + ")");
    return table;
  }

  /** The same, with the rows that are written to it, of which the planner is told. */
  public TableName createTemporary(String name, List<Column> columns, Consumer<BulkWriter> rows) {
    TableName table = createTemporary(name, columns);
    write(table, rows);
    analyze(table);
    return table;
  }

  /** Adds all of the rows that are written to a table. */
  public void write(TableName table, Consumer<BulkWriter> rows) {
    try (BulkWriter writer = bulk(table)) {
      rows.accept(writer);
      writer.finish();
    }
  }

  public TableName dropTemporary(String name) {
    TableName table = dialect.temporary(name);
    execute("drop table if exists " + Sql.quote(table));
    return table;
  }

  public String definitions(List<Column> columns) {
    return columns.stream()
        .map(column -> Sql.quote(column.name()) + " " + typeName(column))
        .collect(joining(", "));
  }

  private String typeName(Column column) {
    return column.name().equals("_key") ? dialect.keyType() : dialect.typeName(column.type());
  }

  public List<Column> columns(TableName table) {
    return dialect.columns(this, table);
  }

  /** The database's tables, each with its schema, but for the system's and those of extensions. */
  public List<TableName> tables() {
    return dialect.tables(this);
  }

  /** A name with the schema that it is in, or would be made in. */
  public TableName qualified(TableName name) {
    return name.schema() != null
        ? name
        : new TableName(
            first("select current_schema()", row -> row.text(1)).orElseThrow(), name.table());
  }

  public BulkWriter bulk(TableName table) {
    return bulk(table, 0);
  }

  /**
   * The same, for at most so many rows, which lets DuckDB pack them better; 0 if that is not known.
   */
  public BulkWriter bulk(TableName table, long expectedRows) {
    return dialect.bulk(this, table, expectedRows);
  }

  public void analyze(TableName table) {
    dialect.analyze(table).forEach(this::execute);
  }

  /** A refusal in words that are fit for logs: databases quote the values that they refuse. */
  public WarehouseFailure failure(SQLException refusal) {
    Dialect.Fault fault = dialect.fault(refusal);
    List<String> lines =
        WarehouseFailure.messageOf(refusal).lines().filter(line -> !line.isBlank()).toList();
    String first = lines.isEmpty() ? refusal.toString() : lines.get(0).replaceFirst("^ERROR: ", "");
    String message =
        switch (fault) {
          case VALUE -> QUOTED.matcher(first).replaceAll("…").replaceFirst("['\"].*", "…");
          case CONSTRAINT ->
              DUPLICATE.matcher(first).replaceAll("…").replaceFirst("(?<=duplicate key )\".*", "…");
          case OTHER -> first;
        };
    return new WarehouseFailure(
        "the warehouse says: " + message, refusal, fault == Dialect.Fault.VALUE);
  }

  @Override
  public void close() {
    if (closed) {
      return;
    }
    closed = true;
    try {
      release.of(connection);
    } catch (SQLException e) {
      throw failure(e);
    }
  }
}
