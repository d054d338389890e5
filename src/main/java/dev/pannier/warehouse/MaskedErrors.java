package dev.pannier.warehouse;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;

/**
 * When a query fails before its first rows, DuckDB's driver, if it streams, says only "Invalid
 * result set". The same query without streaming fails as early, and says why.
 */
public final class MaskedErrors {
  /** Runs the query that failed. */
  public interface Query {
    void run() throws SQLException;
  }

  private MaskedErrors() {}

  /** The true refusal. Any transaction on the connection is rolled back to find it. */
  public static SQLException reveal(SQLException refusal, Connection connection, Query again) {
    if (!String.valueOf(refusal.getMessage()).endsWith("Invalid result set")) {
      return refusal;
    }
    try (Statement statement = connection.createStatement()) {
      if (!connection.getAutoCommit()) {
        connection.rollback();
      }
      statement.execute("set jdbc_stream_results = false");
      again.run();
      return refusal;
    } catch (SQLException revealed) {
      return revealed;
    }
  }
}
