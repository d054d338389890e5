package dev.pannier.serve;

import static dev.pannier.testing.Waiting.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.testing.Endpoint;
import dev.pannier.testing.Ports;
import dev.pannier.testing.Serving;
import dev.pannier.testing.TestProject;
import dev.pannier.testing.TestWarehouse;
import dev.pannier.warehouse.Warehouse;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ServeTest extends ServeFixture {

  @Test
  void arrivalsLoadAndSetOffWhatDependsOnThem() throws Exception {
    TestProject project = project(TestWarehouse.DUCKDB);
    project.fileRoute("people", "primary_key: id\ntargets: {people: {surrogate_key: sk}}");
    project.fileRoute(
        "sales",
        "primary_key: id\n"
            + "targets: {sales: {lookups: {sk: {target: people, match: {person: id}}}}}");
    project.fileRoute("quiet", "primary_key: id");
    project.route(
        "total", "after: sales\nsource: {jdbc: {query: 'select count(*) as n from sales'}}");
    try (Serving serving = QuickServing.of(project)) {
      project.drop("people", "1.csv", "id\n1\n");
      until(() -> project.assertRows("select id from people", "1"));
      project.drop("sales", "1.csv", "id,person\n1,1\n2,2\n");
      until(() -> project.assertRows("select n from total", "1"));
      project.drop("people", "2.csv", "id\n2\n");
      until(() -> project.assertRows("select n from total", "2"));
      assertThat(serving.send("GET", "/metrics").body())
          .contains(
              "pannier_records_received_total{route=\"sales\"} 2",
              "pannier_records_dead{route=\"quiet\"} 0");
    }
    project.assertRows("select count(*) from pannier.runs where route = 'quiet'", "0");
    assertThat(hook.alerts()).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void missedFiringsRunOnceAndARestartRepeatsNone(TestWarehouse warehouse) {
    TestProject project = project(warehouse);
    project.route("hourly", api.asSource() + "schedule: 1h");
    String due = "select count(*) from pannier.schedules where route = 'hourly' and due_at > now()";
    try (Serving serving = new Serving(project)) {
      until(() -> project.assertRows(due, "1"));
    }
    project.route("often", api.asSource() + "schedule: '* * * * * *'");
    try (Serving serving = new Serving(project)) {
      until(
          () ->
              project.assertRows(
                  "select count(*) > 1 from pannier.runs where route = 'often'", "true"));
    }
    project.assertRows("select count(*) from pannier.runs where route = 'hourly'", "1");

    project.expect(0, "sql", "update pannier.schedules set due_at = due_at - interval '9 hours'");
    try (Serving serving = new Serving(project)) {
      until(() -> project.assertRows(due, "1"));
    }
    project.assertRows("select count(*) from pannier.runs where route = 'hourly'", "2");
  }

  @Test
  void routesThatFireTogetherKeepTheirOrder() {
    TestProject project = project(TestWarehouse.DUCKDB);
    api.answer(
        query ->
            CompletableFuture.supplyAsync(
                    () -> "[{\"id\": 1}]", CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS))
                .join());
    project.route("slow", api.asSource() + "schedule: 1d");
    project.route(
        "a_total",
        "schedule: 1d\nafter: slow\nsource: {jdbc: {query: 'select count(*) as n from slow'}}");
    try (Serving serving = new Serving(project)) {
      until(() -> project.assertRows("select n from a_total", "1"));
    }
  }

  @Test
  void theHalvesKeepTheirOwnTimes() {
    TestProject project = project(TestWarehouse.DUCKDB);
    project.fileRoute("t", "primary_key: id\nschedule: {load: '0 0 29 2 *'}");
    project.route(
        "polled", api.asSource() + "primary_key: id\nschedule: {collect: 1h, load: 500ms}");
    project.drop("t", "1.csv", "id\n1\n");
    try (Serving serving = new Serving(project)) {
      until(
          () ->
              project.assertRows(
                  "select route, pending from pannier.load_status order by 1", "polled|0", "t|1"));
      until(() -> project.assertRows("select id from polled", "1"));
    }
    assertThat(api.requests()).isOne();
  }

  @Test
  void aRouteThatKeepsFailingBacksOffAndRecovers() {
    TestProject project = project(TestWarehouse.DUCKDB);
    try (Endpoint broken = new Endpoint()) {
      broken.answer(query -> null);
      project.route("bad", broken.asSource() + "schedule: 100ms");
      project.route("good", api.asSource() + "schedule: 100ms");
      try (Serving serving = new Serving(project)) {
        until(() -> assertThat(api.requests()).isGreaterThan(3 * Math.max(2, broken.requests())));
        broken.answer(query -> "[{\"id\": 1}]");
        until(
            () ->
                assertThat(hook.alerts())
                    .containsExactly("bad failed failed", "bad recovered failed"));
      }
    }
  }

  @Test
  void aFiringDuringAPauseIsPutOffAndNotDropped() throws Exception {
    TestProject project = project(TestWarehouse.DUCKDB);
    api.answer(query -> null);
    project.route("daily", api.asSource() + "schedule: 1d");
    try (Warehouse warehouse = QuickServing.warehouseOf(project)) {
      // The first firing is due at once, but the scheduler cannot start without this lock.
      Warehouse.Lock schedules = warehouse.lock(".schedules", () -> {});
      try (Serving serving = QuickServing.of(project)) {
        try (schedules) {
          for (String failures : List.of("1", "2", "3")) {
            askForRun(serving, "daily");
            until(
                () ->
                    project.assertRows(
                        "select count(*) from pannier.runs where status = 'failed'", failures));
          }
        }
        until(() -> assertThat(api.requests()).isEqualTo(4));
      }
    }
  }

  @Test
  void silenceIsNoticedWithoutARun() {
    TestProject project = project(TestWarehouse.DUCKDB);
    project.fileRoute("t", "primary_key: id\nexpect: {arrives: 1s}");
    try (Serving serving = new Serving(project)) {
      until(() -> assertThat(hook.alerts()).containsExactly("t expectation arrives"));
      project.assertRows("select count(*) from pannier.runs", "0");
      project.call("run");
      assertThat(hook.alerts()).containsExactly("t expectation arrives");
      project.drop("t", "1.csv", "id\n1\n");
      until(
          () ->
              assertThat(hook.alerts()).startsWith("t expectation arrives", "t recovered arrives"));
    }
  }

  @Test
  void whatWasCollectedBeforeACrashIsLoaded() {
    TestProject project = project(TestWarehouse.DUCKDB);
    project.fileRoute("t", "primary_key: id");
    project.drop("t", "1.csv", "id\n1\n");
    project.expect(0, "collect");
    try (Serving serving = new Serving(project)) {
      until(() -> project.assertRows("select id from t", "1"));
    }
  }

  @Test
  void aWarehouseThatIsDownIsAnnouncedThoughNothingFires() throws Exception {
    TestProject project = project(TestWarehouse.DUCKDB);
    project.configure(
        Serving.SERVER
            + hook.asWebhook()
            + "warehouse: {url: 'jdbc:postgresql://127.0.0.1:"
            + Ports.reserve()
            + "/dw'}");
    project.route("t", api.asSource() + "schedule: 1d");
    try (Serving serving = new Serving(project)) {
      until(() -> assertThat(hook.alerts()).containsExactly("t failed failed"));
      assertThat(serving.send("GET", "/health").statusCode()).isEqualTo(503);
    }
  }
}
