package dev.pannier.source.jdbc;

import dev.pannier.io.Threads;
import dev.pannier.source.CamelRoutes;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An open connection to a source database.
 *
 * @param zone of times that carry none
 * @param sessionOffset at which MariaDB shows its TIMESTAMP columns on this connection
 */
record SourceConnection(
    CamelRoutes.Sender queries,
    Connection connection,
    Vendor vendor,
    ZoneId zone,
    ZoneOffset sessionOffset,
    ReadTimeout readTimeout,
    RouteColumns routeColumns) {

  private static final Pattern NAME_PART =
      Pattern.compile("\"((?:[^\"]|\"\")+)\"|`([^`]+)`|\\[([^]]+)]|([^.]+)");

  interface RowReader {
    void read(SourceRows rows) throws SQLException;
  }

  /**
   * Runs a statement, and hands over its rows.
   *
   * @param skipped how many columns at the beginning are Pannier's own
   */
  void query(BoundSql sql, int skipped, RowReader reader) throws SQLException {
    List<SourceColumn> described = vendor == Vendor.MARIADB ? describe(sql.text()) : List.of();
    List<Integer> floats = MariaDbFloats.positionsIn(described);
    BoundSql exact = floats.isEmpty() ? sql : MariaDbFloats.withExactValues(sql, described, this);
    run(exact, result -> reader.read(new SourceRows(result, this, skipped, floats)));
  }

  /** Returns once the reader has, and throws what it or the database threw. */
  private void run(BoundSql sql, SourceQuery.ResultReader reader) throws SQLException {
    Exception failure = queries.send(new SourceQuery(this, sql, reader)).getException();
    if (failure != null) {
      throw Threads.rethrow(failure, SQLException.class);
    }
  }

  /** The one value of a statement about the server. */
  Object ask(String sql) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet answer = statement.executeQuery(sql)) {
      answer.next();
      return answer.getObject(1);
    }
  }

  /** The columns of a statement that is not run, or none if the database cannot tell. */
  List<SourceColumn> describe(String sql) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      readTimeout.onTimeout(statement::cancel);
      ResultSetMetaData result = statement.getMetaData();
      return result == null ? List.of() : SourceColumn.allOf(result, this);
    }
  }

  /** The columns of a table, or of a query in parentheses. */
  List<SourceColumn> columns(String from) throws SQLException {
    List<SourceColumn> columns = new ArrayList<>();
    BoundSql noRows = new BoundSql("select * from " + from + " t where 1 = 0", List.of());
    run(noRows, result -> columns.addAll(SourceColumn.allOf(result.getMetaData(), this)));
    return columns;
  }

  String quote(String name) throws SQLException {
    String mark = connection.getMetaData().getIdentifierQuoteString().strip();
    return mark.isEmpty() ? name : mark + name.replace(mark, mark + mark) + mark;
  }

  /**
   * A configured table's name as SQL. It is taken as written where such a table exists, and
   * otherwise in the letter case that the database gives to names without quotes.
   */
  String table(String written) throws SQLException {
    List<String> exact = new ArrayList<>();
    List<String> folded = new ArrayList<>();
    for (Matcher part = NAME_PART.matcher(written); part.find(); ) {
      String bare = part.group(4);
      String name =
          bare != null
              ? bare
              : part.group().substring(1, part.group().length() - 1).replace("\"\"", "\"");
      exact.add(name);
      folded.add(bare != null ? fold(name) : name);
    }
    List<String> quoted = new ArrayList<>();
    for (String name : folded.equals(exact) || exists(exact) ? exact : folded) {
      quoted.add(quote(name));
    }
    return String.join(".", quoted);
  }

  private String fold(String name) throws SQLException {
    DatabaseMetaData about = connection.getMetaData();
    if (about.storesUpperCaseIdentifiers()) {
      return name.toUpperCase(Locale.ROOT);
    }
    return about.storesLowerCaseIdentifiers() ? name.toLowerCase(Locale.ROOT) : name;
  }

  private boolean exists(List<String> name) throws SQLException {
    String table = name.get(name.size() - 1);
    String schema = name.size() > 1 ? name.get(name.size() - 2) : null;
    try (ResultSet tables = connection.getMetaData().getTables(null, schema, table, null)) {
      while (tables.next()) {
        if (tables.getString("TABLE_NAME").equals(table)) {
          return true;
        }
      }
      return false;
    }
  }
}
