package dev.pannier.source.jdbc;

import java.sql.ResultSet;
import java.sql.SQLException;

/**
 * A statement for a source's connection, and what reads its result. It is the body of a Camel
 * exchange.
 */
public record SourceQuery(SourceConnection source, BoundSql sql, ResultReader reader) {
  interface ResultReader {
    void read(ResultSet result) throws SQLException;
  }
}
