package dev.pannier.warehouse.duckdb;

import static java.util.Objects.requireNonNull;

import dev.pannier.io.LockFile;
import dev.pannier.io.PrivateFolder;
import dev.pannier.io.Times;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import dev.pannier.warehouse.StateSchema;
import dev.pannier.warehouse.StatementPolicy;
import dev.pannier.warehouse.Warehouse;
import dev.pannier.warehouse.WarehouseFailure;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A DuckDB file. Only one process can have it open, so it is held only while sessions work on it,
 * and given up sooner when another Pannier is waiting.
 */
public final class DuckDbWarehouse implements Warehouse {
  private static final Logger LOG = LoggerFactory.getLogger(DuckDbWarehouse.class);

  /** The file is attached under a name of ours: its own could be that of a schema, like pannier. */
  static final String CATALOG = "pannier_warehouse";

  /** Left to itself, DuckDB writes a file that only its own release and later ones can open. */
  private static final String STORAGE_VERSION = "v1.4.0";

  /**
   * Reopening costs a checkpoint and cold caches, so a short pause between sessions keeps the file.
   */
  private static final Duration LINGER = Duration.ofMillis(300);

  /** How long one process may keep the file from another that waits. */
  private static final Duration TURN = Duration.ofSeconds(1);

  /** Another Pannier is waited for without end, but a console left open would block for ever. */
  private static final Duration PATIENCE_WITH_OTHER_PROGRAMS = Duration.ofMinutes(2);

  private final Path file;
  private final StateSchema schema;
  private final Path locks;
  private final Duration patience;
  private final DuckDbDialect dialect = new DuckDbDialect();

  /** The open file, and this process's claim on it. */
  private record OpenFile(DuckDBConnection root, Lock claim, long sinceNanos) {}

  private @Nullable OpenFile openFile;

  /** For each open session, the thread that opened it. */
  private final List<Thread> sessions = new ArrayList<>();

  private long closedSessions;
  private volatile @Nullable String obstacle;

  public DuckDbWarehouse(Path file, StateSchema schema) {
    this(file, schema, PATIENCE_WITH_OTHER_PROGRAMS);
  }

  /**
   * @param patience with another program that has the file open
   */
  public DuckDbWarehouse(Path file, StateSchema schema, Duration patience) {
    this.patience = patience;
    this.schema = schema;
    this.file = file.toAbsolutePath().normalize();
    this.locks = Path.of(this.file + ".locks");
  }

  @Override
  public synchronized Session open() {
    try {
      giveWay();
      if (openFile == null) {
        openFile = acquire();
      }
      Thread opener = Thread.currentThread();
      Session session = session(openFile.root, () -> sessionClosed(opener));
      sessions.add(opener);
      return session;
    } catch (SQLException e) {
      if (sessions.isEmpty()) {
        release();
      }
      throw new WarehouseFailure("cannot open " + describe() + ": " + e.getMessage(), e);
    } finally {
      obstacle = null;
    }
  }

  /**
   * Hands the file to a process that waits. Runs that overlap would never leave it free, so a new
   * session holds back for the others to end; but not for long, as they may be waiting for it.
   */
  private synchronized void giveWay() {
    long start = System.nanoTime();
    while (openFile != null
        && !sessions.contains(Thread.currentThread())
        && Times.millisSince(openFile.sinceNanos) > TURN.toMillis()
        && Times.millisSince(start) < 2 * TURN.toMillis()
        && isTaken(".next")) {
      if (sessions.isEmpty()) {
        release();
        return;
      }
      try {
        wait(TURN.toMillis());
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        return;
      }
    }
  }

  private Session session(DuckDBConnection root, Runnable onClose) throws SQLException {
    Connection connection = root.duplicate();
    try (Statement statement = connection.createStatement()) {
      statement.execute("use " + CATALOG);
    }
    return new Session(
        connection,
        dialect,
        StatementPolicy.NONE,
        used -> {
          try {
            used.close();
          } finally {
            onClose.run();
          }
        });
  }

  private OpenFile acquire() throws SQLException {
    Lock claim;
    // Whoever holds `.next` is first in line, so a busy process cannot take the file straight back.
    try (Lock next = lock(".next", () -> {})) {
      claim =
          lock(
              ".open",
              () -> {
                obstacle = "another Pannier process is working in " + file + ".";
                LOG.info("waiting for another Pannier process to finish with {}", file);
              });
    }
    obstacle = null;
    DuckDBConnection root = null;
    try {
      // DriverManager would first load every other driver, and check the signature of one.
      root = (DuckDBConnection) new DuckDBDriver().connect("jdbc:duckdb:", settings());
      BatchFunction.register(root);
      attach(root);
      try (Session session = session(root, () -> {})) {
        session.execute("set global TimeZone = 'UTC'");
        if (schema.isOutdated(session)) {
          schema.migrate(session);
        }
      }
      return new OpenFile(root, claim, System.nanoTime());
    } catch (SQLException | RuntimeException e) {
      try (claim) {
        if (root != null) {
          root.close();
        }
      }
      throw e;
    }
  }

  private Properties settings() {
    Properties settings = new Properties();
    settings.setProperty("jdbc_stream_results", "true");
    settings.setProperty("memory_limit", dialect.memoryLimit());
    settings.setProperty("temp_directory", file + ".tmp");
    // Where it expects few rows it would compare each with every version, and it often expects
    // wrongly.
    settings.setProperty("asof_loop_join_threshold", "0");
    settings.setProperty("autoinstall_known_extensions", "false");
    return settings;
  }

  private void attach(Connection root) throws SQLException {
    long start = System.nanoTime();
    // A file keeps the version that it was made with, and an older one cannot be asked of it.
    String options =
        "type duckdb" + (Files.exists(file) ? "" : ", storage_version '" + STORAGE_VERSION + "'");
    for (boolean said = false; ; said = true) {
      try (Statement statement = root.createStatement()) {
        statement.execute(
            "attach " + Sql.literal(file.toString()) + " as " + CATALOG + " (" + options + ")");
        return;
      } catch (SQLException e) {
        String message = String.valueOf(e.getMessage());
        if (!message.contains("Could not set lock")
            && !message.contains("being used by another process")) {
          throw e;
        }
        if (Times.millisSince(start) > patience.toMillis()) {
          throw new WarehouseFailure(
              "another program keeps " + file + " open. Close it there, and run again. " + message,
              e);
        }
        if (!said) {
          obstacle = "another program keeps " + file + " open. Close it there.";
          LOG.info("waiting for another program to close {}", file);
        }
        try {
          LockFile.pause();
        } catch (IOException stopped) {
          throw lockFailure(stopped);
        }
      }
    }
  }

  private synchronized void sessionClosed(Thread opener) {
    sessions.remove(opener);
    notifyAll();
    long closed = ++closedSessions;
    if (sessions.isEmpty()) {
      CompletableFuture.delayedExecutor(LINGER.toMillis(), TimeUnit.MILLISECONDS)
          .execute(() -> releaseIfIdleSince(closed));
    }
  }

  private synchronized void releaseIfIdleSince(long closed) {
    if (sessions.isEmpty() && closedSessions == closed) {
      release();
    }
  }

  private void release() {
    if (openFile != null) {
      try (Lock claim = openFile.claim) {
        openFile.root.close();
      } catch (SQLException e) {
        LOG.warn(
            "closing {} failed; what was committed is in its write-ahead log: {}",
            file,
            e.getMessage());
      } finally {
        openFile = null;
      }
    }
  }

  @Override
  public Lock lock(String name, Runnable onWait) {
    try {
      return LockFile.lock(lockFile(name), onWait)::close;
    } catch (IOException e) {
      throw lockFailure(e);
    }
  }

  @Override
  public @Nullable Lock tryLock(String name) {
    try {
      LockFile lock = LockFile.tryLock(lockFile(name));
      return lock == null ? null : lock::close;
    } catch (IOException e) {
      throw lockFailure(e);
    }
  }

  private boolean isTaken(String name) {
    try (Lock lock = tryLock(name)) {
      return lock == null;
    }
  }

  @Override
  public Optional<String> obstacle() {
    return Optional.ofNullable(obstacle);
  }

  private Path lockFile(String name) throws IOException {
    PrivateFolder.create(requireNonNull(locks.getParent()));
    return locks.resolve(name + ".lock");
  }

  private WarehouseFailure lockFailure(IOException cause) {
    return new WarehouseFailure(
        cause instanceof InterruptedIOException
            ? "stopped while waiting for the warehouse"
            : "cannot write beside the warehouse, in %s: %s. Make that folder writable."
                .formatted(locks, cause),
        cause);
  }

  @Override
  public String describe() {
    return "the DuckDB file " + file;
  }

  @Override
  public synchronized void close() {

    release();
  }
}
