package dev.pannier.cli;

import dev.pannier.app.Warehouses;
import dev.pannier.config.Project;
import dev.pannier.error.Failure;
import dev.pannier.error.UsageFailure;
import dev.pannier.load.Loader;
import dev.pannier.warehouse.MaskedErrors;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Warehouse;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "sql",
    description = "Runs statements on the warehouse, and prints the last result.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  pannier sql 'select * from pannier.load_status'",
      "  pannier sql 'select * from customers' --format csv > customers.csv"
    })
final class SqlCommand extends Subcommand {
  private static final int FETCH_ROWS = 2000;

  private static final Pattern STATEMENT =
      Pattern.compile("(?s)(?:'[^']*+'|\"[^\"]*+\"|--[^\\n]*+|/\\*.*?\\*/|[^;])++");

  /** PostgreSQL's word for a statement, such as VACUUM, that cannot be in a transaction. */
  private static final String NOT_IN_TRANSACTION = "25001";

  @Parameters(
      paramLabel = "QUERY",
      description = "One or more statements, separated by semicolons.")
  private String query = "";

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "table (the default), csv or json.")
  private QueryPrinter.Format format = QueryPrinter.Format.TABLE;

  @Override
  public Integer call() {
    Path folder = projectFolder();
    try (Warehouse warehouse =
        Warehouses.of(Project.readWarehouse(folder, pannier().environment()), folder)) {
      if (query.toLowerCase(Locale.ROOT).contains("load_status")) {
        listTargets(warehouse);
      }
      run(warehouse, query, format, out());
    }
    return ExitCode.DONE;
  }

  private void listTargets(Warehouse warehouse) {
    try {
      new Loader(project(), warehouse).register();
    } catch (UsageFailure e) {
      LoggerFactory.getLogger(SqlCommand.class)
          .info("load_status lists the targets as of the last run, since {}", e.getMessage());
    }
  }

  static void run(Warehouse warehouse, String query, QueryPrinter.Format format, PrintWriter out) {
    try (Session session = warehouse.open()) {
      Connection connection = session.connection();
      try {
        execute(connection, session.dialect().streamsOnlyInTransaction(), query, format, out);
      } catch (SQLException e) {
        if (!NOT_IN_TRANSACTION.equals(e.getSQLState())) {
          throw MaskedErrors.reveal(
              e, connection, () -> execute(connection, false, lastStatement(query), format, out));
        }
        connection.rollback();
        execute(connection, false, query, format, out);
      }
    } catch (SQLException e) {
      throw new Failure(String.valueOf(e.getMessage()).replaceFirst("^ERROR: ", ""), e);
    }
  }

  private static String lastStatement(String query) {
    Stream<String> statements = STATEMENT.matcher(query).results().map(MatchResult::group);
    return statements
        .filter(text -> !text.isBlank())
        .reduce((earlier, later) -> later)
        .orElse(query);
  }

  private static void execute(
      Connection connection,
      boolean inTransaction,
      String query,
      QueryPrinter.Format format,
      PrintWriter out)
      throws SQLException {
    connection.setAutoCommit(!inTransaction);
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      statement.setFetchSize(FETCH_ROWS);
      ResultSet last = null;
      // DuckDB gives only the last statement's result; PostgreSQL gives each in turn.
      boolean isResult = statement.execute(query);
      while (isResult || (inTransaction && statement.getUpdateCount() != -1)) {
        last = isResult ? statement.getResultSet() : last;
        isResult = inTransaction && statement.getMoreResults(Statement.KEEP_CURRENT_RESULT);
      }
      if (last != null) {
        QueryPrinter.print(last, format, out);
      } else if (format == QueryPrinter.Format.JSON) {
        new JsonRows(out).end();
      }
      if (inTransaction) {
        connection.commit();
      }
    }
  }
}
