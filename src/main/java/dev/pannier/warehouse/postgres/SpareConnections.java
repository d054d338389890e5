package dev.pannier.warehouse.postgres;

import dev.pannier.io.Times;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.TransactionState;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a connection for a moment after its session. A run has some twenty sessions, most of one
 * query, and each login costs the server a process and the client several round trips.
 */
final class SpareConnections implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(SpareConnections.class);
  private static final Executor AFTER_A_PAUSE =
      CompletableFuture.delayedExecutor(2, TimeUnit.SECONDS, Runnable::run);

  /** So that a busy process, too, follows a failover or a revoked login. */
  private static final Duration OLDEST = Duration.ofSeconds(30);

  /** A connection, and what it was like when it was made. */
  record Login(Connection connection, Backend backend, String application, long startNanos) {}

  /** One stay of a login here, which is told from its later ones by identity. */
  private static final class Spare {
    private final Login login;

    Spare(Login login) {
      this.login = login;
    }
  }

  private final Deque<Spare> spares = new ConcurrentLinkedDeque<>();
  private volatile boolean closed;

  /** The one that was used last, with whatever its session left in it. */
  @Nullable Login take() {
    Spare spare = spares.pollFirst();
    return spare == null ? null : spare.login;
  }

  /**
   * Closes one that is not as it was handed out: after a commit that failed, or a source's reading.
   * So too that of an interrupted thread, which does not wait for others that are still using it.
   */
  void offer(Login login) throws SQLException {
    Connection connection = login.connection();
    if (Thread.currentThread().isInterrupted()
        || connection.isClosed()
        || !connection.getAutoCommit()
        || connection.isReadOnly()
        || connection.unwrap(BaseConnection.class).getTransactionState() != TransactionState.IDLE
        || Times.millisSince(login.startNanos()) > OLDEST.toMillis()) {
      connection.close();
      return;
    }
    Spare spare = new Spare(login);
    spares.addFirst(spare);
    if (closed) {
      drop(spare);
    } else {
      AFTER_A_PAUSE.execute(() -> drop(spare));
    }
  }

  void dropAll() {
    spares.forEach(this::drop);
  }

  private void drop(Spare spare) {
    if (spares.remove(spare)) {
      discard(spare.login);
    }
  }

  static void discard(Login login) {
    try {
      login.connection().close();
    } catch (SQLException e) {
      LOG.debug("a spare connection did not close in good order", e);
    }
  }

  @Override
  public void close() {
    closed = true;
    dropAll();
  }
}
