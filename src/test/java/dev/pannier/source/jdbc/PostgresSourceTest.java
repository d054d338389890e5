package dev.pannier.source.jdbc;

import static dev.pannier.testing.Waiting.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.testing.Postgres;
import dev.pannier.testing.TestProject;
import dev.pannier.testing.TestWarehouse;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PostgresSourceTest {
  private TestProject project;
  private SourceDatabase erp;

  @BeforeEach
  void createProject(@TempDir Path folder) throws SQLException {
    project = new TestProject(folder, TestWarehouse.DUCKDB);
    erp = SourceDatabase.of(project, Postgres.newDatabase() + "?user=postgres");
  }

  @AfterEach
  void disconnect() throws SQLException {
    erp.close();
  }

  @Test
  void arraysKeepFractionsZonesAndDigits() throws SQLException {
    erp.execute(
        """
        create table item as select '{10:00:00.123456,24:00:00,null}'::time[] clocks, '{10:00+02}'::timetz[] zoned,
          '{{infinity,1500-02-28},{-infinity,null}}'::date[] days, '{"2025-03-30 02:30:00.000001",infinity}'::timestamp[] locals,
          '{"2025-10-26 01:30+00",-infinity}'::timestamptz[] instants, '{1234.50,-92233720368547758.07,null}'::money[] cash,
          '{1.10,NaN}'::numeric[] amounts, '{}'::date[] empty, null::money[] nothing\
        """);
    project.route("t", "source: {jdbc: {connection: erp, table: item, timezone: Europe/Berlin}}");
    project.run();
    assertThat(project.rows("select columns('^[a-z]') from t").get(0).split("\\|"))
        .containsExactly(
            "[\"10:00:00.123456\",\"24:00:00\",null]",
            "[\"10:00:00+02\"]",
            "[[\"infinity\",\"1500-02-28\"],[\"-infinity\",null]]",
            "[\"2025-03-30T02:30:00.000001\",\"infinity\"]",
            "[\"2025-10-26T01:30:00Z\",\"-infinity\"]",
            "[1234.5,-92233720368547758.07,null]",
            "[1.10,\"NaN\"]",
            "[]",
            "null");
  }

  @Test
  void aValueThatTheDriverCannotReadNamesItsColumnAndIsNotQuoted() {
    project.route(
        "t", "source: {jdbc: {connection: erp, query: \"select '{1011011}'::bit(7)[] as masks\"}}");
    assertThat(project.expect(1, "run"))
        .contains("'masks'", "casts it to text")
        .doesNotContain("1011011");
  }

  @Test
  void aBinaryCursorIsANumberIfItsValuesSortAsNumbers() throws SQLException {
    erp.execute(
        "create table item as select n as id, int8send(n * 255) as version from generate_series(1,"
            + " 3) n");
    String incremental = "primary_key: id\nincremental: {cursor_field: version, initial_value: 0}";
    project.route("t", "source: {jdbc: {connection: erp, table: item}}\n" + incremental);
    project.route(
        "q",
        "source: {jdbc: {connection: erp, query: 'select * from item where version between :since"
            + " and :until'}}\n"
            + incremental);
    project.run();
    erp.execute("update item set version = int8send(70000) where id = 1");
    project.run();
    for (String table : List.of("t", "q")) {
      project.assertRows("select version from " + table + " order by id", "70000", "510", "765");
    }
    project.assertRows("select received from pannier.runs order by run_id", "3", "3", "2", "2");
    erp.execute("insert into item values (4, '\\x01')");
    assertThat(project.expect(1, "run", "t")).contains("'version'", "not 8 bytes");
  }

  @Test
  void aTableThatIsRefilledDuringTheWaitIsNotTakenForEmpty() throws Exception {
    erp.execute(
        "create table item as select 1 as id",
        "do $$ begin execute format('alter database %I set default_transaction_isolation ="
            + " serializable', current_database()); end $$",
        "begin",
        "truncate item",
        "insert into item values (2)");
    project.route("t", "source: {jdbc: {connection: erp, table: item}}");
    CompletableFuture<String> run = CompletableFuture.supplyAsync(project::run);
    until(
        () ->
            assertThat(
                    erp.number(
                        "select count(*) from pg_locks where relation = 'item'::regclass and not"
                            + " granted"))
                .isOne());
    erp.execute("commit");
    run.get();
    project.assertRows("select id from t", "2");
  }
}
