package dev.pannier.warehouse.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.testing.Postgres;
import dev.pannier.testing.Relay;
import dev.pannier.testing.TestApi;
import dev.pannier.testing.TestProject;
import dev.pannier.testing.TestProject.Outcome;
import dev.pannier.testing.TestWarehouse;
import dev.pannier.testing.Waiting;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs beside readers, publications and other runs, and over a connection that is lost. */
class SharedServerTest {
  private final String url = Postgres.newDatabase();
  private TestProject project;

  @BeforeEach
  void createProject(@TempDir Path folder) {
    project = new TestProject(folder, TestWarehouse.DUCKDB);
    connectTo(url);
  }

  private void connectTo(String address) {
    project.write("config/pannier.yaml", "warehouse: {url: '" + address + "', user: postgres}");
  }

  private CompletableFuture<Outcome> start(String command) {
    return CompletableFuture.supplyAsync(
        () -> project.call(command), work -> new Thread(work).start());
  }

  private Connection transactionAfter(String statement) throws SQLException {
    Connection connection = Postgres.connect(url);
    connection.setAutoCommit(false);
    connection.createStatement().execute(statement);
    return connection;
  }

  private void awaitSessionsWaitingForLocks(int count) {
    Waiting.until(
        () -> {
          try (Connection connection = Postgres.connect(url);
              ResultSet waiting =
                  connection
                      .createStatement()
                      .executeQuery(
                          "select count(*) from pg_stat_activity where datname = current_database()"
                              + " and wait_event_type = 'Lock'")) {
            waiting.next();
            assertThat(waiting.getInt(1)).isEqualTo(count);
          }
        });
  }

  @Test
  void aChangeGivesWayToReadersAndThenTriesAgain() throws SQLException {
    project.fileRoute("t", "primary_key: id\nextract: delta\ntargets: {t: {strategy: append}}");
    project.drop("t", "1.csv", "id\n1\n");
    project.run();
    project.drop("t", "2.csv", "id,added\n2,x\n");
    CompletableFuture<Outcome> run;
    try (Connection slow = transactionAfter("select * from t")) {
      run = start("run");
      awaitSessionsWaitingForLocks(1);
      Postgres.execute(url, "set lock_timeout = '20s'; select * from t");
      assertThat(run).isNotDone();
    }
    assertThat(run.join().exit()).isZero();
    project.assertRows("select id, added from t order by 1", "1|null", "2|x");
  }

  @Test
  void everyTableMayBePublished() {
    Postgres.execute(
        url,
        """
        create publication everything for all tables; create table own (id bigint, n bigint);
        create table parts (id bigint, n bigint) partition by hash (id);
        create table part partition of parts for values with (modulus 1, remainder 0)
        """);
    project.fileRoute(
        "t", "primary_key: id\nextract: full\ntargets: {t: {strategy: scd2}, own: {}, parts: {}}");
    project.drop("t", "1.csv", "id,n\n1,1\n2,x\n");
    project.expect(3, "run");
    project.drop("t", "2.csv", "id,n\n1,5\n2,6\n");
    project.run();
    project.assertRows(
        "select (select count(*) from t), (select sum(n) from own), (select sum(n) from parts),"
            + " (select count(*) from pannier.queue)",
        "4|11|11|0");
    project.assertRows(
        "select tablename from pg_publication_tables join pg_class c on c.oid ="
            + " to_regclass(schemaname || '.' || tablename) where relreplident = 'd'");
  }

  @ParameterizedTest
  @ValueSource(strings = {"update pannier.routes", "update pannier.targets set route"})
  void aCommitThatIsNotConfirmedFailsTheRunAndDoublesNothing(String statement) throws IOException {
    project.fileRoute("t", "targets: {t: {strategy: append}}");
    project.drop("t", "1.csv", "item\ntea\ntea\n");
    try (Relay relay = new Relay(url)) {
      connectTo(relay.url());
      relay.loseCommitAfter(statement);
      assertThat(project.expect(1, "run")).contains("did not confirm a commit");
      project.assertRows("select count(*) from psa.t", "2");
      project.run();
      project.assertRows("select (select count(*) from psa.t), (select count(*) from t)", "2|2");
    }
    assertThat(project.folder().resolve("inbox/t"))
        .isDirectoryNotContaining("glob:**/{1.csv,failed}");
  }

  @ParameterizedTest
  @CsvSource({
    "collect,pannier.routes,collected this route",
    "load,pannier.targets,loaded this target"
  })
  void ofTwoRunsThatALostLockLetsInOnlyOneCommits(String command, String state, String refusal)
      throws SQLException {
    try (TestApi api = new TestApi()) {
      project.route(
          "t",
          "source: {http: {url: '"
              + api.url()
              + "'}}\nprimary_key: id\ntargets: {t: {strategy: append}}");
      api.on("/", asked -> TestApi.json("[{'id': 1}]"));
      project.run();
      api.on("/", asked -> TestApi.json("[{'id': 1}, {'id': 2}]"));
      if (command.equals("load")) {
        project.expect(0, "collect");
      }
      List<CompletableFuture<Outcome>> runs;
      try (Connection pause = transactionAfter("select from " + state + " for update")) {
        CompletableFuture<Outcome> first = start(command);
        awaitSessionsWaitingForLocks(1);
        Postgres.execute(
            url,
            "select pg_terminate_backend(pid, 10000) from pg_locks join pg_database d on d.oid ="
                + " database where locktype = 'advisory' and datname = current_database()");
        runs = List.of(first, start(command));
        awaitSessionsWaitingForLocks(2);
      }
      assertThat(runs.stream().map(run -> run.join().exit())).containsExactlyInAnyOrder(0, 1);
      assertThat(project.rows("select error from pannier.runs where error is not null"))
          .singleElement()
          .asString()
          .contains("another process " + refusal);
      project.run();
      project.assertRows("select (select count(*) from psa.t), (select count(*) from t)", "2|2");
    }
  }
}
