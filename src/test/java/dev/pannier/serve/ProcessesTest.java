package dev.pannier.serve;

import static dev.pannier.testing.Waiting.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.testing.Broker;
import dev.pannier.testing.Endpoint;
import dev.pannier.testing.PannierProcess;
import dev.pannier.testing.Serving;
import dev.pannier.testing.TestProject;
import dev.pannier.testing.TestWarehouse;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What only real processes can show. */
class ProcessesTest {
  @TempDir private Path folder;

  @Test
  void twoNodesShareTheWorkAndOneCarriesOn() throws Exception {
    TestProject project = new TestProject(folder, TestWarehouse.POSTGRES);
    project.configure(Serving.SERVER);
    try (Broker broker = new Broker();
        Endpoint often = new Endpoint();
        Endpoint daily = new Endpoint()) {
      broker.create("events", 4);
      often.answer(query -> "[{\"id\": " + often.requests() + "}]");
      daily.answer(query -> "[{\"id\": 1}]");
      project.route("events", broker.asSource("events"));
      project.route("often", often.asSource() + "schedule: 1s");
      project.route("daily", daily.asSource() + "schedule: 1d");
      project.fileRoute("files", "");
      Instant start = Instant.now();
      AtomicInteger sent = new AtomicInteger();
      try (PannierProcess first = new PannierProcess(project, "serve");
          PannierProcess second = new PannierProcess(project, "serve")) {
        until(
            () -> {
              send(project, broker, sent.incrementAndGet());
              assertThat(first.log()).contains("[events #");
              assertThat(second.log()).contains("[events #");
              assertThat(often.requests()).isGreaterThan(3);
              project.assertRows(
                  "select count(*) from pannier.schedules where route = 'daily' and due_at > now()",
                  "1");
            });
        boolean firstFiredLast =
            first
                .log()
                .contains(
                    "[often #"
                        + project
                            .rows("select max(run_id) from pannier.runs where route = 'often'")
                            .get(0)
                        + "]");
        (firstFiredLast ? first : second).kill();
        int fired = often.requests();
        for (int more = 0; more < 10; more++) {
          send(project, broker, sent.incrementAndGet());
        }
        String all = sent + "|" + sent;
        until(() -> project.assertRows("select count(*) a, count(distinct n) b from events", all));
        until(() -> project.assertRows("select count(*) a, count(distinct n) b from files", all));
        until(() -> assertThat(often.requests()).isGreaterThan(fired + 1));
        assertThat((firstFiredLast ? second : first).terminate()).isZero();
      }
      assertThat(daily.requests()).isOne();
      assertThat((long) often.requests())
          .isLessThanOrEqualTo(Duration.between(start, Instant.now()).toSeconds() + 1);
    }
  }

  @Test
  void aFiringThatAKillCutsShortIsTakenOverAndALongOneIsLeftAlone() throws Exception {
    TestProject project = new TestProject(folder, TestWarehouse.POSTGRES);
    project.configure(Serving.SERVER);
    CompletableFuture<String> never = new CompletableFuture<>();
    try (Endpoint api = new Endpoint();
        Endpoint often = new Endpoint()) {
      api.answer(query -> never.join());
      often.answer(query -> "[{\"id\": 1}]");
      // As many long runs as there are slots, which the second process must not spend on waiting.
      IntStream.range(0, 8).forEach(n -> project.route("r" + n, api.asSource() + "schedule: 1d"));
      try (PannierProcess first = new PannierProcess(project, "serve")) {
        until(() -> assertThat(api.requests()).isEqualTo(8));
        project.route("often", often.asSource() + "schedule: 500ms");
        try (Serving second = new Serving(project)) {
          until(() -> assertThat(often.requests()).isGreaterThan(3));
          assertThat(api.requests()).isEqualTo(8);

          api.answer(query -> "[{\"id\": 1}]");
          first.kill();
          until(
              () ->
                  project.assertRows(
                      "select count(*) from pannier.schedules where due_at > now() + interval '1"
                          + " hour'",
                      "8"));
        }
      } finally {
        never.complete("[]");
      }
      assertThat(api.requests()).isEqualTo(16);
    }
  }

  private static void send(TestProject project, Broker broker, int number) throws Exception {
    broker.send("events", "key" + number, "{\"n\": " + number + "}");
    project.drop("files", number + ".csv", "n\n" + number + "\n");
  }

  @Test
  void anotherProgramCanOpenTheFileAndSigtermEndsEvenARunThatHangs() throws Exception {
    TestProject project = new TestProject(folder, TestWarehouse.DUCKDB);
    project.configure(Serving.SERVER);
    CompletableFuture<String> never = new CompletableFuture<>();
    try (Endpoint api = new Endpoint()) {
      api.answer(query -> never.join());
      project.route("stuck", api.asSource() + "schedule: 1h");
      project.fileRoute("t", "");
      project.drop("t", "1.csv", "n\n1\n");
      try (PannierProcess serve = new PannierProcess(project, "serve")) {
        until(() -> assertThat(serve.log()).contains("] ok in"));
        until(() -> assertThat(api.requests()).isOne());
        until(() -> assertThat(countOutside()).isOne());
        assertThat(serve.terminate()).isZero();
        assertThat(serve.log()).contains("of stuck is cut short");
      } finally {
        never.complete("[]");
      }
    }
    // A process that is stopping waits only briefly for the warehouse, and leaves the rest to this.
    project.call("status");
    project.assertRows(
        "select route, status from pannier.runs order by route", "stuck|interrupted", "t|ok");
  }

  @Test
  void runningOutOfMemoryFailsOneRouteAndSaysWhatToDo() throws Exception {
    TestProject project = new TestProject(folder, TestWarehouse.DUCKDB);
    project.environment().put("JAVA_TOOL_OPTIONS", "-Xmx64m");
    project.fileRoute("large", "");
    project.fileRoute("small", "");
    String record = "{\"v\": \"" + "x".repeat(15_000_000) + "\"}";
    Path large = project.drop("large", "1.json", "[" + record + "," + record + "]");
    project.drop("small", "1.csv", "n\n1\n");
    try (PannierProcess run = new PannierProcess(project, "run")) {
      until(() -> assertThat(run.isAlive()).isFalse());
      assertThat(run.log())
          .contains("JAVA_OPTS=-Xmx")
          .doesNotContain("\tat ", "inflight", "exchange");
    }
    assertThat(large).exists();
    project.assertRows(
        "select route, status from pannier.runs order by route", "large|failed", "small|ok");
  }

  private long countOutside() {
    try (Connection connection =
            DriverManager.getConnection("jdbc:duckdb:" + folder.resolve("data/warehouse.duckdb"));
        Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery("select count(*) from t")) {
      rows.next();
      return rows.getLong(1);
    } catch (SQLException e) {
      throw new AssertionError("the file is still held", e);
    }
  }
}
