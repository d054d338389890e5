package dev.pannier.serve;

import static dev.pannier.testing.HealthAssertions.awaitMetric;
import static dev.pannier.testing.Waiting.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.app.Engine;
import dev.pannier.app.Job;
import dev.pannier.config.Project;
import dev.pannier.record.Progress;
import dev.pannier.state.RunStatus;
import dev.pannier.status.RunResult;
import dev.pannier.testing.PannierProcess;
import dev.pannier.testing.Serving;
import dev.pannier.testing.TestProject;
import dev.pannier.testing.TestWarehouse;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Warehouse;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class StuckRunsTest extends ServeFixture {
  private static final Duration SOON = Duration.ofMillis(600);

  @Test
  void aRunThatWaitsForALockIsAnnouncedWithoutServe() {
    TestProject project = project(TestWarehouse.POSTGRES);
    project.route("t", api.asSource());
    Project read = Project.read(folder, project.environment());
    try (Engine engine = new Engine(read, Progress.SILENT, SOON)) {
      CompletableFuture<List<RunResult>> run;
      engine.checkIdentities(read.routes());
      try (Warehouse.Lock other = engine.warehouse().lock("t", () -> {})) {
        run = CompletableFuture.supplyAsync(() -> engine.run(read.routes(), Job.RUN));
        until(
            () ->
                assertThat(hook.bodies())
                    .anyMatch(body -> body.contains("waiting for another run")));
        assertThat(hook.alerts()).endsWith("t failed failed");
      }
      assertThat(run.join()).map(RunResult::status).containsExactly(RunStatus.OK);
    }
    assertThat(hook.alerts()).endsWith("t failed failed", "t recovered failed");
  }

  @Test
  void aQueryMayTakeAsLongAsItsTimeout() {
    TestProject project = project(TestWarehouse.POSTGRES);
    project.route("t", "source: {jdbc: {query: 'select 1 as n from pg_sleep(1)', timeout: 5m}}");
    Project read = Project.read(folder, project.environment());
    try (Engine engine = new Engine(read, Progress.SILENT, SOON)) {
      assertThat(engine.run(read.routes(), Job.RUN))
          .map(RunResult::status)
          .containsExactly(RunStatus.OK);
    }
    assertThat(hook.alerts()).isEmpty();
  }

  @Test
  void healthEndsWhenEverySlotIsStuck() {
    TestProject project = project(TestWarehouse.DUCKDB);
    api.answer(query -> reply.join());
    IntStream.range(0, 8).forEach(n -> project.route("r" + n, api.asSource() + "schedule: 1d"));
    try (Serving serving = QuickServing.stuckAfter(SOON, project)) {
      until(() -> assertThat(api.requests()).isEqualTo(8));
      awaitHealth(serving, 503, "runs stuck");
      awaitPage(serving, "/", "r7: it has made no progress");
      awaitMetric(serving, "route_failing{route=\"r7\"} 1");
      until(() -> assertThat(hook.alerts()).contains("r7 failed failed"));
      reply.complete(ONE_RECORD);
      awaitHealth(serving, 200, "ok");
      until(() -> assertThat(hook.alerts()).contains("r7 recovered failed"));
    }
  }

  @Test
  void aRunThatIsAbandonedIsOnRecordAsInterrupted() {
    TestProject project = project(TestWarehouse.DUCKDB);
    api.answer(query -> reply.join());
    project.route("t", api.asSource());
    Project read = Project.read(folder, project.environment());
    try (Engine engine = new Engine(read, Progress.SILENT)) {
      CompletableFuture<?> run =
          CompletableFuture.supplyAsync(() -> engine.runIf(read.route("t"), Job.RUN, () -> true));
      try {
        until(() -> assertThat(api.requests()).isOne());
        engine.abandonRuns();
        List<String> statuses =
            engine
                .warehouse()
                .ask(
                    session -> session.list("select status from pannier.runs", row -> row.text(1)));
        assertThat(statuses).containsExactly("interrupted");
      } finally {
        reply.complete(ONE_RECORD);
        run.join();
      }
    }
  }

  @Test
  void healthEndsWhileTheDuckDbFileIsHeld() {
    TestProject project = project(TestWarehouse.DUCKDB);
    try (Serving serving = QuickServing.impatient(project);
        Warehouse other = QuickServing.warehouseOf(project)) {
      try (Session holding = other.open()) {
        awaitHealth(serving, 503, "warehouse unreachable");
      }
      awaitHealth(serving, 200, "ok");
    }
  }

  @Test
  void runsThatAreKilledTimeAfterTimeAreAnnounced() throws Exception {
    TestProject project = project(TestWarehouse.DUCKDB);
    api.answer(query -> reply.join());
    project.route("t", api.asSource());
    for (int begun : List.of(1, 2)) {
      try (PannierProcess killed = new PannierProcess(project, "run")) {
        until(() -> assertThat(api.requests()).isEqualTo(begun));
      }
    }
    assertThat(hook.alerts()).isEmpty();

    CompletableFuture<String> third = CompletableFuture.supplyAsync(project::run);
    awaitAlerts("t failed failed");
    assertThat(hook.bodies().get(0)).contains("2 runs in a row were cut short");
    reply.complete(ONE_RECORD);
    third.join();
    project.run();
    assertThat(hook.alerts()).containsExactly("t failed failed", "t recovered failed");
  }

  private static void awaitHealth(Serving serving, int code, String status) {
    until(
        () -> {
          HttpResponse<String> health = serving.send("GET", "/health");
          assertThat(health.statusCode()).isEqualTo(code);
          assertThat(health.body()).contains(status);
        });
  }
}
