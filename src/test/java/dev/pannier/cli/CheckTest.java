package dev.pannier.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.testing.TestApi;
import dev.pannier.testing.TestProject;
import dev.pannier.testing.TestWarehouse;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckTest {
  private TestProject project;

  @BeforeEach
  void start(@TempDir Path folder) {
    project = new TestProject(folder, TestWarehouse.DUCKDB);
  }

  @Test
  void noticesAFieldThatTheReplyFileOrQueryLacks() {
    try (TestApi api = new TestApi()) {
      api.on("/", asked -> TestApi.json("[{'orderId': 1}, {'orderId': 2, 'meta': {'at': 5}}]"));
      String source = "source: {http: {url: '" + api.url() + "?since={since}'}}\n";
      project.route(
          "good",
          source + "primary_key: order_id\nincremental: {cursor_field: meta.at, initial_value: 0}");
      project.route(
          "reply",
          source + "primary_key: order_id\nincremental: {cursor_field: changed, initial_value: 0}");
      project.fileRoute("file", "extract: partition\npartition_by: regoin");
      project.drop("file", "1.csv", "id,region\n1,north\n");
      project.route("query", "source: {jdbc: {query: select 1 as code}}\nprimary_key: id");

      assertThat(project.expect(1, "check"))
          .containsPattern("good +ok")
          .containsPattern("reply +failed .*'changed', which cursor_field")
          .containsPattern("file +failed .*'regoin', which partition_by .*Did you mean 'region'")
          .containsPattern("query +failed .*'id', which primary_key");
    }
  }

  @Test
  void compilesRulesAgainstTheSampleAndWithoutOne() {
    project.fileRoute("empty", "targets: {empty: {derive: {doubled: 'n * 2 +'}}}");
    project.fileRoute("full", "drop: cost\ntargets: {full: {derive: {margin: price - cost}}}");
    project.drop("full", "1.csv", "price,cost\n3,2\n");
    project.fileRoute("good", "targets: {good: {where: price > 1}}");
    project.drop("good", "1.csv", "price\n3\n");

    assertThat(project.expect(1, "check"))
        .containsPattern("empty +failed .*doubled")
        .containsPattern("full +failed .*margin")
        .containsPattern("good +ok")
        .doesNotContainPattern("(empty|full) +ok");
  }

  @Test
  void aCredentialThatTheSourceRepeatsGetsOutNowhere() {
    try (TestApi api = new TestApi()) {
      api.on("/", asked -> TestApi.json("[{'id': 1, 'n': 'x', 'link': '%s'}]", asked.target()));
      project.write(".env", "ANY='hush hush/7'");
      project.route(
          "t",
          "source: {http: {url: '%s', params: {api_key: '${ANY}'}}}\nprimary_key: id\ntargets: {t: {columns: {link: bigint}}}"
              .formatted(api.url()));

      String said =
          project.expect(0, "check", "-v")
              + project.expect(0, "preview", "t", "-v")
              + project.expect(3, "run", "-v")
              + project.expect(0, "queue")
              + project.expect(0, "status")
              + project.rows("select * from pannier.runs")
              + project.rows("select * from pannier.steps");

      assertThat(said).contains("api_key=***").doesNotContain("hush");
      assertThat(api.take().get(0).query()).containsEntry("api_key", "hush hush/7");
    }
  }
}
