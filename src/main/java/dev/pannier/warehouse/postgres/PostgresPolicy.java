package dev.pannier.warehouse.postgres;

import static java.util.Objects.requireNonNullElse;

import dev.pannier.error.Failure;
import dev.pannier.io.Threads;
import dev.pannier.io.Times;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.StatementPolicy;
import dev.pannier.warehouse.WarehouseFailure;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What PostgreSQL needs around DDL. A new table gets a replica identity. And since every new reader
 * queues behind a statement that waits for an exclusive lock, such a statement waits only briefly;
 * its transaction then lets go of all that it holds, and starts again.
 */
final class PostgresPolicy implements StatementPolicy {
  private static final Logger LOG = LoggerFactory.getLogger(PostgresPolicy.class);

  /** A migration's statement may begin with comments. */
  private static final String START = "(?i)(?:\\s++|--[^\\n]*+)*+";

  private static final Pattern EXCLUSIVE =
      Pattern.compile(
          START
              + "(alter|truncate|drop|refresh|create or replace)\\b(?! table (if exists"
              + " )?\"pg_temp\"\\.)");
  private static final Pattern NEW_TABLE =
      Pattern.compile(START + "create table (?:if not exists )?((?:\"[^\"]*\"|[\\w.])+)");

  /** Longer than the default `deadlock_timeout`, after which autovacuum gives way to us. */
  private static final String BRIEF_WAIT = "set local lock_timeout = '1300ms'";

  /** A lock's time-out, and a deadlock. */
  private static final Set<String> LOCK_REFUSED = Set.of("55P03", "40P01");

  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(5);
  private static final Duration BLOCKER_CHECK = Duration.ofMillis(400);

  private final Backend backend;
  private final Timeouts timeouts;
  private boolean inTransaction;
  private boolean exclusive;
  private boolean onNewTable;

  PostgresPolicy(Backend backend, Timeouts timeouts) {
    this.backend = backend;
    this.timeouts = timeouts;
  }

  @Override
  public long execute(Session session, String sql, LongSupplier statement) {
    if (!exclusive && !onNewTable && EXCLUSIVE.matcher(sql).lookingAt()) {
      if (!inTransaction) {
        session.transaction(() -> execute(session, sql, statement));
        return 0;
      }
      session.execute(BRIEF_WAIT);
      exclusive = true;
    }
    long affected = statement.getAsLong();
    Matcher created = NEW_TABLE.matcher(sql);
    if (created.lookingAt()) {
      onNewTable = true;
      try {
        ReplicaIdentity.ofNewTable(session, created.group(1)).forEach(session::execute);
      } finally {
        onNewTable = false;
      }
    }
    return affected;
  }

  @Override
  public void transaction(Runnable attempt) {
    if (completes(attempt, true)) {
      return;
    }
    LOG.info("waiting for other sessions to finish with a table that has to change");
    long start = System.nanoTime();
    for (long seconds = 1; Times.millisSince(start) < timeouts.readers().toMillis(); seconds++) {
      pause(Times.min(Duration.ofSeconds(seconds), LONGEST_PAUSE));
      if (completes(attempt, true)) {
        return;
      }
    }
    // Who blocks a statement shows only while it waits.
    pause(BLOCKER_CHECK);
    try (RepeatingTask watch =
        new RepeatingTask("warehouse-blockers", BLOCKER_CHECK, backend::isWorking)) {
      completes(attempt, false);
    }
  }

  private boolean completes(Runnable attempt, boolean mayGiveWay) {
    inTransaction = true;
    try {
      attempt.run();
      return true;
    } catch (RuntimeException e) {
      if (!isLockRefused(e)) {
        throw e;
      }
      if (exclusive && mayGiveWay) {
        return false;
      }
      throw new WarehouseFailure(
          "%s. It was blocked by %s. Run again once that transaction has ended, or end it with pg_terminate_backend."
              .formatted(
                  Failure.describe(e),
                  requireNonNullElse(backend.takeBlockers(), "another session (see pg_locks)")),
          e);
    } finally {
      inTransaction = false;
      exclusive = false;
    }
  }

  private static boolean isLockRefused(Throwable thrown) {
    for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
      if (cause instanceof SQLException refusal) {
        return LOCK_REFUSED.contains(String.valueOf(refusal.getSQLState()));
      }
    }
    return false;
  }

  private static void pause(Duration time) {
    Threads.sleep(time, e -> new WarehouseFailure("stopped while waiting for the warehouse", e));
  }
}
