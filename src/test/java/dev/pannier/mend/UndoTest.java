package dev.pannier.mend;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.testing.Postgres;
import dev.pannier.testing.TestApi;
import dev.pannier.testing.TestProject;
import dev.pannier.testing.TestWarehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class UndoTest {
  private static final String DATED = "as_of: yyyy-MM-dd";
  private static final String FULL = "primary_key: id\nextract: full\n";
  private static final String HISTORY = "targets: {t: {strategy: scd2, surrogate_key: sk}}";
  private static final String VERSIONS =
      "select id, v, extract(day from _valid_from) as f, extract(day from _valid_to) as t from t"
          + " order by id, _version";

  @TempDir Path folder;
  private TestProject project;

  @BeforeEach
  void createProject() {
    project = new TestProject(folder, TestWarehouse.DUCKDB);
  }

  private void use(TestWarehouse warehouse) {
    project = new TestProject(folder, warehouse);
  }

  private void drop(int day, String... lines) {
    project.drop("t", name(day), String.join("\n", lines) + "\n");
  }

  private static String name(int day) {
    return "2025-01-%02d.csv".formatted(day);
  }

  private String undo(int exit, int day) {
    return project.expect(exit, "undo", "t", "--file", name(day), "--yes");
  }

  private void deleteArchive() throws IOException {
    PathUtils.deleteDirectory(folder.resolve("inbox/t/archive"));
  }

  @ParameterizedTest
  @EnumSource
  void factsFollowAnUndoneFileAndItsCorrectionAndVersionsKeepTheirKeys(TestWarehouse warehouse)
      throws IOException {
    use(warehouse);
    project.fileRoute("t", DATED, FULL + HISTORY);
    project.fileRoute(
        "f",
        "primary_key: n\ntargets: {f: {lookups: {sk: {target: t, match: {id: id}, at: day}}}}");
    drop(1, "id,v", "1,a", "2,a");
    drop(2, "id,v,junk", "1,wrong,", "9,invented,x");
    project.drop("f", "1.csv", "n,id,day\n1,1,2025-01-02\n2,9,2025-01-02\n3,1,2025-01-04\n");
    project.run();
    drop(3, "id,v", "1,c", "2,a");
    project.expect(0, "run", "--allow-deletes");
    String staying = "select sk from t where _version = 1 and id < 9 or v = 'c' order by 1";
    List<String> keys = project.rows(staying);
    assertThat(project.expect(2, "undo", "t", "--file", name(2))).contains("Would take back");
    undo(0, 2);

    String facts = "select n, v from f left join t using (sk) order by n";
    project.assertRows(VERSIONS, "1|a|1|3", "1|c|3|null", "2|a|1|null");
    project.assertRows(facts, "1|a", "3|c");
    project.assertRows("select state from pannier.queue", "waiting");
    project.assertRows("select _key from psa.\"t#undone\" order by _seq", "1", "9", "2");
    assertThat(project.records("select * from t").get(0).has("junk")).isFalse();
    assertThat(folder.resolve("inbox/t/undone/" + name(2))).exists();

    deleteArchive();
    drop(2, "id,v", "1,b", "2,a");
    project.run();
    project.assertRows(VERSIONS, "1|a|1|2", "1|b|2|3", "1|c|3|null", "2|a|1|null");
    project.assertRows(facts, "1|b", "3|c");
    project.expect(0, "rebuild", "t");
    assertThat(project.rows(staying)).isEqualTo(keys);
  }

  @ParameterizedTest
  @EnumSource
  void aFactKeepsTheKeyOfARecordThatHasSinceLeftItsDimension(TestWarehouse warehouse) {
    use(warehouse);
    project.fileRoute("t", DATED, FULL + "targets: {t: {strategy: mirror, surrogate_key: sk}}");
    project.fileRoute(
        "f", "primary_key: n\ntargets: {f: {lookups: {sk: {target: t, match: {id: id}}}}}");
    drop(1, "id,v", "1,a", "2,a", "3,a");
    project.drop("f", "1.csv", "n,id\n1,1\n2,2\n");
    project.run();
    drop(2, "id,v", "2,a", "3,a");
    drop(3, "id,v", "1,wrong", "2,a", "3,a", "9,invented");
    project.drop("f", "2.csv", "n,id\n3,1\n4,9\n");
    project.drop("f", "3.csv", "n,id\n5,2\n");
    project.run();

    undo(0, 3);
    project.assertRows("select n, sk from f order by n", "1|1", "2|2", "5|2");
    project.expect(0, "undo", "f", "--file", "3.csv", "--yes");
    project.assertRows("select n, sk from f order by n", "1|1", "2|2");
    project.assertRows("select state from pannier.queue", "waiting", "waiting");
  }

  @Test
  void aDeltaThatIsGoneIsNamed() throws IOException {
    project.fileRoute("t", "primary_key: id");
    drop(1, "id,v", "1,a");
    drop(2, "id,v", "1,b");
    drop(3, "id,v", "1,b");
    project.run();
    deleteArchive();
    assertThat(undo(3, 2)).contains(name(3) + " is no longer in the archive");
    project.assertRows("select v from t", "a");
  }

  @Test
  void aWrongNameChangesNothing() {
    project.fileRoute("t", "primary_key: id");
    for (String value : List.of("a", "b")) {
      drop(1, "id,v", "1," + value);
      project.run();
    }
    assertThat(undo(2, 7)).contains("has loaded no file called");
    assertThat(undo(2, 1)).contains("Add --run");
    assertThat(project.expect(2, "undo", "t", "--run", "77", "--yes"))
        .contains("stored no extract");
    project.expect(2, "undo", "t", "--yes");
    project.assertRows("select v, (select count(*) from pannier.runs) as runs from t", "b|2");
    project.expect(0, "undo", "t", "--file", name(1), "--run", "2", "--yes");
    project.assertRows("select v from t", "a");
  }

  @ParameterizedTest
  @EnumSource
  void aFailureAtEitherStepIsMendedByRunningAgain(TestWarehouse warehouse) throws IOException {
    use(warehouse);
    project.fileRoute("t", FULL + HISTORY);
    drop(1, "id,v", "1,a");
    drop(2, "id,v", "1,wrong");
    project.run();
    Path obstacle = project.write("inbox/t/undone", "");
    assertThat(undo(1, 2)).contains("cannot be moved");
    project.assertRows("select count(*) from psa.t", "2");
    Files.delete(obstacle);
    project.fileRoute("t", FULL + HISTORY.replace("sk}", "sk, where: nonsense}"));
    undo(1, 2);
    project.fileRoute("t", FULL + HISTORY);
    assertThat(undo(0, 2)).contains("already");
    project.assertRows("select v, _is_current from t", "a|true");
  }

  @Test
  void theQueueFollows() {
    project.fileRoute("t", "primary_key: id\ntargets: {t: {check: [n > 0]}}");
    drop(1, "id,n", "1,1");
    drop(2, "id,n", "2,-2", ",5", ",6");
    drop(3, "id,n", "3,-3", ",6");
    project.expect(3, "run");
    project.expect(
        0,
        "queue",
        "drop",
        "--id",
        project.rows("select id from pannier.held where record_key = '3'").get(0));
    undo(0, 2);
    project.assertRows(
        "select state, record ->> 'n' from pannier.held order by 1", "dead|6", "dropped|-3");
  }

  @Test
  void aLaterFileDoesNotKeepTheDateOrderOfAnUndoneOne() {
    project.fileRoute("t", "primary_key: id");
    drop(1, "id,born", "1,25/03/2001");
    drop(2, "id,born", "2,03/25/2002");
    drop(3, "id,born", "3,04/03/2003");
    project.run();
    project.assertRows("select born from t where id = 3", "2003-04-03");
    undo(0, 2);
    project.assertRows("select born from t order by id", "2001-03-25", "2003-03-04");
  }

  @Test
  void theOnlyFileLeavesAnEmptyTableAndMayComeAgain() {
    project.fileRoute("t", DATED, FULL + "targets: {t: {strategy: snapshot}}");
    drop(1, "id,v", "1,a");
    project.run();
    undo(0, 1);
    project.assertRows("select id, v from t");
    drop(1, "id,v", "1,a");
    project.run();
    project.assertRows("select id, v from t", "1|a");
  }

  @Test
  void theColumnsOfTheOnlyFileGiveWayToThoseOfTheNext() {
    project.fileRoute("t", FULL + HISTORY);
    project.drop("t", "1.json", "[{\"id\": 1, \"userId\": \"wrong\", \"junk\": 0}]");
    project.run();
    project.expect(0, "undo", "t", "--file", "1.json", "--yes");
    project.drop("t", "2.json", "[{\"id\": 1, \"user_id\": 7}]");
    project.run();
    project.assertRows("select id, user_id from t", "1|7");
    project.assertRows(
        "select column_name from information_schema.columns where table_name = 't'"
            + " and column_name in ('junk', 'user_id_2')");
  }

  @Test
  void anUndoneFieldFreesItsNameAndIsStillErasedFromAFormerTarget() {
    project.fileRoute("t", "primary_key: id\ntargets: {t: {}, former: {}}");
    project.drop("t", "1.json", "[{\"id\": 1, \"userId\": \"wrong\", \"mail\": \"ann\"}]");
    project.drop("t", "2.json", "[{\"id\": 2, \"user_id\": 7}]");
    project.run();
    project.fileRoute("t", "primary_key: id\ndrop: [mail]\ntargets: {t: {}}");
    project.expect(0, "undo", "t", "--file", "1.json", "--yes");
    project.assertRows("select id, user_id from t", "2|7");
    project.expect(0, "erase", "t", "--field", "mail", "--yes");
    project.assertRows("select count(mail) from former", "0");
  }

  @Test
  void theGuardJudgesAnOlderFileAtItsPlace() {
    project.fileRoute("t", DATED, FULL + HISTORY);
    drop(1, "id,v", "1,a");
    drop(3, "id,v,w", "1,a,new");
    project.run();
    drop(2, "id,v");
    assertThat(project.expect(1, "run")).contains("would leave 0 of 1");
    drop(2, "id,v", "1,b");
    project.run();
    project.assertRows(VERSIONS, "1|a|1|2", "1|b|2|3", "1|a|3|null");
  }

  @ParameterizedTest
  @EnumSource
  void theWatermarkGoesBackAndDetailsGoWithTheirParents(TestWarehouse warehouse)
      throws SQLException {
    use(warehouse);
    String url = Postgres.newDatabase();
    project.configure("connections: {shop: {url: '" + url + "', user: postgres}}");
    project.route(
        "t",
        """
        source: {jdbc: {connection: shop, table: t}}
        primary_key: id
        incremental: {cursor_field: n}\
        """);
    project.route(
        "lines",
        """
        source: {jdbc: {connection: shop, table: lines}}
        parent: {route: t, match: {id: id}}
        primary_key: line\
        """);
    try (Connection shop = DriverManager.getConnection(url, "postgres", "");
        Statement statement = shop.createStatement()) {
      statement.execute(
          "create table t (id int, n int); create table lines (id int, line text); insert into t"
              + " values (1, 1); insert into lines values (1, 'a'), (2, 'b'), (9, 'invented')");
      project.run();
      statement.execute("insert into t values (9, 999)");
      project.run();
      statement.execute("delete from t where id = 9; insert into t values (2, 2)");
      project.run();
      String run = project.rows("select _run_id from psa.t where _key = '9'").get(0);
      assertThat(project.expect(0, "undo", "t", "--run", run, "--yes"))
          .contains("watermark is back at 1");
      project.assertRows("select line from lines", "a");
      project.run();
    }
    project.assertRows("select id from t order by 1", "1", "2");
    project.assertRows("select line from lines order by 1", "a", "b");
  }

  @Test
  void anErasedRecordLeavesWhatWasUndoneAndNoFileBringsItBack() {
    project.fileRoute("t", DATED, FULL + HISTORY);
    drop(1, "id,v", "1,a", "2,secret");
    drop(2, "id,v", "1,wrong", "2,secrets");
    drop(3, "id,v", "1,a", "2,secret");
    project.run();
    undo(0, 2);
    project.expect(0, "erase", "t", "--key", "2", "--yes");
    drop(2, "id,v", "1,b", "2,secret");
    project.run();
    project.assertRows("select _key from psa.t union select _key from psa.\"t#undone\"", "1");
  }

  @Test
  void passesAndKeyListsNeedNoFile() throws SQLException {
    String url = Postgres.newDatabase();
    project.configure("connections: {shop: {url: '" + url + "', user: postgres}}");
    project.route("t", "source: {jdbc: {connection: shop, table: t}}\nprimary_key: id\n" + HISTORY);
    project.route(
        "listed",
        """
        source: {jdbc: {connection: shop, table: t}}
        primary_key: id
        incremental: {cursor_field: n}
        deletes: {keys: auto}\
        """);
    int day = 0;
    try (Connection shop = DriverManager.getConnection(url, "postgres", "");
        Statement statement = shop.createStatement()) {
      for (String change :
          List.of(
              "create table t (id int, v text, n int); insert into t values (1, 'a', 1), (2, 'a',"
                  + " 2), (3, 'a', 3)",
              "delete from t where id > 1; update t set v = 'b', n = 4",
              "insert into t values (2, 'a', 2)")) {
        statement.execute(change);
        project.expect(0, "run", "--as-of", "2025-01-0" + ++day);
      }
    }
    for (String route : List.of("t", "listed")) {
      project.expect(
          0,
          "undo",
          route,
          "--yes",
          "--run",
          project
              .rows("select _run_id from psa." + route + " where _key = '3' and _deleted")
              .get(0));
    }
    project.assertRows(VERSIONS, "1|a|1|3", "1|b|3|null", "2|a|1|null", "3|a|1|3");
    project.run();
    project.assertRows("select id, v from listed order by 1", "1|b", "2|a");
    project.assertRows(
        "select _key, extract(day from _version_at) as d from psa.listed where _deleted", "3|3");
  }

  @ParameterizedTest
  @EnumSource
  void aRefillLosesNoVersionThatATableHadBeforePannier(TestWarehouse warehouse) {
    use(warehouse);
    String route = FULL + "targets: {t: {strategy: scd2}, empty: {strategy: scd2}}\n";
    project.fileRoute("t", DATED, route);
    project.expect(
        0,
        "sql",
        """
        create table t (id bigint, v text, _valid_from timestamptz, _is_current boolean);
        create table empty (id bigint, v text);
        insert into t values (1, 'mine', '2020-01-01T00:00:00Z', true)\
        """);
    drop(1, "id,v,phone", "1,a,x");
    project.run();
    project.fileRoute("t", DATED, route + "drop: [phone]");
    assertThat(project.expect(1, "run")).contains("had before Pannier", "rebuild t");
    project.assertRows("select v from t order by _valid_from", "mine", "a");
    project.assertRows("select v, phone from empty", "a|null");
  }

  @Test
  void aTableOfYourOwnKeepsItsRowsAndItsValues() {
    project.fileRoute("t", "primary_key: id");
    project.expect(
        0,
        "sql",
        "create table t (id bigint, v text, note text); insert into t values (7, 'mine', 'kept')");
    drop(1, "id,v", "1,a");
    drop(2, "id,v", "1,b");
    drop(3, "id,v", "2,b");
    project.run();
    undo(0, 3);
    project.expect(0, "sql", "update t set note = 'by hand' where id = 1");
    assertThat(undo(1, 2)).contains("your own column note", "rebuild t");
    project.assertRows("select id, v, note from t order by 1", "1|b|by hand", "7|mine|kept");
  }

  @ParameterizedTest
  @EnumSource
  void aFactKeepsTheKeyOfARecordThatHasLeftItsDimensionButNotOfOneThatIsUndone(
      TestWarehouse warehouse) {
    use(warehouse);
    project.fileRoute("t", DATED, FULL + "targets: {t: {strategy: mirror, surrogate_key: sk}}");
    project.fileRoute(
        "f", "primary_key: n\ntargets: {f: {lookups: {sk: {target: t, match: {id: id}}}}}");
    drop(1, "id", "1", "2", "3");
    project.drop("f", "wrong.csv", "n,id\n7,1\n");
    project.drop("f", "1.csv", "n,id\n1,1\n2,2\n");
    project.run();
    drop(2, "id", "1", "3");
    drop(3, "id", "1", "3", "9");
    project.drop("f", "2.csv", "n,id\n9,9\n");
    project.run();

    project.expect(0, "undo", "f", "--file", "wrong.csv", "--yes");
    project.assertRows("select n, sk from f order by n", "1|1", "2|2", "9|5");

    undo(0, 3);
    project.assertRows("select n, sk from f order by n", "1|1", "2|2");
    project.assertRows("select state, record ->> 'n' from pannier.queue", "waiting|9");
  }

  @Test
  void aGapInTheHistoryOfDetailsIsNamed() {
    try (TestApi api = new TestApi()) {
      api.on("/", request -> TestApi.json("[{'line': 'a'}]"));
      project.fileRoute("t", DATED, FULL);
      project.route(
          "lines",
          "source: {http: {url: '%s/{parent.id}'}}\nparent: t\nprimary_key: line"
              .formatted(api.url()));
      drop(1, "id,v", "1,a", "2,a", "3,a");
      project.run();
      drop(2, "id,v", "1,a", "2,a");
      project.run();
      drop(3, "id,v", "1,a", "2,a", "3,b");
      project.run();

      assertThat(undo(3, 2)).contains("details of 1 record", "keeps that gap");

      project.run();
      project.assertRows("select count(*) from lines", "3");
    }
  }
}
