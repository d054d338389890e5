package dev.pannier.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pannier.io.Json;
import dev.pannier.testing.TestProject;
import dev.pannier.testing.TestWarehouse;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommandsTest {
  private TestProject project;

  @BeforeEach
  void createProject(@TempDir Path folder) {
    project = new TestProject(folder, TestWarehouse.DUCKDB);
    project.fileRoute("t", "primary_key: id");
  }

  @Test
  void resultsGoToStandardOutputAndTheLogToStandardError() {
    project.drop("t", "1.csv", "id\n1\n2\n");
    TestProject.Outcome outcome = project.call("run", "--json");
    JsonNode result = Json.parse(outcome.out()).get(0);
    assertThat(List.of("route", "status", "received", "changed", "loaded", "dead"))
        .map(key -> result.get(key).asText())
        .containsExactly("t", "ok", "2", "2", "2", "0");
    assertThat(outcome.err()).contains("[t #1] 1.csv: 2 received");
    assertThat(project.call("run").out())
        .containsPattern(
            "route +status +received +new/changed +deleted +loaded +waiting +dead +time");
  }

  @Test
  void aFailedRouteStopsOnlyThoseAfterIt() {
    project.fileRoute("next", "after: t");
    project.fileRoute("unrelated", "");
    project.drop("t", "1.json", "[{");
    project.drop("next", "1.csv", "id\n1\n");
    project.drop("unrelated", "1.csv", "id\n1\n");
    assertThat(project.expect(1, "run")).doesNotContain("\tat ");
    project.assertRows(
        "select route, status, received from pannier.runs order by run_id",
        "t|failed|0",
        "next|failed|0",
        "unrelated|ok|1");
    assertThat(project.expect(0, "status")).contains("1.json", "since t failed");
  }

  @Test
  void wrongUsageRunsNothing() {
    Path file = project.drop("t", "1.csv", "id\n1\n");
    assertThat(project.expect(2, "run", "tt")).contains("Did you mean 't'");
    assertThat(project.expect(2, "run", "--as-of", "soon")).contains("--as-of");
    assertThat(project.expect(2, "run", "--from", "2026-01-01")).contains("incremental");
    assertThat(project.expect(2, "rebuild", "x")).contains("no target 'x'");
    project.expect(2, "rnu");
    assertThat(file).exists();
  }

  @Test
  void helpHasExamplesAndCompletionKnowsTheOptions() {
    assertThat(project.expect(0, "help", "run"))
        .isEqualTo(project.expect(0, "run", "--help"))
        .contains("Examples:");
    assertThat(project.expect(0, "completion")).contains("--allow-deletes");
  }

  @Test
  void stackTracesNeedVerbose() {
    assertThat(project.expect(1, "sql", "select * from nowhere"))
        .contains("nowhere")
        .doesNotContain("\tat ");
    assertThat(project.expect(1, "sql", "select * from nowhere", "--verbose")).contains("\tat ");
  }

  @Test
  void aQueryThatFailsWhileRunningSaysWhyAndRepeatsNothing() {
    String failing =
        "select cast(case when range = 0 then ';x' else '1' end as int) as n from range(2)";
    assertThat(
            project.expect(
                1,
                "sql",
                "create table once (a int); insert into once values (1); " + failing + ";"))
        .contains("Could not convert");
    project.assertRows("select count(*) from once", "1");
    project.route("summary", "source: {jdbc: {query: \"" + failing + "\"}}");
    assertThat(project.expect(1, "run", "summary")).contains("Could not convert");
  }

  @Test
  void sqlNeedsNoneOfTheSourcesVariables() {
    project.configure("connections: {api: {base_url: '${UNSET}'}}");
    project.assertRows("select 1; select 2", "2");
  }

  @Test
  void csvKeepsTextFromBecomingAFormula() {
    String query =
        "select '=1+1' as \"@a\", -5 as b, '-5' as c, ' +cmd' as d, 'x,\"y' as e, null as f, '' as"
            + " g, '-5+A1' as h";
    assertThat(project.call("sql", query, "--format", "csv").out())
        .isEqualTo("'@a,b,c,d,e,f,g,h\n'=1+1,-5,-5,' +cmd,\"x,\"\"y\",,\"\",'-5+A1\n");
  }

  @Test
  void jsonIsExact() {
    String query =
        "select 0.00000001::decimal(20,10) a, date '2026-01-15' b, timestamptz '2026-01-15"
            + " 11:00:00.5+01' c, [1, null] d, 'inf'::double e, 1 a";
    assertThat(project.call("sql", query, "--format", "json").out().strip())
        .isEqualTo(
            "[{\"a\":0.0000000100,\"b\":\"2026-01-15\",\"c\":\"2026-01-15T10:00:00.500Z\",\"d\":[1,null],\"e\":\"Infinity\",\"a_2\":1}]");
  }

  @Test
  void previewShowsColumnsAndChangesNothing() {
    Path file = project.drop("t", "1.csv", "id,Unit Price,name\n1,2.50,bolt\n");
    assertThat(project.expect(0, "preview", "t"))
        .containsPattern("unit_price +decimal\\(18,2\\) +2.50")
        .containsPattern("name +text +bolt");
    assertThat(file).exists();
    assertThat(project.folder().resolve("data/warehouse.duckdb")).doesNotExist();
  }

  @Test
  void checkTriesEachSource() {
    assertThat(project.expect(0, "check")).containsPattern("t +ok");
    project.route("u", "source: {http: {url: 'http://127.0.0.1:1/', retry: {attempts: 1}}}");
    assertThat(project.expect(1, "check")).containsPattern("u +failed");
  }
}
