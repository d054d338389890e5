package dev.pannier.source.jdbc;

import dev.pannier.testing.TestProject;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** A test's own connection to the database that a project knows as `erp`. */
final class SourceDatabase implements AutoCloseable {
  private final Connection connection;

  SourceDatabase(String url) throws SQLException {
    connection = DriverManager.getConnection(url);
  }

  static SourceDatabase of(TestProject project, String url) throws SQLException {
    project.configure("connections: {erp: {url: '" + url + "'}}");
    return new SourceDatabase(url);
  }

  void execute(String... statements) throws SQLException {
    for (String sql : statements) {
      try (Statement statement = connection.createStatement()) {
        statement.execute(sql);
      }
    }
  }

  long number(String query) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(query)) {
      result.next();
      return result.getLong(1);
    }
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
