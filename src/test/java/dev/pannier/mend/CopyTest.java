package dev.pannier.mend;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.testing.Postgres;
import dev.pannier.testing.TestProject;
import dev.pannier.testing.TestWarehouse;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CopyTest {
  private static final List<String> TABLES =
      List.of(
          "dim",
          "daily",
          "log_latest",
          "fact",
          "own",
          "psa.people",
          "psa.\"orders#undone\"",
          "pannier_keys.people",
          "pannier.queue",
          "pannier.files",
          "pannier.extracts");

  @TempDir Path folder;

  private static Map<String, List<String>> contents(TestProject project) {
    return TABLES.stream()
        .collect(
            Collectors.toMap(
                table -> table,
                table -> project.rows("select * from " + table).stream().sorted().toList()));
  }

  private static void moveTo(TestProject project, String url) {
    project.write(
        "config/pannier.yaml",
        "warehouse: {url: '" + url + (url.contains("duckdb") ? "'}" : "', user: postgres}"));
  }

  @Test
  void everythingGoesToPostgresAndBackWithWhatNoRefillWouldGive() {
    TestProject project = new TestProject(folder, TestWarehouse.DUCKDB);
    project.fileRoute(
        "people",
        "as_of: yyyy-MM-dd",
        """
        primary_key: id
        extract: full
        deletes: {max_shrink: 100%}
        targets:
          dim: {strategy: mirror, surrogate_key: sk, columns: {ratio: double}}
          daily: {strategy: snapshot}
          log: {strategy: append, check: [id <> 3]}
          own: {select: [id]}
        """);
    project.fileRoute(
        "orders",
        "primary_key: id\ntargets: {fact: {lookups: {sk: {target: dim, match: {person: id}}}}}");
    project.expect(
        0,
        "sql",
        "create table own (id integer, tag uuid); insert into own values (99, uuid()); create table"
            + " notes (a int)");
    String rest =
        "{\"id\": 2, \"name\": \"\", \"amount\": -0.000000000000000001, \"at\":"
            + " \"0001-01-01T00:00:00Z\", \"ratio\": 1e-320}\n";
    project.drop(
        "people",
        "2026-01-01.jsonl",
        rest
            + "{\"id\": 1, \"name\": \"Zo\u00eb \\\\ \\\"\\n"
            + "\uD83D\uDEB2\", \"amount\": 12345678901234567890.123456789012345678, \"at\":"
            + " \"2026-03-29T01:30:00.123456Z\", \"ratio\": 0.30000000000000004, \"tags\":"
            + " [1.10]}\n");
    project.drop("orders", "1.csv", "id,person\n10,1\n11,2\n");
    project.run();
    project.drop("orders", "wrong.csv", "id,person\n11,3\n");
    project.expect(0, "collect", "orders");
    project.expect(0, "undo", "orders", "--file", "wrong.csv", "--yes");
    project.drop("people", "2026-01-02.jsonl", rest + "{\"id\": 3}\n");
    project.expect(3, "run");
    project.expect(0, "sql", "delete from daily where extract(day from _snapshot_at) = 1");
    Map<String, List<String>> before = contents(project);

    String server = Postgres.newDatabase();
    assertThat(project.expect(0, "copy", "--to", server, "--user", "postgres"))
        .contains("main.notes");
    assertThat(project.expect(2, "copy", "--to", server, "--user", "postgres"))
        .contains("is not empty");
    moveTo(project, server);
    assertThat(contents(project)).isEqualTo(before);
    project.assertRows(
        "select count(*) from pg_indexes where indexname in ('people__by___seq', 'dim__by__sk',"
            + " 'fact__by__person')",
        "3");
    project.assertRows("select distinct status from pannier.runs where run_id > 7", "ok");

    project.expect(0, "copy", "--to", "jdbc:duckdb:data/back.duckdb");
    for (String url : List.of("jdbc:duckdb:data/back.duckdb", server)) {
      moveTo(project, url);
      assertThat(contents(project)).isEqualTo(before);
      if (url.equals(server)) {
        // The file has gone to the other copy by now.
        project.expect(3, "run", "orders", "--replay");
      } else {
        project.drop("orders", "2.csv", "id,person\n12,3\nx,2\n");
        project.expect(3, "run", "orders");
      }
      project.assertRows("select sk from fact order by id", "2", "1", "3");
      project.assertRows(
          "select count(*) - count(distinct run_id) from pannier.runs union all select"
              + " count(distinct id) from pannier.queue",
          "0",
          "2");
    }
  }

  @Test
  void aCopyThatFailsOrIsCutShortStartsAfresh() {
    TestProject project = new TestProject(folder, TestWarehouse.DUCKDB);
    project.fileRoute("t", "primary_key: id");
    project.drop("t", "1.jsonl", "{\"id\": 1, \"v\": \"a\"}\n{\"id\": 2, \"v\": \"\\u0000\"}\n");
    project.run();
    String server = Postgres.newDatabase();
    String[] copy = {"copy", "--to", server, "--user", "postgres"};
    assertThat(project.expect(1, copy)).contains("a value of v in t holds a NUL", "drop the table");
    project.expect(0, "sql", "drop table t");
    assertThat(project.expect(3, copy)).contains("1 new dead letter");

    // As it is after a kill between the commit and the end.
    Postgres.execute(
        server,
        "insert into pannier.marks select '', 'unfinished copy', max(run_id) from pannier.runs");
    project.drop("t", "2.jsonl", "{\"id\": 3, \"v\": \"c\"}\n");
    project.expect(0, "collect");
    project.expect(3, copy);
    moveTo(project, server);
    project.assertRows("select id from t order by 1", "1", "3");
  }

  @Test
  void whatCannotBeCopiedIsRefusedBeforeAnythingChangesAndNoPasswordShows() {
    TestProject project = new TestProject(folder, TestWarehouse.POSTGRES);
    project.fileRoute(
        "t", "primary_key: id\ntargets: {t: {derive: {third: id / 3.0, word: 'initcap(name)'}}}");
    project.drop("t", "1.csv", "id,name\n1,ann\n");
    project.run();
    String used = Postgres.newDatabase();
    Postgres.execute(used, "create table theirs (a int)");
    assertThat(project.expect(2, "copy", "--to", used, "--user", "postgres"))
        .contains("public.theirs");
    Postgres.execute(used, "create schema pannier");
    project.environment().put("PANNIER_TO_PASSWORD", "from-the-environment");
    assertThat(
            project.expect(
                1,
                "copy",
                "-v",
                "--to",
                used + "x?password=hunter2222",
                "--user",
                "from-the-environment"))
        .contains("Check --to")
        .doesNotContain("hunter2222", "from-the-environment");
    assertThat(project.expect(2, "copy", "--to", "mysql://x")).contains("jdbc:duckdb:");
    project.expect(0, "sql", "alter table t add column place point");
    assertThat(project.expect(2, "copy", "--to", "jdbc:duckdb:copy.duckdb"))
        .contains("column place");
    project.assertRows("select count(*) from pannier.runs", "1");

    project.expect(
        0,
        "sql",
        "alter table t drop column place; alter table t add column \"Mine\" int default 5");
    assertThat(project.expect(3, "copy", "--to", "jdbc:duckdb:copy.duckdb"))
        .contains("must be mended", "initcap");
    moveTo(project, "jdbc:duckdb:copy.duckdb");
    project.assertRows("select third, mine from t", "0.33333333333333333333|5");
    assertThat(project.expect(2, "copy", "--to", "jdbc:duckdb:./copy.duckdb"))
        .contains("project's own");
  }
}
