package dev.pannier.load;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.testing.TestProject;
import dev.pannier.testing.TestWarehouse;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A first load takes its own ways, and must give what a rebuild from the PSA gives. */
class FirstLoadTest {
  private static final int ROWS = 5000;
  private static final String STEPS =
      "select step, affected from pannier.steps where run_id = 1 and target = 't' and step in"
          + " ('create table',  'insert') order by position";

  @TempDir Path folder;
  private TestProject project;

  private void start(TestWarehouse warehouse, String route) {
    project = new TestProject(folder, warehouse);
    project.fileRoute("t", route);
  }

  private void deliver(String name, String header, IntFunction<String> row) {
    project.drop(
        "t",
        name,
        IntStream.rangeClosed(1, ROWS).mapToObj(row).collect(joining("\n", header + "\n", "\n")));
  }

  private void assertRebuildKeeps(String query) {
    List<String> first = project.rows(query);
    project.expect(0, "rebuild", "t");
    assertThat(project.rows(query)).isEqualTo(first);
  }

  @ParameterizedTest
  @EnumSource
  void rowsGoStraightIntoTheTableAlsoWhenATypeChangesLate(TestWarehouse warehouse) {
    start(warehouse, "primary_key: id");
    deliver("1.csv", "id,amount,day", id -> id + "," + (id == 4000 ? "0.25" : "2") + ",2025-03-01");

    project.run();

    project.assertRows(STEPS, "create table|0", "create table|0");
    project.assertRows(
        "select count(*), sum(amount), count(distinct _loaded_at), min(_run_id), count(_deleted_at)"
            + " from t",
        "5000|9998.25|1|1|0");
    assertRebuildKeeps("select id, amount, day, _key from t order by id");
  }

  @ParameterizedTest
  @EnumSource
  void theRowsFromADeadLetterOnAreStaged(TestWarehouse warehouse) {
    start(
        warehouse,
        """
        primary_key: id
        deletes: {flag: gone}
        targets: {t: {strategy: mirror, columns: {amount: bigint}}}
        """);
    deliver(
        "1.csv",
        "id,amount,gone",
        id -> id + "," + (id == 3001 ? "many" : "1") + "," + (id == 4000));

    project.expect(3, "run");

    project.assertRows(STEPS, "create table|0", "insert|1998");
    project.assertRows(
        "select count(*), count(distinct id), count(distinct _loaded_at) from t where id not in"
            + " (3001, 4000)",
        "4998|4998|1");
    project.assertRows("select (select count(*) from t), loaded from pannier.runs", "4998|4998");
  }

  @ParameterizedTest
  @EnumSource
  void aRouteWhoseRecordsAreAllErasedGetsAnEmptyTable(TestWarehouse warehouse) {
    start(warehouse, "primary_key: id");
    project.drop("t", "1.csv", "id\n1\n");
    project.expect(0, "collect");
    project.expect(0, "erase", "t", "--key", "1", "--files", "--yes");

    project.expect(0, "load");

    project.assertRows("select count(*) from t", "0");
  }

  @ParameterizedTest
  @ValueSource(strings = {"events", "refs", "versions", "steps"})
  void aHistoryMayHaveAnEverydayName(String name) {
    start(
        TestWarehouse.DUCKDB,
        "primary_key: id\nextract: delta\ntargets: {%s: {strategy: scd2, surrogate_key: sk}, t: {lookups: {sk: {target: %1$s, match: {id: id}}}}}"
            .formatted(name));
    project.drop("t", "1.csv", "id,v\n1,a\n");
    project.run();
    project.drop("t", "2.csv", "id,v\n1,b\n");
    project.run();

    project.assertRows("select d.v from t join " + name + " d using (sk)", "b");
  }

  @Test
  void aTextKeyThatVersionsShareCanTakeAnotherType() {
    String route = "primary_key: id\ntargets: {t: {strategy: append, columns: {id: %s}}}";
    start(TestWarehouse.POSTGRES, route.formatted("text"));
    project.drop("t", "1.csv", "id\n10\n9\n");
    project.run();
    String method =
        "select substring(indexdef from 'USING (.*)') from pg_indexes where indexname ="
            + " 't__by__id'";
    project.assertRows(method, "spgist (id)");

    project.fileRoute("t", route.formatted("bigint"));
    project.run();

    project.assertRows("select id from t order by id", "9", "10");
    project.assertRows(method, "btree (id)");
  }

  @Test
  void aHistoryIsDatedByItsCursorsBeforeTheyAreInThePsa() {
    start(
        TestWarehouse.POSTGRES,
        """
        primary_key: id
        incremental: {cursor_field: at}
        extract: delta
        targets: {t: {strategy: scd2, surrogate_key: sk}}
        """);
    deliver(
        "1.csv",
        "id,at",
        id -> (id * 7 % ROWS) + ",2025-03-%02dT10:00:00.123456789Z".formatted(1 + id % 28));

    project.run();

    project.assertRows("select count(*), count(distinct sk) from t", "5000|5000");
    assertRebuildKeeps(
        "select sk, id, at, _key, _valid_from, _valid_to, _version from t order by id");
  }

  @Test
  void anExtractThatFailsToCommitLeavesNoTable() {
    start(TestWarehouse.POSTGRES, "primary_key: id");
    project.run();
    project.expect(0, "sql", "alter table pannier_keys.t add constraint few check (_seq < 10)");
    deliver("1.csv", "id", String::valueOf);

    assertThat(project.expect(1, "run")).contains("few");

    project.assertRows("select count(*) from pg_tables where schemaname = 'public'", "0");
    project.assertRows("select count(*) from pannier.steps where target is not null", "0");
    project.expect(0, "sql", "alter table pannier_keys.t drop constraint few");
    project.run();
    project.assertRows("select count(*) from t", "5000");
  }

  @Test
  void anExtractThatFollowsUnannouncedIsInTheSameLoad() {
    start(TestWarehouse.DUCKDB, "primary_key: id");
    deliver("1.csv", "id,v", id -> id + ",1");
    deliver("2.csv", "id,v", id -> id + ",2");
    project.expect(0, "collect");
    project = new TestProject(folder, TestWarehouse.POSTGRES);

    project.expect(0, "run", "--replay");

    project.assertRows("select v, count(*) from t group by v", "2|5000");
    project.assertRows(STEPS, "create table|0", "insert|5000");
  }
}
