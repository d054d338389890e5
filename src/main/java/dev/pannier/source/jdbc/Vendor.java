package dev.pannier.source.jdbc;

import dev.pannier.warehouse.Sql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The databases that need something of their own for values to arrive exactly. */
enum Vendor {
  POSTGRESQL,
  DUCKDB,
  MARIADB,
  SQL_SERVER,
  /** Keeps times as text or numbers, whatever a column is declared as. */
  SQLITE,
  OTHER;

  private static final int SQL_SERVER_SNAPSHOT = 4096;

  static Vendor of(String url) {
    return switch (url.split(":", 3)[1]) {
      case "postgresql" -> POSTGRESQL;
      case "duckdb" -> DUCKDB;
      case "mariadb", "mysql" -> MARIADB;
      case "sqlserver" -> SQL_SERVER;
      case "sqlite" -> SQLITE;
      default -> OTHER;
    };
  }

  /** Of these drivers, only PostgreSQL's would wait for a login without end. */
  Map<String, String> properties(Duration socketLimit) {
    String seconds = Long.toString(socketLimit.toSeconds());
    return switch (this) {
      case POSTGRESQL ->
          Map.of("ApplicationName", "pannier", "tcpKeepAlive", "true", "socketTimeout", seconds);
      case DUCKDB -> Map.of("jdbc_stream_results", "true", "autoinstall_known_extensions", "false");
      // The driver would otherwise make a 2 in tinyint(1) true, and a year a date.
      case MARIADB -> Map.of("tinyInt1isBit", "false", "yearIsDateType", "false");
      case SQL_SERVER, SQLITE, OTHER -> Map.of();
    };
  }

  /** Whether the database compares an instant with a time without zone by the session's zone. */
  boolean comparesInstants() {
    return this == POSTGRESQL || this == DUCKDB;
  }

  /** Whether the driver gives no row until it has a whole fetch size of them. */
  boolean waitsForWholeBatches() {
    return this == POSTGRESQL || this == MARIADB;
  }

  /** Whether a statement's columns can be had by preparing it, whatever it holds. */
  boolean describesStatements() {
    return this == POSTGRESQL || this == DUCKDB || this == MARIADB;
  }

  /** Begins the transaction of a reading, whatever the server's defaults are. */
  void begin(Connection connection, ZoneId zone, ZoneOffset offsetNow) throws SQLException {
    if (this == MARIADB) {
      connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
    } else if (this == SQL_SERVER) {
      connection.setTransactionIsolation(sqlServerIsolation(connection));
    } else if (this == OTHER
        && connection
            .getMetaData()
            .supportsTransactionIsolationLevel(Connection.TRANSACTION_SERIALIZABLE)) {
      connection.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
    }
    // PostgreSQL streams a result only inside a transaction.
    connection.setAutoCommit(false);
    try (Statement statement = connection.createStatement()) {
      if (this == POSTGRESQL) {
        // A stricter level's snapshot is older than the wait for a lock, and to it a table that
        // was truncated and filled meanwhile looks empty.
        statement.execute("set transaction isolation level read committed");
      }
      String setting = settingOf(zone, offsetNow);
      if (setting != null) {
        statement.execute(setting);
      }
    }
  }

  /**
   * Under locking, any level below serializable misses a row that moves behind the scan. That one
   * holds writers back, so row versions are used where the database keeps them.
   */
  private static int sqlServerIsolation(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet database =
            statement.executeQuery(
                "select is_read_committed_snapshot_on, snapshot_isolation_state from sys.databases"
                    + " where name = db_name()")) {
      boolean listed = database.next();
      if (listed && database.getBoolean(1)) {
        return Connection.TRANSACTION_READ_COMMITTED;
      }
      return listed && database.getInt(2) == 1
          ? SQL_SERVER_SNAPSHOT
          : Connection.TRANSACTION_SERIALIZABLE;
    }
  }

  /** The statement that makes a session see times as the source's zone does. */
  private @Nullable String settingOf(ZoneId zone, ZoneOffset offsetNow) {
    String offset = offsetNow.getId().replace("Z", "+00:00");
    boolean fixed = zone.normalized() instanceof ZoneOffset;
    return switch (this) {
      case POSTGRESQL ->
          fixed
              ? "set time zone interval '" + offset + "' hour to minute"
              : "set time zone " + Sql.literal(zone.getId());
      case DUCKDB ->
          "set session TimeZone = "
              + Sql.literal(!fixed ? zone.getId() : "GMT" + offset.replace("+00:00", ""));
      // Named zones need tables that many servers lack.
      case MARIADB -> "set time_zone = '" + offset + "'";
      case SQL_SERVER, SQLITE, OTHER -> null;
    };
  }
}
