package dev.pannier.mend;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pannier.io.Json;
import dev.pannier.testing.TestApi;
import dev.pannier.testing.TestProject;
import dev.pannier.testing.TestWarehouse;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ExplainTest {
  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource
  void tellsVersionsRowsAndWhatIsQueued(TestWarehouse warehouse) {
    TestProject project = new TestProject(folder, warehouse);
    project.fileRoute(
        "stock",
        "as_of: yyyy-MM-dd",
        """
        primary_key: [shop, day]
        extract: full
        targets: {history: {strategy: scd2, columns: {n: bigint}}, now: {strategy: mirror, columns: {n: text}}}
        """);
    assertThat(project.expect(2, "explain", "stock", "7", "x")).contains("has collected nothing");
    String head = "shop,day,n,city\n8,31/01/2026,1,Ulm\n";
    project.drop("stock", "2026-02-01.csv", head + "7.0,30/01/2026,1,Kiel\n");
    project.drop("stock", "2026-02-02.csv", head + "7,30/01/2026,1,Metz\n");
    project.drop("stock", "2026-02-03.csv", head);
    project.drop("stock", "2026-02-04.csv", head + "7,30/01/2026,many,Metz\n");
    project.expect(3, "run");

    JsonNode story =
        Json.parse(project.call("explain", "stock", "7.0", "30/01/2026", "--json").out());
    assertThat(story.path("versions").findValuesAsText("change"))
        .containsExactly("new", "changed", "deleted", "restored");
    assertThat(story.at("/versions/1/file").asText()).isEqualTo("2026-02-02.csv");
    assertThat(story.at("/versions/3/fields"))
        .hasToString("{\"n\":{\"from\":\"1\",\"to\":\"many\"}}");
    assertThat(story.at("/targets/0/rows").findValuesAsText("city"))
        .containsExactly("Kiel", "Metz");
    assertThat(story.at("/targets/1/rows").findValuesAsText("n")).containsExactly("many");
    assertThat(story.path("queue").findValuesAsText("target")).containsExactly("history");
    assertThat(project.expect(0, "explain", "stock", "7", "2026-01-30"))
        .contains(
            "city: \"Kiel\" -> \"Metz\"",
            "2026-02-03T00:00:00Z",
            "In history (scd2)",
            "does not fit")
        .doesNotContain("Ulm");
    assertThat(project.expect(2, "explain", "stock", "7")).contains("2 parts (shop, day)");
    assertThat(project.expect(2, "explain", "stock", "9", "2026-01-30")).contains("has no record");
    project.assertRows("select count(*) from pannier.runs", "1");

    project.expect(0, "undo", "stock", "--file", "2026-02-04.csv", "--yes");
    assertThat(project.expect(0, "explain", "stock", "7", "2026-01-30"))
        .containsPattern("restored, undone by run 2 +1 +2026-02-04.csv")
        .contains("In now (mirror): no row");
  }

  @ParameterizedTest
  @EnumSource
  void showsDetailsElementsAndOlderVersions(TestWarehouse warehouse) {
    TestProject project = new TestProject(folder, warehouse);
    try (TestApi api = new TestApi()) {
      api.on("/notes", asked -> TestApi.json("[{'n': 1, 'text': 'late'}]"));
      project.fileRoute(
          "orders",
          """
          primary_key: id
          incremental: {cursor_field: v}
          targets: {orders: {}, lines: {unnest: lines}}
          """);
      project.route(
          "notes",
          "source: {http: {url: '"
              + api.url()
              + "/notes', params: {order: '{parent.id}'}}}\n"
              + "parent: {route: orders}\n"
              + "primary_key: n");
      project.drop(
          "orders",
          "1.json",
          "[{\"id\": \"1\", \"v\": 2, \"lines\": [{\"sku\": \"tea\"}]}, {\"id\": \"ab  \", \"v\":"
              + " 2}]");
      project.drop("orders", "2.json", "[{\"id\": \"1\", \"v\": 1, \"lines\": []}]");
      project.run();
    }
    JsonNode story = Json.parse(project.call("explain", "orders", "1", "--json").out());
    assertThat(story.path("versions").findValuesAsText("change")).containsExactly("new", "older");
    assertThat(story.at("/targets/0/rows").findValuesAsText("sku")).containsExactly("tea");
    assertThat(story.at("/details/0/targets/0/rows").findValuesAsText("text"))
        .containsExactly("late");
    assertThat(project.expect(0, "explain", "notes", "1", "1.0")).contains("late");
    assertThat(project.expect(0, "explain", "orders", "ab")).contains("\"ab  \"");
    project.expect(2, "explain", "orders", "1.0");
    project.expect(2, "erase", "orders", "--key", "1.0", "--yes");
    project.expect(0, "erase", "orders", "--key", "1", "--yes");
    assertThat(project.expect(2, "explain", "orders", "1")).contains("has been erased");
  }
}
