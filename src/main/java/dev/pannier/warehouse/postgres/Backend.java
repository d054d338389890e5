package dev.pannier.warehouse.postgres;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** The server's process for one connection, as a second connection sees it. */
final class Backend {
  /** Opens a connection that gives up by itself when the server is silent. */
  interface Probe {
    Connection connect() throws SQLException;
  }

  /** A process ID can be used again, but only by a process that starts later. */
  record Identity(long pid, Instant runningAt) {}

  private static final String OURS =
      " from pg_stat_activity a where a.pid = ? and coalesce(a.backend_start <= ?, true)";

  /** The blockers' statements are left out, as they may hold values. */
  private static final String STATE =
      """
      select a.wait_event_type is distinct from 'Client', (
        select string_agg(concat('process ', pid, ' (', concat_ws(', ', 'user ' || b.usename, 'application ' || nullif(b.application_name, ''),
          'in a transaction since ' || date_trunc('second', b.xact_start)), ')'), ' and ')
        from (select distinct unnest(pg_blocking_pids(a.pid)) as pid) blocking left join pg_stat_activity b using (pid))
      """
          + OURS;

  private final Probe probe;
  private volatile @Nullable Identity identity;
  private volatile @Nullable String blockers;

  Backend(Probe probe) {
    this.probe = probe;
  }

  void identify(Identity found) {
    identity = found;
  }

  /** Who held a lock that it waited for, when it was last seen waiting. Asking forgets them. */
  @Nullable String takeBlockers() {
    String seen = blockers;
    blockers = null;
    return seen;
  }

  /** False if it is gone, cannot be reached, or is itself waiting for the client. */
  boolean isWorking() {
    Identity known = identity;
    if (known == null) {
      return false;
    }
    try (Connection connection = probe.connect();
        PreparedStatement statement = prepare(connection, STATE, known);
        ResultSet state = statement.executeQuery()) {
      if (!state.next()) {
        return false;
      }
      if (state.getString(2) != null) {
        blockers = state.getString(2);
      }
      return state.getBoolean(1);
    } catch (SQLException e) {
      // A server that refuses, as for too many connections, has at least answered.
      return e.getSQLState() != null && !e.getSQLState().startsWith("08");
    }
  }

  /** Frees its locks, since it will not hear that its connection was closed. */
  void terminate() {
    Identity known = identity;
    if (known == null) {
      return;
    }
    String sql = "select pg_terminate_backend(a.pid)" + OURS + " and a.backend_start is not null";
    try (Connection connection = probe.connect();
        PreparedStatement statement = prepare(connection, sql, known)) {
      statement.execute();
    } catch (SQLException unreachable) {
      // Its own keepalive ends it instead.
    }
  }

  private static PreparedStatement prepare(Connection connection, String sql, Identity identity)
      throws SQLException {
    PreparedStatement statement = connection.prepareStatement(sql);
    statement.setLong(1, identity.pid);
    statement.setObject(2, identity.runningAt.atOffset(ZoneOffset.UTC));
    return statement;
  }
}
