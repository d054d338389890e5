package dev.pannier.serve;

import static dev.pannier.testing.Waiting.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.config.Project;
import dev.pannier.state.ScheduleStore;
import dev.pannier.testing.Endpoint;
import dev.pannier.testing.Serving;
import dev.pannier.testing.TestProject;
import dev.pannier.testing.TestWarehouse;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Warehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ReloadTest extends ServeFixture {
  private static final String REFUSED = "serve failed configuration";
  private static final String RECOVERED = "serve recovered configuration";

  @Test
  void aRunUsesTheRuleThatWasWrittenJustBeforeIt() {
    TestProject project = project(TestWarehouse.DUCKDB);
    project.fileRoute("t", "primary_key: id");
    project.drop("t", "1.csv", "id,email\n1,ann@example.com\n");
    try (Serving serving = new Serving(project)) {
      until(() -> project.assertRows("select id from t", "1"));
      project.fileRoute("t", "primary_key: id\ndrop: [email]");
      project.drop("t", "2.csv", "id,email\n2,bo@example.com\n");
      until(() -> project.assertRows("select id from t order by id", "1", "2"));
    }
    project.assertRows("select count(*) from psa.t where cast(_record as text) like '%bo@%'", "0");
    assertThat(hook.alerts()).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void routesComeChangeAndGoBesideALongRun(TestWarehouse warehouse) throws Exception {
    TestProject project = project(warehouse);
    try (Endpoint slow = new Endpoint()) {
      slow.answer(query -> reply.join());
      project.route("slow", slow.asSource() + "schedule: 1d");
      project.route("daily", api.asSource() + "schedule: 1d");
      project.route("gone", api.asSource() + "schedule: 1d");
      try (Serving serving = QuickServing.of(project)) {
        awaitPage(serving, "/metrics", ok("daily", 1), ok("gone", 1));
        until(() -> assertThat(slow.requests()).isOne());
        askForRun(serving, "slow");

        Files.delete(folder.resolve("routes/gone.yaml"));
        project.configure(Serving.SERVER + hook.asWebhook() + "timezone: Asia/Tokyo");
        project.route(
            "daily", api.asSource() + "schedule: 1d\ntargets: {daily: {derive: {twice: id * 2}}}");
        project.route("added", api.asSource() + "schedule: 1d");
        awaitPage(serving, "/metrics", ok("added", 1), ok("daily", 2));
        project.assertRows("select twice from daily", "2");
        assertThat(serving.send("POST", "/run?route=gone").statusCode()).isEqualTo(404);

        reply.complete(ONE_RECORD);
        awaitPage(serving, "/metrics", ok("slow", 2));
      }
      assertThat(slow.requests()).as("the firing and the asked run").isEqualTo(2);
    }
    assertThat(api.requests()).as("one firing of each route").isEqualTo(3);
    project.assertRows(
        "select route from pannier.schedules where due_at > now() order by 1",
        "added",
        "daily",
        "slow");
    assertThat(hook.alerts()).isEmpty();
  }

  @Test
  void nodesWithDifferentRoutesKeepEachOthersSchedules(@TempDir Path elsewhere) throws IOException {
    TestProject project = project(TestWarehouse.POSTGRES);
    project.route("daily", api.asSource() + "schedule: 1d");
    TestProject newer = new TestProject(elsewhere, TestWarehouse.DUCKDB);
    newer.write("config/pannier.yaml", Files.readString(folder.resolve("config/pannier.yaml")));
    newer.route("often", api.asSource() + "schedule: 1s");
    try (Serving serving = QuickServing.of(project)) {
      awaitPage(serving, "/metrics", ok("daily", 1));
      until(
          () ->
              project.assertRows(
                  "select route from pannier.schedules where due_at > now()", "daily"));
    }
    String all = "select route, due_at from pannier.schedules order by 1";
    String daily = project.rows(all).get(0);
    try (Serving other = QuickServing.of(newer)) {
      awaitPage(other, "/metrics", "pannier_last_run_timestamp_seconds{route=\"often\"}");
    }
    List<String> left = project.rows(all);
    assertThat(left).hasSize(2).startsWith(daily);

    project.route("added", api.asSource() + "schedule: 1d");
    try (Serving serving = QuickServing.of(project)) {
      awaitPage(serving, "/metrics", ok("added", 1));
    }
    assertThat(project.rows(all)).hasSize(3).containsAll(left);
    project.assertRows("select count(*) from pannier.runs where route = 'daily'", "1");
  }

  @Test
  void aScheduleThatWasRemovedWhileServeWasDownIsNotShown() {
    TestProject project = project(TestWarehouse.POSTGRES);
    project.route("t", api.asSource() + "schedule: 1d");
    project.route("kept", api.asSource() + "schedule: 1d");
    try (Serving serving = QuickServing.of(project)) {
      until(
          () ->
              project.assertRows(
                  "select count(*) from pannier.schedules where due_at > now()", "2"));
    }
    project.route("t", api.asSource());

    Project read = Project.read(folder, project.environment());
    try (Warehouse opened = QuickServing.warehouseOf(project);
        Session session = opened.open()) {
      assertThat(new ScheduleStore(session).firings(read.routes())).containsOnlyKeys("kept");
    }
  }

  private static String ok(String route, int runs) {
    return "pannier_runs_total{route=\"%s\",status=\"ok\"} %d\n".formatted(route, runs);
  }

  @Test
  void theLastGoodConfigurationGoesOn() {
    TestProject project = project(TestWarehouse.DUCKDB);
    project.fileRoute("t", "primary_key: id");
    project.drop("t", "1.csv", "id,n\n1,1\n");
    try (Serving serving = QuickServing.of(project)) {
      until(() -> project.assertRows("select id from t", "1"));
      project.fileRoute("t", "primary_kye: id");
      awaitPage(serving, "/", "routes/t.yaml:2", "primary_kye");
      project.fileRoute("t", "primary_key: id\ntargets: {t: {derive: {twice: n *}}}");
      awaitPage(serving, "/", "derive: twice");
      project.fileRoute("t", "primary_key: n");
      awaitPage(serving, "/queue", "primary_key was");
      project.drop("t", "2.csv", "id,n\n1,2\n");
      until(() -> project.assertRows("select id, n from t", "1|2"));
      project.fileRoute("t", "primary_key: id");
      awaitAlerts(REFUSED, RECOVERED);

      project.write("config/pannier.yaml", "");
      awaitPage(serving, "/", "has become empty");
      project.configure(Serving.SERVER + "warehouse: {url: 'jdbc:duckdb:other.duckdb'}");
      awaitPage(serving, "/", "other.duckdb", "Restart");
      awaitAlerts(REFUSED, RECOVERED, REFUSED);
    }
    assertThat(folder.resolve("other.duckdb")).doesNotExist();
  }

  @Test
  void variablesAlertsAndTheTokenFollowButThePortStays() throws Exception {
    TestProject project = project(TestWarehouse.DUCKDB);
    String alerts = "alerts: [{webhook: {url: '${HOOK}'}}]\n";
    project.write(".env", "HOOK=" + api.url() + "\n");
    project.configure(Serving.SERVER + alerts);
    try (Serving serving = QuickServing.of(project)) {
      project.write(".env", "HOOK=" + hook.url() + "\n");
      project.configure("server: {port: 1, token: sesame-42}\n" + alerts);
      until(() -> assertThat(serving.send("GET", "/").statusCode()).isEqualTo(401));
      assertThat(serving.send("GET", "/", "Authorization", "Bearer sesame-42").body())
          .contains("Restart serve to move this page to 127.0.0.1:1.");
      project.route("t", "nonsense: true");
      awaitAlerts(REFUSED);
    }
    assertThat(api.requests()).isZero();
  }

  @Test
  void aLoadThatFailedIsTriedAgainAfterAChange() {
    TestProject project = project(TestWarehouse.DUCKDB);
    project.route("t", api.asSource() + "schedule: 1d\ntargets: {t: {derive: {n: twice(id)}}}");
    try (Serving serving = QuickServing.of(project)) {
      awaitAlerts("t failed failed");
      project.expect(0, "sql", "create macro twice(n) as n * 2");
      project.write(".env", "ANY=change\n");
      awaitAlerts("t failed failed", "t recovered failed");
    }
    project.assertRows("select n from t", "2");
    assertThat(api.requests()).isOne();
  }

  @Test
  void aMessageOnItsWayIsStoredOnceWhileItsCamelRouteIsReplaced() throws Exception {
    TestProject project = project(TestWarehouse.DUCKDB);
    project.route("t", "source: camel");
    project.write("routes/in.camel.yaml", feed("file:first?delay=50&moveFailed=refused"));
    try (Warehouse other = QuickServing.warehouseOf(project);
        Serving serving = QuickServing.of(project)) {
      try (Warehouse.Lock busy = other.lock("t", () -> {})) {
        send(project, "first", 1);
        awaitPage(serving, "/", "running");
        project.write("routes/in.camel.yaml", feed("file:first?delay=60"));
        project.route(
            "t", "source: camel\nexpect: {max_rows: 9}\ntargets: {t: {derive: {twice: n * 2}}}");
        project.route("added", api.asSource() + "schedule: 1d");
        until(() -> project.assertRows("select id from added", "1"));
        awaitPage(serving, "/", "The changed Camel routes start once");
      }
      send(project, "first", 2);
      until(() -> project.assertRows("select twice from t order by 1", "2", "4"));

      project.write(
          "routes/in.camel.yaml",
          feed("file:none?autoCreate=false&startingDirectoryMustExist=true"));
      awaitAlerts(REFUSED);
      send(project, "first", 3);
      until(() -> project.assertRows("select n from t order by 1", "1", "2", "3"));

      project.write(".env", "INBOX=second\n");
      project.write("routes/in.camel.yaml", feed("file:{{env:INBOX}}?delay=50"));
      send(project, "second", 4);
      until(() -> project.assertRows("select n from t order by 1", "1", "2", "3", "4"));
      awaitAlerts(REFUSED, RECOVERED);
    }
  }

  private static String feed(String from) {
    return "- from: {uri: '%s', steps: [{to: 'pannier:t'}]}\n".formatted(from);
  }

  private void send(TestProject project, String inbox, int number) throws IOException {
    Path part = project.write(inbox + "/.part", "{\"n\": " + number + "}");
    Files.move(part, part.resolveSibling(number + ".json"));
  }

  @Test
  void manyReloadsLeaveNoThreadBehindAndRestartNoCamelRoute() throws Exception {
    TestProject project = project(TestWarehouse.DUCKDB);
    project.route("t", "source: camel");
    project.write("routes/in.camel.yaml", feed("file:kept?noop=true&initialDelay=0"));
    send(project, "kept", 1);
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    try (Serving serving = QuickServing.of(project)) {
      for (int round = 0; round < 4; round++) {
        Files.deleteIfExists(folder.resolve("routes/r" + (round - 1) + ".yaml"));
        project.route("r" + round, api.asSource() + "schedule: 1d");
        awaitPage(serving, "/metrics", ok("r" + round, 1));
      }
      until(
          () ->
              assertThat(Thread.getAllStackTraces().keySet())
                  .filteredOn(thread -> !before.contains(thread))
                  .map(thread -> thread.getName().replaceFirst(".* - ", ""))
                  .filteredOn(
                      name -> name.matches("timer://serve.arrivals|http-deadline|stuck runs"))
                  .containsExactlyInAnyOrder(
                      "timer://serve.arrivals", "http-deadline", "stuck runs"));
    }
    project.assertRows("select n from t", "1");
  }

  @Test
  void aFileIsNotTakenWhileItIsBeingWritten() throws Exception {
    TestProject project = project(TestWarehouse.DUCKDB);
    project.route("t", "a: 1\nb: 2\n");
    ProjectFiles inUse = ProjectFiles.read(folder);
    SettledFiles files = new SettledFiles(folder, inUse, Duration.ofMinutes(1));
    project.route("t", "a: 1\n");
    assertThat(ProjectFiles.read(folder).shortenedSince(inUse)).containsExactly("routes/t.yaml");
    CompletableFuture<Optional<ProjectFiles>> taken = new CompletableFuture<>();
    Thread looking = new Thread(() -> taken.complete(files.await(inUse)));
    looking.start();
    until(() -> assertThat(looking.getState()).isEqualTo(Thread.State.TIMED_WAITING));
    project.route("t", "a: 1\nb: 2\n");
    assertThat(taken.get()).contains(inUse);
  }
}
