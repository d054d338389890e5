package dev.pannier.benchmark;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;

/** The least that any Java program pays to open a DuckDB file. */
public final class BareDuckDb {
  private BareDuckDb() {}

  public static void main(String[] arguments) throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:" + arguments[0]);
        Statement statement = connection.createStatement()) {
      statement.execute("select count(*) from t");
    }
  }
}
