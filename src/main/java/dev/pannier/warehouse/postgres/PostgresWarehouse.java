package dev.pannier.warehouse.postgres;

import static java.util.Objects.requireNonNull;

import com.dynatrace.hash4j.hashing.Hashing;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.StateSchema;
import dev.pannier.warehouse.Warehouse;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A PostgreSQL database. Each session begins with a connection that is new, or has been reset and
 * seen to work.
 */
public final class PostgresWarehouse implements Warehouse {
  private final StateSchema schema;
  private final Timeouts timeouts;
  private final Connector connector;
  private final boolean destination;
  private volatile boolean migrated;

  public PostgresWarehouse(
      String url, @Nullable String user, @Nullable String password, StateSchema schema) {
    this(url, user, password, schema, Timeouts.DEFAULT);
  }

  /**
   * A database that is only written to.
   *
   * @param readers how long a change of a table goes on trying, while readers keep the table
   */
  public static PostgresWarehouse ofDestination(
      String url, @Nullable String user, @Nullable String password, Duration readers) {
    return new PostgresWarehouse(
        url,
        user,
        password,
        StateSchema.NONE,
        new Timeouts(Timeouts.DEFAULT.check(), readers),
        /* destination= */ true);
  }

  PostgresWarehouse(
      String url,
      @Nullable String user,
      @Nullable String password,
      StateSchema schema,
      Timeouts timeouts) {
    this(url, user, password, schema, timeouts, /* destination= */ false);
  }

  private PostgresWarehouse(
      String url,
      @Nullable String user,
      @Nullable String password,
      StateSchema schema,
      Timeouts timeouts,
      boolean destination) {
    this.destination = destination;
    this.schema = schema;
    this.timeouts = timeouts;
    this.connector = new Connector(url, user, password, timeouts);
  }

  @Override
  public Session open() {
    if (!migrated) {
      try (Session session = connect()) {
        if (schema.isOutdated(session)) {
          try (Lock lock = lock(".format", () -> {})) {
            schema.migrate(session);
          }
        }
      }
      migrated = true;
    }
    return connect();
  }

  /** A destination's session holds a lock of its own, which has to end with it. */
  private Session connect() {
    return destination ? connector.connectAlone() : connector.connect();
  }

  @Override
  public Lock lock(String name, Runnable onWait) {
    return requireNonNull(take(name, onWait));
  }

  @Override
  public @Nullable Lock tryLock(String name) {
    return take(name, null);
  }

  /** An advisory lock belongs to its connection, so each has one of its own. */
  private @Nullable Lock take(String name, @Nullable Runnable onWait) {
    long key = Hashing.murmur3_128().hashCharsToLong("pannier:" + name);
    Session session = connector.connectAlone();
    try {
      if (!session
          .first("select pg_try_advisory_lock(" + key + ")", row -> row.flag(1))
          .orElseThrow()) {
        if (onWait == null) {
          session.close();
          return null;
        }
        onWait.run();
        session.execute("set lock_timeout = 0; set statement_timeout = 0");
        session.execute("select pg_advisory_lock(" + key + ")");
      }
      // The lock lasts while this process shows that it is alive, also through a proxy, which
      // answers keepalives by itself.
      session.execute("set idle_session_timeout = " + timeouts.silence().toMillis());
      RepeatingTask heartbeat =
          new RepeatingTask("warehouse-lock", timeouts.check(), () -> session.execute("select 1"));
      return () -> {
        heartbeat.close();
        session.close();
      };
    } catch (RuntimeException e) {
      session.close();
      throw e;
    }
  }

  @Override
  public String describe() {
    return connector.describe();
  }

  @Override
  public void close() {
    connector.close();
  }
}
