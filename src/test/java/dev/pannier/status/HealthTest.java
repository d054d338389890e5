package dev.pannier.status;

import static dev.pannier.testing.HealthAssertions.assertStatus;
import static dev.pannier.testing.HealthAssertions.status;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.app.Warehouses;
import dev.pannier.config.Project;
import dev.pannier.testing.TestProject;
import dev.pannier.testing.TestWarehouse;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.StatementPolicy;
import dev.pannier.warehouse.Warehouse;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class HealthTest {
  private static final byte[] LATIN_1 = "id,city\n1,Köln\n".getBytes(ISO_8859_1);

  @TempDir Path folder;

  private TestProject project() {
    return new TestProject(folder, TestWarehouse.DUCKDB);
  }

  @ParameterizedTest
  @EnumSource(TestWarehouse.class)
  void aFileInFailedIsShownUntilItIsIn(TestWarehouse warehouse) {
    TestProject project = new TestProject(folder, warehouse);
    project.fileRoute("t", "primary_key: id");
    project.drop("t", "1.csv", LATIN_1);
    project.expect(1, "run");
    assertThat(assertStatus(project, "t", "failed", "failed/1.csv", "encoding"))
        .containsOnlyOnce("not UTF-8")
        .doesNotContain("Nothing has arrived");

    project.fileRoute("t", "encoding: ISO-8859-1", "primary_key: id");
    project.run();
    assertStatus(project, "t", "warning", "failed/1.csv is not loaded");

    project.expect(0, "queue", "retry");
    assertThat(assertStatus(project, "t", "ok")).isEmpty();
  }

  @Test
  void droppingEndsWhatTheDeadLettersCaused() {
    TestProject project = project();
    project.fileRoute("t", "primary_key: id\nextract: full");
    project.drop("t", "1.csv", "id,n\n1,1\n");
    project.drop("t", "2.csv", "id,n\n1,1\n,2\n");
    project.expect(3, "run");
    assertStatus(project, "t", "warning", "1 dead letter", "nothing was deleted by absence");
    project.expect(0, "queue", "drop", "--yes");
    assertStatus(project, "t", "ok");

    project.drop("t", "3.csv", LATIN_1);
    project.expect(1, "run");
    project.expect(0, "queue", "drop", "--yes");
    assertStatus(project, "t", "ok");
  }

  @ParameterizedTest
  @EnumSource(TestWarehouse.class)
  void removingTheFilesThatTheGuardStoppedEndsTheFailureWithoutARun(TestWarehouse warehouse)
      throws Exception {
    TestProject project = new TestProject(folder, warehouse);
    project.fileRoute("t", "primary_key: id\nextract: full\nschedule: 1h");
    project.drop("t", "1.csv", "id,city\n1,Bonn\n");
    Path first = project.drop("t", "2 ä.csv", "id\n1\n");
    Path second = project.drop("t", "3.csv", "id\n2\n");
    project.expect(1, "run");

    Path unmounted = Files.move(first.getParent(), folder.resolve("elsewhere"));
    assertStatus(project, "t", "failed", "2 ä.csv", "3.csv");
    Files.move(unmounted, first.getParent());
    Files.delete(first);
    assertThat(assertStatus(project, "t", "failed", "3.csv")).doesNotContain("2 ä.csv");
    Files.delete(second);
    assertStatus(project, "t", "ok");

    backdateRuns(project);
    assertStatus(project, "t", "late", "Check that serve is running");
  }

  private static void backdateRuns(TestProject project) {
    project.expect(
        0,
        "sql",
        "update pannier.runs set started_at = started_at - interval '2 hours', finished_at ="
            + " finished_at - interval '2 hours'");
  }

  @Test
  void aMissedRowBoundStandsUntilTheNextExtract() {
    TestProject project = project();
    project.fileRoute("t", "primary_key: id\nexpect: {min_rows: 2}");
    project.drop("t", "1.csv", "id\n1\n");
    project.expect(3, "run");
    project.run();
    assertStatus(project, "t", "warning", "expect.min_rows is 2");
    assertThat(project.rows("select expiries from pannier.runs where expiries is not null"))
        .singleElement()
        .asString()
        .matches("\\{\"by_line\":\\{\"-?\\d+\":\\{\"event\":\"NEXT_EXTRACT\",\"file\":null}}}");
    project.drop("t", "2.csv", "id\n1\n2\n");
    project.run();
    assertStatus(project, "t", "ok");
  }

  @Test
  void aLoadThatHasNeverHappenedOrIsOverdueIsNotOk() {
    TestProject project = project();
    project.configure("timezone: Asia/Tokyo");
    project.fileRoute("t", "primary_key: id\nschedule: {load: 1d}");
    assertStatus(project, "t", "new", "never run");
    assertThat(status(project, "t").path("status").isNull()).isTrue();
    project.drop("t", "0.csv", "id\n");
    project.expect(0, "collect");
    assertStatus(project, "t", "new", "never loaded");
    project.drop("t", "1.csv", "id\n1\n");
    project.expect(0, "collect");
    assertStatus(project, "t", "new", "1 collected change", "never loaded");
    assertThat(project.expect(0, "status"))
        .containsPattern("route +last run +status +watermark +pending +waiting +dead +last load")
        .containsPattern("t +\\S+Z +new +1 +0 +0 +never");

    project.expect(0, "load");
    project.drop("t", "2.csv", "id\n2\n");
    project.expect(0, "collect");
    assertStatus(project, "t", "ok");

    String then = "timestamptz '2020-01-01T20:00:00Z'";
    project.expect(
        0, "sql", "update pannier.runs set started_at = %s, finished_at = %1$s".formatted(then));
    project.expect(0, "sql", "update pannier.targets set loaded_at = " + then);
    assertStatus(
        project, "t", "late", "last loaded at 2020-01-02 05:00", "was due at 2020-01-03 05:00");
    assertThat(status(project, "t").path("last_load").asText()).isEqualTo("2020-01-01T20:00:00Z");

    project.fileRoute("t", "primary_key: id");
    assertStatus(project, "t", "late", "pannier load t");
    project.expect(0, "load");
    assertStatus(project, "t", "ok");
  }

  @Test
  void aScheduleThatNothingFiresIsLate() {
    TestProject project = project();
    project.fileRoute("t", "primary_key: id\nschedule: 1h");
    project.drop("t", "1.csv", "id\n1\n");
    project.run();
    assertStatus(project, "t", "ok");
    backdateRuns(project);
    assertStatus(project, "t", "late", "Check that serve is running");
    project.run();
    assertStatus(project, "t", "ok");
  }

  @Test
  void aFailureBlocksTheRoutesThatComeAfterItOrWaitForIt() {
    TestProject project = project();
    project.fileRoute("a", "primary_key: id\ntargets: {a: {surrogate_key: a_sk}}");
    project.fileRoute("b", "primary_key: id\nafter: a");
    project.fileRoute("c", "primary_key: id\nafter: b");
    String lookup =
        "primary_key: id\ntargets: {%s: {lookups: {a_sk: {target: a, match: {id: id}}}}}";
    project.fileRoute("found", lookup.formatted("found"));
    project.fileRoute("waits", lookup.formatted("waits"));
    for (String route : new String[] {"a", "b", "c", "found"}) {
      project.drop(route, "1.csv", "id\n1\n");
    }
    project.drop("waits", "1.csv", "id\n2\n");
    project.run();
    project.drop("a", "2.csv", LATIN_1);
    project.expect(1, "run", "a");

    assertStatus(project, "b", "blocked", "the route a, which fails");
    assertStatus(project, "c", "blocked", "the route b");
    assertStatus(project, "waits", "blocked", "the route a");
    assertStatus(project, "found", "ok");
    assertThat(project.expect(0, "status", "c")).contains("blocked");
  }

  @Test
  void aRemovedRouteShowsItsDeadLettersAndItsKilledRunIsInterrupted() throws Exception {
    TestProject project = project();
    project.fileRoute("old", "primary_key: id");
    project.drop("old", "1.csv", "id,n\n,1\n2,2\n");
    project.expect(3, "run");
    Files.delete(folder.resolve("routes/old.yaml"));
    project.expect(0, "sql", "update pannier.runs set status = 'running', finished_at = null");

    assertThat(project.expect(0, "status")).contains("the route old, with 1 dead letter");
    assertThat(status(project, "old").path("dead").asInt()).isOne();
    project.assertRows("select status from pannier.runs", "interrupted");
    Project read = Project.read(folder, project.environment());
    try (Warehouse warehouse = Warehouses.of(read.settings().warehouse(), folder)) {
      Overview overview = new Overview(() -> read, () -> warehouse, Map::of, Overview.TO_OPEN);
      assertThat(Metrics.of(read, overview.readPatiently(Instant.now()), new RunCounters()))
          .contains("pannier_records_dead{route=\"old\"} 1\n");
    }
  }

  @Test
  void theStatementsDoNotGrowWithTheRoutes() {
    TestProject project = project();
    project.fileRoute("t", "");
    project.drop("t", "1.csv", "id\n1\n");
    project.run();
    int forOne = statements(project, 1);
    IntStream.range(0, 50).forEach(n -> project.fileRoute("r" + n, ""));
    assertThat(statements(project, 51)).isEqualTo(forOne).isPositive();
  }

  private int statements(TestProject project, int routes) {
    Project read = Project.read(folder, project.environment());
    AtomicInteger count = new AtomicInteger();
    try (Warehouse warehouse = Warehouses.of(read.settings().warehouse(), folder);
        Session real = warehouse.open()) {
      Connection counting =
          (Connection)
              Proxy.newProxyInstance(
                  getClass().getClassLoader(),
                  new Class<?>[] {Connection.class},
                  (proxy, method, arguments) -> {
                    count.addAndGet(method.getName().endsWith("Statement") ? 1 : 0);
                    return method.invoke(real.connection(), arguments);
                  });
      Session session =
          new Session(counting, real.dialect(), StatementPolicy.NONE, Connection::close);
      assertThat(new HealthReader().read(warehouse, session, read, Map.of()).routes())
          .hasSize(routes);
    }
    return count.get();
  }
}
