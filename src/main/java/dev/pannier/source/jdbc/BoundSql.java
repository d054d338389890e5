package dev.pannier.source.jdbc;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;

/** A statement, with a value for each of its question marks. */
record BoundSql(String text, List<Object> values) {
  /** Text that PostgreSQL is to read as whatever type it is compared with, such as a UUID. */
  record Untyped(String text) {}

  void bind(PreparedStatement statement) throws SQLException {
    for (int index = 0; index < values.size(); index++) {
      if (values.get(index) instanceof Untyped untyped) {
        statement.setObject(index + 1, untyped.text(), Types.OTHER);
      } else {
        statement.setObject(index + 1, values.get(index));
      }
    }
  }
}
