package dev.pannier.source.jdbc;

import static dev.pannier.testing.Waiting.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.testing.Postgres;
import dev.pannier.testing.TestProject;
import dev.pannier.testing.TestWarehouse;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TimeoutTest {
  private TestProject project;

  @BeforeEach
  void createProject(@TempDir Path folder) {
    project = new TestProject(folder, TestWarehouse.DUCKDB);
  }

  @Test
  void aLockFailsDetailsAndKeyListsAtOnceAndNoParentIsBlamed() throws SQLException {
    String url = Postgres.newDatabase() + "?user=postgres";
    project.configure(
        "connections: {erp: {url: '%1$s'}, quick: {url: '%1$s', timeout: 1s}}".formatted(url));
    project.route("head", "source: {jdbc: {connection: erp, table: head}}\nprimary_key: id");
    project.route(
        "line",
        "source: {jdbc: {connection: quick, table: line}}\nparent: {route: head, match: {id: id}}");
    project.route(
        "listed",
        """
        source: {jdbc: {connection: erp, query: select 1 as id, timeout: 2s}}
        primary_key: id
        extract: delta
        deletes: {keys: {jdbc: {query: select id from line}}}
        """);
    try (SourceDatabase erp = new SourceDatabase(url)) {
      erp.execute(
          "create table head as select generate_series(1, 1001) as id",
          "create table line as table head",
          "begin",
          "lock table line");
      assertThat(project.expect(1, "run"))
          .contains(
              "table line: the database sent nothing for 1",
              "the query: the database sent nothing for 2",
              "raise timeout");
      until(
          () ->
              assertThat(
                      erp.number(
                          "select count(*) from pg_locks where relation = 'line'::regclass and not"
                              + " granted"))
                  .isZero());
      project.assertRows("select count(*) from pannier.queue", "0");
    }
    project.configure("connections: {erp: {url: '%1$s'}, quick: {url: '%1$s'}}".formatted(url));
    project.expect(0, "run", "line");
    project.assertRows("select count(*) from line", "1001");
  }

  @Test
  void itLimitsTheWaitForEachRowAndNotTheWholeReading() {
    project.configure(
        "connections: {erp: {url: '" + Postgres.newDatabase() + "?user=postgres', timeout: 1s}}");
    String source =
        "source: {jdbc: {connection: erp, query: 'select n, pg_sleep(%s) from generate_series(1,"
            + " 12) n'}}";
    project.route("slow", source.formatted("0.1"));
    project.route("stuck", source.formatted("(n / 12) * 30"));
    assertThat(project.expect(1, "run", "stuck")).contains("raise timeout");
    // A busy machine may hold up a row, but a limit on the whole reading would fail every run.
    until(() -> project.expect(0, "run", "slow"));
    project.assertRows(
        "select (select count(*) from slow) a, (select count(*) from psa.stuck) b", "12|0");
  }

  @Test
  void aQueryOnTheWarehouseIsStopped() {
    project.route(
        "t",
        "source: {jdbc: {query: 'select sum(hash(n)) from range(100000000000000) r(n)', timeout:"
            + " 1s}}");
    assertThat(project.expect(1, "run")).contains("the query on the warehouse", "raise timeout");
    until(() -> assertThat(Thread.getAllStackTraces().keySet()).noneMatch(TimeoutTest::isInDuckDb));
  }

  @Test
  void aLockedTableOfAPostgresWarehouseIsWaitedForNoLonger() throws SQLException {
    String url = Postgres.newDatabase() + "?user=postgres";
    project.configure("warehouse: {url: '" + url + "'}");
    project.route("t", "source: {jdbc: {table: sale, timeout: 1s}}");
    try (SourceDatabase warehouse = new SourceDatabase(url)) {
      warehouse.execute("create table sale (id int)", "begin", "lock table sale");
      assertThat(project.expect(1, "run")).contains("table sale", "raise timeout");
    }
  }

  private static boolean isInDuckDb(Thread thread) {
    StackTraceElement[] calls = thread.getStackTrace();
    return thread.getName().equals("database-reader")
        && calls.length > 0
        && calls[0].getClassName().startsWith("org.duckdb");
  }

  @Test
  void aServerThatAcceptsTheConnectionAndSaysNothingIsNoticed() throws IOException {
    try (ServerSocket silent = new ServerSocket(0, 10, InetAddress.getLoopbackAddress())) {
      String source =
          "source: {jdbc: {url: 'jdbc:%s://127.0.0.1:"
              + silent.getLocalPort()
              + "%s', user: reader, table: %1$s, timeout: 500ms}}";
      project.route("a", source.formatted("postgresql", "/erp?sslmode=disable"));
      project.route("b", source.formatted("mariadb", "/erp"));
      project.route("c", source.formatted("sqlserver", ";connectRetryCount=0;loginTimeout=5"));
      assertThat(project.expect(1, "run"))
          .contains(
              "table postgresql: the database sent nothing",
              "table mariadb: the database sent nothing",
              "table sqlserver: the database sent nothing");
    }
  }
}
