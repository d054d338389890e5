package dev.pannier.testing;

import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;

/** One real PostgreSQL server for all tests, with a fresh database for each that asks. */
public final class Postgres {
  private static final AtomicInteger DATABASES = new AtomicInteger();
  private static EmbeddedPostgres server;

  private Postgres() {}

  /** The JDBC URL of a new, empty database, whose user is `postgres`. */
  public static synchronized String newDatabase() {
    try {
      if (server == null) {
        server =
            EmbeddedPostgres.builder()
                .setPort(Ports.reserve())
                .setServerConfig("fsync", "off")
                // It would visit the hundreds of databases that earlier tests have left, without
                // end.
                .setServerConfig("autovacuum", "off")
                .setPGStartupWait(Duration.ofMinutes(1))
                .start();
      }
      String name = "test" + DATABASES.incrementAndGet();
      try (Connection connection = server.getPostgresDatabase().getConnection();
          Statement statement = connection.createStatement()) {
        statement.execute("create database " + name);
      }
      return "jdbc:postgresql://127.0.0.1:" + server.getPort() + "/" + name;
    } catch (IOException | SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  /** A connection of the superuser's. */
  public static Connection connect(String url) throws SQLException {
    return DriverManager.getConnection(url, "postgres", "");
  }

  /** Runs statements as the superuser, on a connection that is not Pannier's. */
  public static void execute(String url, String statements) {
    try (Connection connection = connect(url);
        Statement statement = connection.createStatement()) {
      statement.execute(statements);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }
}
