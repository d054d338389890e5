package dev.pannier.app;

import static dev.pannier.testing.Waiting.until;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.testing.Broker;
import dev.pannier.testing.Endpoint;
import dev.pannier.testing.LakeReader;
import dev.pannier.testing.Mart;
import dev.pannier.testing.PannierProcess;
import dev.pannier.testing.Serving;
import dev.pannier.testing.TableRows;
import dev.pannier.testing.TestProject;
import dev.pannier.testing.TestWarehouse;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentSkipListMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Kills Pannier at random moments while files, an unreliable API and Kafka keep delivering, and
 * crashes PostgreSQL under it. The tables must equal those of a project that was left in peace, and
 * the published ones their targets. `-Dcrash.kills` is the number of kills on each warehouse, and
 * `-Dcrash.seed` picks the history.
 */
class CrashTest {
  private static final int KILLS = Integer.getInteger("crash.kills", 3);
  private static final long SEED = Long.getLong("crash.seed", 1);
  private static final int KEYS = 300;
  private static final int PAGE = 100;
  private static final List<String> FILE_TARGETS = List.of("history", "sales");
  private static final List<String> TABLES =
      List.of(
          "select id, v, _version, _valid_from, _valid_to, _is_current, sk from history order by"
              + " id, _version",
          "select day, n, count(*) as copies from sales group by day, n order by day, n",
          "select id, v from items order by id",
          "select id, v from people order by id",
          "select id, v from people_log order by id, v",
          "select day, n, count(*) as copies from clicks group by day, n order by day, n",
          "select route, count(*) as held from pannier.queue group by route order by route");

  private final Random random = new Random(SEED);
  private final Mart mart = new Mart();
  private final Map<Integer, Integer> items = new ConcurrentSkipListMap<>();
  private int days;

  @Test
  void onDuckDb(@TempDir Path folder) throws Exception {
    killsChangeNothing(TestWarehouse.DUCKDB, folder);
  }

  @Test
  void onPostgres(@TempDir Path folder) throws Exception {
    killsChangeNothing(TestWarehouse.POSTGRES, folder);
  }

  private void killsChangeNothing(TestWarehouse warehouse, Path folder) throws Exception {
    TestProject disturbed = new TestProject(folder.resolve("disturbed"), warehouse);
    TestProject calm = new TestProject(folder.resolve("calm"), warehouse);
    int publishingKills = 0;
    try (Broker broker = new Broker();
        Endpoint api = new Endpoint()) {
      broker.create("people", 2);
      broker.create("clicks", 2);
      Random failures = new Random(SEED);
      api.answer(query -> failures.nextInt(4) == 0 ? null : page(query));
      List.of(disturbed, calm).forEach(project -> configure(project, broker, api));
      disturbed.configure(
          Serving.SERVER
              + "destinations: {mart: {"
              + mart.settings()
              + "}, lake: {iceberg: {location: lake}}}");
      if (warehouse == TestWarehouse.POSTGRES) {
        // The test server is set to acknowledge commits that a crash could still lose.
        disturbed.expect(
            0,
            "sql",
            "alter database "
                + disturbed.rows("select current_database()").get(0)
                + " set synchronous_commit = on");
      }

      for (int round = 0, kills = 0; kills < KILLS; round++) {
        deliver(List.of(disturbed, calm), broker);
        kills += disturb(disturbed, warehouse == TestWarehouse.POSTGRES && round % 3 == 1) ? 1 : 0;
        if (round % 3 == 2) {
          Map<String, List<Map<String, Object>>> before = loadFiles(disturbed);
          disturbed.expect(0, "publish");
          assertPublishedAsOneOf(disturbed, List.of(before));
          deliver(List.of(disturbed, calm), broker);
          Map<String, List<Map<String, Object>>> after = loadFiles(disturbed);
          publishingKills += killWhilePublishing(disturbed) ? 1 : 0;
          assertPublishedAsOneOf(disturbed, List.of(before, after));
        }
      }
      api.answer(this::page);
      assertThat(disturbed.call("run").exit()).isIn(0, 3);
      calm.expect(3, "run");
    }
    for (String table : TABLES) {
      assertThat(disturbed.rows(table))
          .as("seed %d: %s", SEED, table)
          .isNotEmpty()
          .isEqualTo(calm.rows(table));
    }
    TableRows.assertPublished(disturbed, mart::read);
    TableRows.assertPublished(disturbed, target -> LakeReader.rows(disturbed, target));
    disturbed.assertRows("select count(*) from pannier.runs where status = 'running'", "0");
    System.out.println(
        warehouse
            + ": "
            + days
            + " days, "
            + publishingKills
            + " kills of publish, runs by status: "
            + disturbed.rows("select status, count(*) from pannier.runs group by 1 order by 1"));
  }

  private static void configure(TestProject project, Broker broker, Endpoint api) {
    project.configure(Serving.SERVER);
    project.fileRoute(
        "stock",
        "as_of: yyyy-MM-dd",
        "primary_key: id\nextract: full\ntargets: {history: {strategy: scd2, surrogate_key: sk}}");
    project.fileRoute("sales", "");
    project.route(
        "people",
        broker.asSource("people")
            + "primary_key: id\n"
            + "targets: {people: {strategy: mirror}, people_log: {strategy: append}}");
    project.route("clicks", broker.asSource("clicks"));
    project.route(
        "items",
        """
        schedule: 1s
        source: {http: {url: '%s', retry: {attempts: 2, backoff: 10ms}, paginator: {type: last_record, cursor_param: after, field: id}}}
        primary_key: id
        targets: {items: {strategy: mirror}}
        """
            .formatted(api.url()));
  }

  private String page(String query) {
    int after = query.isEmpty() ? -1 : Integer.parseInt(query.replace("after=", ""));
    return items.entrySet().stream()
        .filter(item -> item.getKey() > after)
        .limit(PAGE)
        .map(item -> "{\"id\": %d, \"v\": %d}".formatted(item.getKey(), item.getValue()))
        .collect(joining(",", "[", "]"));
  }

  private void deliver(List<TestProject> projects, Broker broker) throws Exception {
    int day = days++;
    StringBuilder stock = new StringBuilder("id,v\n");
    StringBuilder sales = new StringBuilder("day,n\n");
    List<String> people = new ArrayList<>(List.of("poison", "not JSON on day " + day));
    List<String> clicks = new ArrayList<>();
    for (int id = 0; id < KEYS; id++) {
      boolean gone = random.nextInt(10) == 0;
      int value = random.nextInt(4) == 0 ? day : 0;
      stock.append(gone ? "" : id + "," + value + "\n");
      sales.append(day).append(',').append(random.nextInt(50)).append('\n');
      items.compute(id, (key, before) -> gone ? null : value);
      Collections.addAll(
          people, String.valueOf(id), gone ? null : "{\"id\": %d, \"v\": %d}".formatted(id, value));
      Collections.addAll(
          clicks,
          String.valueOf(id),
          "{\"day\": %d, \"n\": %d}".formatted(day, random.nextInt(50)));
    }
    for (TestProject project : projects) {
      project.drop("stock", LocalDate.of(2020, 1, 1).plusDays(day) + ".csv", stock.toString());
      project.drop("sales", day + ".csv", sales.toString());
    }
    broker.send("people", people.toArray(String[]::new));
    broker.send("clicks", clicks.toArray(String[]::new));
  }

  /**
   * Returns whether there was still a process to kill. Counting lines of its log puts the kill amid
   * the work, however fast the machine is.
   */
  private boolean disturb(TestProject project, boolean crashWarehouse) throws Exception {
    String command = random.nextBoolean() ? "run" : "serve";
    int lines = 1 + random.nextInt(120);
    int millis = random.nextInt(30);
    ProcessHandle server = crashWarehouse ? checkpointer(project) : null;
    boolean killed;
    try (PannierProcess process = new PannierProcess(project, command, "--verbose")) {
      while (process.isAlive()
          && process.log().lines().filter(line -> line.contains("Z [")).count() < lines) {
        Thread.sleep(20);
      }
      Thread.sleep(millis);
      if (server != null) {
        server.destroyForcibly();
        Thread.sleep(1500);
      }
      killed = process.isAlive();
    }
    until(() -> project.assertRows("select 1", "1"));
    return killed;
  }

  /** Loads the files without publishing them, and returns the rows of their targets. */
  private static Map<String, List<Map<String, Object>>> loadFiles(TestProject project) {
    project.expect(0, "collect", "stock", "sales");
    project.expect(0, "load", "stock", "sales");
    return TableRows.inWarehouse(project, FILE_TARGETS);
  }

  /**
   * Returns whether there was still a process to kill. The pause can be as long as a table takes,
   * so that kills also come around its commit. The first table of each destination takes longest.
   */
  private boolean killWhilePublishing(TestProject project) throws Exception {
    int tables = 1 + random.nextInt(2 * FILE_TARGETS.size());
    int millis = random.nextInt(tables <= 2 ? 500 : 100);
    try (PannierProcess process = new PannierProcess(project, "publish", "--verbose")) {
      while (process.isAlive()
          && process.log().lines().filter(line -> line.contains("publishing ")).count() < tables) {
        Thread.sleep(5);
      }
      Thread.sleep(millis);
      return process.isAlive();
    }
  }

  /** In either destination, each table must equal its target as of one of these loads. */
  private void assertPublishedAsOneOf(
      TestProject project, List<Map<String, List<Map<String, Object>>>> loads) {
    for (String target : FILE_TARGETS) {
      List<List<String>> allowed =
          loads.stream().map(load -> TableRows.texts(load.get(target))).toList();
      assertThat(allowed)
          .as("seed %d, day %d: %s", SEED, days, target)
          .contains(TableRows.texts(mart.read(target)))
          .contains(TableRows.texts(LakeReader.rows(project, target)));
    }
  }

  /**
   * When this process of the test's server dies, the server drops every connection and recovers.
   */
  private static ProcessHandle checkpointer(TestProject project) {
    String pid =
        project.rows("select pid from pg_stat_activity where backend_type = 'checkpointer'").get(0);
    return ProcessHandle.of(Long.parseLong(pid))
        .filter(process -> process.info().command().orElse("").contains("postgres"))
        .orElseThrow();
  }
}
