package dev.pannier.serve;

import static dev.pannier.testing.HealthAssertions.assertStatus;
import static dev.pannier.testing.HealthAssertions.awaitHealth;
import static dev.pannier.testing.HealthAssertions.awaitMetric;
import static dev.pannier.testing.Waiting.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.testing.OtherProgram;
import dev.pannier.testing.PannierProcess;
import dev.pannier.testing.Postgres;
import dev.pannier.testing.Relay;
import dev.pannier.testing.Serving;
import dev.pannier.testing.TestProject;
import dev.pannier.testing.TestWarehouse;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Warehouse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Health as the page, the metrics and `status` show it while `serve` is up. */
class ServeHealthTest extends ServeFixture {
  @Test
  void removingAFileEndsWhatItCaused() throws Exception {
    TestProject project = project(TestWarehouse.DUCKDB);
    project.fileRoute("t", "primary_key: id\nextract: full");
    project.drop("t", "1.csv", "id,city\n1,Bonn\n");
    Path narrower = project.drop("t", "2.csv", "id\n1\n");
    try (Serving serving = QuickServing.of(project)) {
      awaitHealth(project, serving, "t", "failed", "--allow-deletes");
      Files.delete(narrower);
      awaitHealth(project, serving, "t", "ok");
      awaitAlerts("t failed failed", "t recovered failed");

      project.drop("t", "3.json", "[{");
      awaitHealth(project, serving, "t", "failed", "failed/3.json");
      Files.delete(folder.resolve("inbox/t/failed/3.json"));
      awaitHealth(project, serving, "t", "ok");
    }
  }

  @Test
  void aFailedFileThatWasRemovedWhileServeWasDownEndsItsFailure() throws Exception {
    TestProject project = project(TestWarehouse.DUCKDB);
    project.fileRoute("t", "primary_key: id");
    project.drop("t", "1.csv", "id\n1\n");
    project.drop("t", "2.json", "[{");
    project.expect(1, "run");
    Files.delete(folder.resolve("inbox/t/failed/2.json"));

    try (Serving serving = QuickServing.of(project)) {
      awaitHealth(project, serving, "t", "ok");
    }
  }

  @Test
  void anUpstreamThatCannotBePolledFailsItsRouteUntilItCan() {
    TestProject project = project(TestWarehouse.DUCKDB);
    project.route("t", "source: camel");
    project.write(
        "routes/feed.camel.yaml",
        """
        - from:
            uri: "file:inbox/t?initialDelay=0&delay=100&autoCreate=false&directoryMustExist=true"
            steps:
              - to: pannier:t
        """);
    try (Serving serving = QuickServing.of(project)) {
      awaitHealth(project, serving, "t", "failed", "feed.camel.yaml cannot be polled (");
      awaitMetric(serving, "route_failing{route=\"t\"} 1");
    }
    assertStatus(project, "t", "failed");

    project.write("inbox/t/.keep", "");
    try (Serving serving = QuickServing.of(project)) {
      awaitHealth(project, serving, "t", "new");
      awaitAlerts("t failed upstream", "t recovered upstream");
    }
  }

  @Test
  void aKilledRunIsInterruptedUntilAnotherHasDoneItsWork() throws Exception {
    TestProject project = project(TestWarehouse.DUCKDB);
    project.route("t", api.asSource() + "\nprimary_key: id");
    api.answer(query -> "[{\"id\": 1}, {\"name\": \"no key\"}]");
    project.expect(3, "run");
    api.answer(query -> reply.join());
    try (PannierProcess killed = new PannierProcess(project, "run")) {
      until(() -> assertThat(api.requests()).isEqualTo(2));
      assertStatus(project, "t", "running", "1 dead letter");
    }
    try (Serving serving = QuickServing.of(project)) {
      awaitHealth(project, serving, "t", "interrupted", "was interrupted");
      awaitMetric(serving, "route_running{route=\"t\"} 0");
      project.assertRows(
          "select status from pannier.runs order by run_id", "warning", "interrupted");
      project.expect(0, "queue", "drop", "--yes");

      project.expect(0, "load");
      assertStatus(project, "t", "interrupted");
      reply.complete(ONE_RECORD);
      project.run();
      awaitHealth(project, serving, "t", "ok");
    }
  }

  @Test
  void eachNodeShowsTheOthersRunAsRunningAndADeadOnesAsInterrupted() throws Exception {
    TestProject project = project(TestWarehouse.POSTGRES);
    api.answer(query -> reply.join());
    project.route("ours", api.asSource());
    project.route("theirs", api.asSource());
    try (PannierProcess other = new PannierProcess(project, "serve");
        Serving serving = QuickServing.of(project)) {
      until(() -> Serving.send(other.port(), "GET", "/health"));
      until(() -> assertThat(serving.send("POST", "/run?route=ours").statusCode()).isLessThan(400));
      until(
          () ->
              assertThat(Serving.send(other.port(), "POST", "/run?route=theirs").statusCode())
                  .isLessThan(400));
      awaitMetric(serving, "route_running{route=\"theirs\"} 1");
      until(
          () ->
              assertThat(Serving.send(other.port(), "GET", "/metrics").body())
                  .contains("pannier_route_running{route=\"ours\"} 1"));
      project.assertRows("select status from pannier.runs", "running", "running");

      other.kill();
      awaitHealth(project, serving, "theirs", "interrupted");
      assertStatus(project, "ours", "running");
      reply.complete(ONE_RECORD);
      awaitHealth(project, serving, "ours", "ok");
    }
  }

  @Test
  void whileTheFileIsHeldAllSaySoAndServeStillStops() throws Exception {
    TestProject project = project(TestWarehouse.DUCKDB);
    project.route("t", api.asSource());
    project.run();
    try (Warehouse other = QuickServing.warehouseOf(project);
        Serving serving = QuickServing.impatient(project)) {
      awaitHealth(project, serving, "t", "ok");
      try (OtherProgram console = new OtherProgram(folder.resolve("data/warehouse.duckdb"))) {
        assertAllSay(serving, "another program keeps");
      }
      awaitMetric(serving, "warehouse_up 1");
      until(() -> assertThat(serving.send("GET", "/health").statusCode()).isEqualTo(200));

      try (Session holding = other.open();
          serving) {
        assertAllSay(serving, "another Pannier process is working");
      }
    }
    project.run();
  }

  @Test
  void whilePostgresIsSilentAllSaySo() throws Exception {
    TestProject project = project(TestWarehouse.DUCKDB);
    Relay relay = new Relay(Postgres.newDatabase());
    project.configure(Serving.SERVER + "warehouse: {url: '" + relay.url() + "', user: postgres}");
    project.route("t", api.asSource());
    try (Serving serving = QuickServing.impatient(project);
        relay) {
      awaitMetric(serving, "warehouse_up 1");
      relay.silenceAll();
      assertAllSay(serving, "has not answered");
    }
  }

  /** A request that waited for the warehouse would fail by its own time-out. */
  private static void assertAllSay(Serving serving, String trouble) throws Exception {
    awaitPage(serving, "/", trouble);
    for (String page : List.of("/queue", "/route?route=t", "/run?id=1", "/record")) {
      assertThat(serving.send("GET", page).body()).contains(trouble);
    }
    assertThat(serving.send("POST", "/run?route=t").body()).contains(trouble);
    assertThat(serving.send("GET", "/health").statusCode()).isEqualTo(503);
    assertThat(serving.send("GET", "/metrics").body())
        .contains("pannier_warehouse_up 0\n", "pannier_warehouse_read_timestamp_seconds ")
        .doesNotContain("pannier_route_health");
  }

  @Test
  void aFileIsTakenFromOneOfManyFoldersAndAlsoWhenItGrows() throws Exception {
    TestProject project = project(TestWarehouse.DUCKDB);
    IntStream.range(0, 45).forEach(n -> project.fileRoute("r" + n, "primary_key: id"));
    try (Serving serving = QuickServing.of(project)) {
      project.drop("r44", "1.csv", "id\n1\n");
      awaitHealth(project, serving, "r44", "ok");
      try (Stream<Path> files = Files.walk(folder.resolve("inbox/r44/archive"))) {
        Path archived = files.filter(Files::isRegularFile).findFirst().orElseThrow();
        Files.writeString(archived, "2\n", StandardOpenOption.APPEND);
      }
      awaitMetric(serving, "records_loaded_total{route=\"r44\"} 2");
    }
  }
}
