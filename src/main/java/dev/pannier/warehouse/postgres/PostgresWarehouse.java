package dev.pannier.warehouse.postgres;

import static java.util.Objects.requireNonNull;

import com.dynatrace.hash4j.hashing.Hashing;
import dev.pannier.config.WarehouseConfig;
import dev.pannier.warehouse.Dialect;
import dev.pannier.warehouse.Migrations;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Warehouse;
import dev.pannier.warehouse.WarehouseFailure;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;

/**
 * A PostgreSQL database. Each session is a new connection, so that temporary tables and locks end
 * with it and a restarted server leaves no dead connection behind.
 */
public final class PostgresWarehouse implements Warehouse {
  private static final int OLDEST_VERSION = 15;

  private final WarehouseConfig config;
  private final Dialect dialect = new PostgresDialect();
  private volatile boolean migrated;

  public PostgresWarehouse(WarehouseConfig config) {
    this.config = config;
  }

  @Override
  public Session open() {
    if (!migrated) {
      try (Session session = connect()) {
        if (Migrations.areDue(session)) {
          try (Lock lock = lock(".format", () -> {})) {
            Migrations.apply(session);
          }
        }
      }
      migrated = true;
    }
    return connect();
  }

  private Session connect() {
    Properties properties = new Properties();
    properties.setProperty("ApplicationName", "pannier");
    properties.setProperty("tcpKeepAlive", "true");
    if (config.user() != null) {
      properties.setProperty("user", config.user());
    }
    if (config.password() != null) {
      properties.setProperty("password", config.password());
    }
    Session session;
    try {
      Connection connection =
          requireNonNull(new org.postgresql.Driver().connect(config.url(), properties));
      if (connection.getMetaData().getDatabaseMajorVersion() < OLDEST_VERSION) {
        connection.close();
        throw new WarehouseFailure(
            describe() + " is too old: Pannier needs PostgreSQL " + OLDEST_VERSION + " or later",
            null);
      }
      session = new Session(connection, dialect, () -> {});
    } catch (SQLException e) {
      throw new WarehouseFailure(
          "cannot connect to the warehouse, "
              + describe()
              + ": "
              + e.getMessage()
              + " See warehouse in config/pannier.yaml.",
          e);
    }
    // A statement that waits for a lock blocks every reader behind it, hence the time-out.
    // Compiling the plan of a statement that runs once costs more than it saves.
    session.execute(
        "set timezone = 'UTC'; set standard_conforming_strings = on; set lock_timeout = '30s'; set"
            + " jit = off; set work_mem = '64MB'; set temp_buffers = '128MB'; set"
            + " client_min_messages = warning");
    return session;
  }

  /** An advisory lock belongs to its connection, so each has one of its own. */
  @Override
  public Lock lock(String name, Runnable onWait) {
    long key = Hashing.murmur3_128().hashCharsToLong("pannier:" + name);
    Session session = connect();
    try {
      if (!session
          .first("select pg_try_advisory_lock(" + key + ")", row -> row.flag(1))
          .orElseThrow()) {
        onWait.run();
        session.execute("set lock_timeout = 0; set statement_timeout = 0");
        session.execute("select pg_advisory_lock(" + key + ")");
      }
      // A server that ends idle sessions must not take the lock away during a long extract.
      session.execute("set idle_session_timeout = 0");
      return session::close;
    } catch (RuntimeException e) {
      session.close();
      throw e;
    }
  }

  @Override
  public String describe() {
    return "PostgreSQL at "
        + config.url().replaceFirst("^jdbc:postgresql:(//)?", "").replaceFirst("\\?.*", "");
  }

  @Override
  public void close() {}
}
