package dev.pannier.web;

import static dev.pannier.testing.Waiting.until;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.app.Warehouses;
import dev.pannier.config.Project;
import dev.pannier.serve.QuickServing;
import dev.pannier.testing.Postgres;
import dev.pannier.testing.Serving;
import dev.pannier.testing.TestApi;
import dev.pannier.testing.TestProject;
import dev.pannier.testing.TestWarehouse;
import dev.pannier.warehouse.Warehouse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The pages and their actions over plain HTTP. All share one `serve`, with a route for each. */
class PagesTest {
  private static final String KEYED = "primary_key: id\n";
  private static final String MASKED_LATER =
      KEYED + "targets: {masked: {columns: {n: bigint}, check: [n > 0]}}\n";
  private static final TestApi API = new TestApi();

  private static String database;
  private static TestProject project;
  private static Serving serving;

  @BeforeAll
  static void start(@TempDir Path folder) throws Exception {
    database = Postgres.newDatabase();
    String mart = Postgres.newDatabase();
    Postgres.execute(mart, "create table refused (theirs text)");
    project = new TestProject(folder, TestWarehouse.DUCKDB);
    project.configure(
        Serving.SERVER
            + "destinations: {mart: {jdbc: {url: '%s', user: postgres}, tables: [sent, refused]}}\n"
                .formatted(mart)
            + "mask_key: a-long-random-text-for-the-test\n"
            + "timezone: Asia/Kolkata\nwarehouse: {url: '%s', user: postgres}".formatted(database));
    sql("create table allowed as select 1 as n; create table sizes as select 1 as n");
    deliver(
        "many",
        KEYED + "targets: {many: {columns: {amount: bigint}, check: [amount > 0]}}",
        "id,amount\n0,1\n" + rows(3000, id -> id + "," + (id <= 2000 ? "bad " + id : "-" + id)));
    deliver("towns", KEYED + "targets: {towns: {surrogate_key: town_key}}", "id\nT0\n");
    deliver(
        "waits",
        KEYED
            + "targets: {waits: {columns: {n: bigint}, lookups: {town_key: {target: towns, match:"
            + " {town_no: id}}}}}",
        "note,id,Town No,n\n"
            + rows(250, id -> (id == 1 ? "long".repeat(2000) : "a") + "," + id + ",T" + id + ",1")
            + "huge".repeat(30_000)
            + "end,251,T0,ab\u202ecd\n");
    deliver(
        "retried",
        KEYED
            + "targets: {retried: {check: [n in (select n from allowed), n in (select n from"
            + " sizes)]}}",
        "id,n\n1,1\n2,2\n3,2\n4,4,4\n");
    deliver("dropped", KEYED + "targets: {dropped: {check: [n > 0]}}", "id,n\n1,0\n2,0\n3,1\n");
    deliver("removed", KEYED + "targets: {removed: {check: [n > 0]}}", "id,n\n1,0\n");
    deliver("stock", "primary_key: [shop, item]", "shop,item,n\neu,A&1,5\n");
    project.drop("stock", "2.csv", "shop,item,n\neu,A&1,7\n");
    deliver("sent", KEYED, "id\n1\n2\n");
    deliver("refused", KEYED, "id\n1\n");
    deliver("later", KEYED + "after: [refused]", "id\n1\n");
    deliver(
        "masked",
        MASKED_LATER,
        """
        id,n,email,phone
        1,1,a@clear.example,clear-1
        2,0,b@clear.example,clear-2
        ,1,c@clear.example,clear-3
        4,1,d@clear.example,clear-4,ragged
        5,1,e@clear.example,clear-5
        """);
    deliver("slow", KEYED, "id\n1\n");
    project.fileRoute("latin", KEYED);
    project.drop("latin", "towns.csv", "id,name\n1,Köln\n".getBytes(ISO_8859_1));
    API.on("/dated", asked -> TestApi.json("[{'id': 1, 'at': '2020-01-01T00:00:00Z'}]"));
    project.route(
        "dated",
        KEYED
            + "incremental: {cursor_field: at, initial_value: 2019-01-01}\nsource: {http: {url: '%s/dated?from={since}'}}"
                .formatted(API.url()));
    API.on("/list", asked -> TestApi.json("[1, 2]"));
    API.on("/item/1", asked -> TestApi.json("{'id': 1}"));
    API.on("/item/2", asked -> TestApi.status(500, "{}"));
    project.route(
        "fetched",
        KEYED
            + "source: {http: {url: '%s/list?api_key=sesame-1', headers: {Authorization: Bearer sesame-2}, retry: {attempts: 1}, each: {url: 'item/{id}'}}}"
                .formatted(API.url()));
    project.expect(1, "run");
    project.fileRoute("latin", "encoding: latin1", KEYED);
    Files.delete(folder.resolve("routes/removed.yaml"));
    serving = QuickServing.of(project);
  }

  @AfterAll
  static void stop() {
    serving.close();
    API.close();
  }

  private static void deliver(String route, String yaml, String csv) {
    project.fileRoute(route, yaml);
    project.drop(route, "1.csv", csv);
  }

  private static String rows(int count, IntFunction<String> row) {
    return IntStream.rangeClosed(1, count).mapToObj(row).collect(joining("\n", "", "\n"));
  }

  private static void sql(String statements) {
    Postgres.execute(database, statements);
  }

  private static Visit open(String address) throws Exception {
    return Visit.to(serving, address);
  }

  @Test
  void everyCauseIsShownAndEveryEntryCanBeReached() throws Exception {
    Visit queue = open("queue?route=many");
    assertThat(queue.all("<h2>(.*?)</h2>"))
        .containsExactly("2,000 dead letters", "1,000 dead letters");
    assertThat(queue.text()).contains("A value does not fit", "The check amount > 0 is false");

    Visit second = queue.click("Show all 1,000").click("Next");
    assertThat(second.text()).contains("26–50 of 1,000", "Key 2026 File 1.csv Run #");
    Visit last = second.click("Last");
    assertThat(last.text()).contains("Key 3000", "\"amount\":\"-3000\"");
    assertThat(last.click("Previous").all("<bdi>(\\d+)<")).hasSize(25).startsWith("2951");
  }

  @Test
  void aDestinationShowsItsLagAndItsFailureBlocksNoOtherRoute() throws Exception {
    assertThat(open("route?route=sent").text()).contains("sent ok", "sent in mart ok 2 0");
    assertThat(open("route?route=refused").text())
        .contains("refused failed", "refused in mart failed – 1");
    assertThat(open("route?route=later").text()).contains("later ok");
    assertThat(open("metrics").text())
        .contains(
            "pannier_route_failing{route=\"refused\"} 1",
            "pannier_publish_pending_loads{route=\"refused\",destination=\"mart\",target=\"refused\"}"
                + " 1");
  }

  @Test
  void aWaitingRecordIsWholeNamesWhatItLacksAndHidesNoDeadLetter() throws Exception {
    Visit queue = open("queue?route=waits");
    assertThat(queue.all("<h2>(.*?)</h2>")).containsExactly("1 dead letter", "250 waiting records");
    assertThat(queue.text())
        .contains("Waits for Town No = \"T1\"", "long".repeat(2000) + "\",\"id\":\"1\"")
        .contains("'ab\\u202ecd' does not fit")
        .doesNotContain("\u202e", "Retry all", "hugeend");
    assertThat(queue.click("This is its beginning. Show the whole record").text())
        .contains("huge".repeat(30_000) + "end");
    assertThat(open("route?route=waits").text()).contains("Looks up towns ok");
    assertThat(open("route?route=towns").text()).contains("Needed by waits warning");
  }

  @Test
  void aRetrySaysHowItEndedAndIsOfferedOnlyWhereItCanHelp() throws Exception {
    Visit queue = open("queue?route=retried");
    assertThat(queue.press("Retry").ended().action())
        .containsPattern("^still dead Retry entry \\d+ of retried Run #\\d+")
        .contains("0 of 1 left", "1 still dead: the check n in (select n from allowed)");

    sql("insert into allowed values (2)");
    assertThat(queue.press("Retry all").ended().action())
        .contains("2 still dead: the check n in (select n from sizes)");

    sql("alter table sizes rename to gone");
    assertThat(queue.again().press("Retry all").ended().action())
        .startsWith("failed")
        .contains("cannot run");

    sql("alter table gone rename to sizes; insert into sizes values (2)");
    Visit loaded = queue.again().press("Retry").ended();
    assertThat(loaded.action()).startsWith("loaded").contains("1 of 1 left the queue");
    Visit rest = loaded.press("Retry").ended();
    project.assertRows("select id from retried order by id", "1", "2", "3");

    assertThat(rest.all("(<button)")).isEmpty();
    assertThat(rest.text()).contains("has 3 fields", "A retry cannot mend these");
    Visit refused = Visit.send(serving, "POST", "retry?route=retried&back=queue");
    assertThat(refused.status()).isEqualTo(409);
    assertThat(refused.action()).startsWith("refused").contains("A retry cannot mend these");
  }

  @Test
  void aFailedFetchIsMadeAgainAndItsRouteShowsNoCredential() throws Exception {
    assertThat(open("route?route=fetched").text())
        .contains("API " + API.url() + "/list ", "Each ID item/{id}")
        .doesNotContain("sesame");
    Visit queue = open("queue?route=fetched");
    assertThat(queue.text()).contains("Key 2", "If the fault is temporary");
    assertThat(queue.press("Retry").ended().action()).startsWith("still dead").contains("HTTP 500");

    API.on("/item/2", asked -> TestApi.json("{'id': 2}"));
    Visit after = queue.press("Retry").ended();
    assertThat(after.action()).startsWith("loaded");
    assertThat(after.text()).contains("Nothing is held");
    project.assertRows("select id from fetched order by id", "1", "2");
  }

  @Test
  void aFieldThatIsMaskedOrDroppedLaterLeavesEveryPage() throws Exception {
    assertThat(open("queue?route=masked").text()).contains("b@clear", "c@clear", "d@clear");

    project.fileRoute("masked", MASKED_LATER + "mask: {email: hash}\ndrop: [phone]");

    until(
        () ->
            assertThat(open("record?route=masked&key=1").text())
                .contains("In masked", "mask_")
                .doesNotContain("clear"));
    Visit queue = open("queue?route=masked");
    for (Visit page : List.of(queue, queue.click("Drop…"), open("record?route=masked&key=2"))) {
      assertThat(page.text()).doesNotContain("clear");
    }
    assertThat(queue.all("(mask_)")).hasSize(2);
  }

  @Test
  void aFailedFileIsShownUntilItIsIn() throws Exception {
    Visit ran = open("route?route=latin").press("Run now").ended();
    assertThat(ran.text())
        .contains("towns.csv is not loaded", "Files that are not loaded")
        .doesNotContain("latin ok");
    assertThat(ran.action()).contains("queue has 1 dead");

    Visit retried = ran.press("Retry").ended();
    assertThat(retried.action()).startsWith("loaded");
    assertThat(retried.text())
        .contains("latin ok", "latin upsert 1 0")
        .containsPattern("Loaded files .* towns.csv")
        .doesNotContain("Files that are not loaded");
  }

  @Test
  void aDropAsksFirstTakesOnlyWhatWasShownAndOutlastsARebuild() throws Exception {
    Visit asking = open("queue?route=dropped").click("Drop all…");
    project.drop("dropped", "2.csv", "id,n\n4,0\n");
    String held = "select record->>'id' from pannier.queue where route = 'dropped' order by id";
    until(() -> project.assertRows(held, "1", "2", "4"));

    String stale = "drop?route=dropped&count=2&" + asking.all("(cause=\\w+)").get(0);
    assertThat(Visit.send(serving, "POST", stale).ended().action())
        .startsWith("refused")
        .contains("there are now 3");

    assertThat(asking.press("Drop 2 dead letters").ended().action()).contains("Dropped 2 ");
    project.assertRows(held, "4");
    project.fileRoute("dropped", KEYED);
    project.expect(0, "rebuild", "dropped");
    project.assertRows("select id from dropped order by id", "3", "4");
    until(() -> assertThat(open("route?route=dropped").text()).contains("dropped ok"));
  }

  @Test
  void theEntriesOfARemovedRouteCanBeDropped() throws Exception {
    Visit queue = open("").click("its queue");
    assertThat(queue.text()).contains("can only be dropped").doesNotContain("Retry");
    assertThat(queue.click("Drop…").press("Drop 1 dead letter").ended().text())
        .contains("Dropped 1 ", "Nothing is held");
  }

  @Test
  void aRecordIsFoundByACompositeKeyWithTimesInTheProjectsZone() throws Exception {
    String loadedAt =
        project
            .rows(
                "select to_char(_loaded_at at time zone 'Asia/Kolkata', 'YYYY-MM-DD HH24:MI:SS')"
                    + " from stock")
            .get(0);
    assertThat(open("record").click("stock").all("<label>(\\w+)")).containsExactly("shop", "item");
    assertThat(open("record?route=stock&key=eu&key=A%261").text())
        .containsSubsequence("2.csv n \"5\" → \"7\"", "1.csv", "In stock upsert", "eu A&1 7")
        .contains(loadedAt, "+05:30", "Times are in Asia/Kolkata");
    assertThat(open("route?route=dated").text()).contains("Watermark 2020-01-01 05:30:00");
    assertThat(open("record?route=stock&key=eu&key=B").text()).contains("has no record");
    assertThat(open("queue?route=many").click("Show all 1,000").click("2001").text())
        .contains("Versions in many", "No row", "The check amount > 0 is false");
  }

  @Test
  void allRunsAndStepsCanBeReachedWithTheSlowestStepFirst() throws Exception {
    sql(
        """
        insert into pannier.runs select n, 'stock', 'ok', now(), now(), 0, 0, 0, 0 from generate_series(9001, 9042) n;
        insert into pannier.steps select 9001, n, 'step ' || n, null, 0, n / 1205 * (9000 - n), 'select ' || n
          from generate_series(1, 1210) n\
        """);
    Visit run = open("route?route=stock").click("Next").click("#9001");
    List<String> slowest = run.all("id=\"step-(\\d+)");
    assertThat(slowest).hasSize(100).startsWith("1205", "1206");
    assertThat(run.click("Show in order").click("Last").all("id=\"step-(\\d+)")).endsWith("1210");
  }

  @Test
  void aRunShowsItsStepsWhileItRunsAndAnActionSaysWhatItWaitsFor() throws Exception {
    Visit asked;
    try (Connection reader = Postgres.connect(database);
        Statement statement = reader.createStatement()) {
      reader.setAutoCommit(false);
      statement.execute("lock table slow");
      project.drop("slow", "2.csv", "id\n2\n");
      until(() -> assertThat(open("?name=slow").text()).containsPattern("#\\d+ slow running"));
      asked = open("?name=slow").press("Run now");
      until(() -> assertThat(asked.again().action()).contains("waiting", "waits for run #"));
      String run = asked.again().all(">(Run #\\d+)<").get(0);
      until(() -> assertThat(asked.again().click(run).text()).contains("running", "select "));
      // The page keeps a reading of health for two seconds.
      until(() -> assertThat(open("route?route=slow").text()).contains("slow upsert – 1"));
    }
    assertThat(asked.ended().action()).containsPattern("^(done|loaded) Run slow");
    project.assertRows("select count(*) from slow", "2");
  }

  @Test
  void anActionWaitsForAnotherProcessAndIsMadeOnceHoweverOftenItIsAskedFor() throws Exception {
    Visit asked;
    try (Warehouse other =
            Warehouses.of(Project.readWarehouse(project.folder(), Map.of()), project.folder());
        Warehouse.Lock lock = other.lock("towns", () -> {})) {
      asked = open("route?route=towns").press("Run now").press("Run now");
      until(() -> assertThat(asked.again().action()).contains("waits for the route's lock"));
      assertThat(asked.all("(id=\"action-)")).hasSize(1);
    }
    assertThat(asked.ended().action()).startsWith("done Run towns");
  }

  @Test
  void whileTheWarehouseIsDownPagesSaySoAndActionsAreRefusedInPlace() throws Exception {
    Visit routes = open("");
    Visit queue = open("queue?route=many");
    String name = database.substring(database.lastIndexOf('/') + 1);
    String other = database.replaceFirst("[^/]*$", "postgres");
    Postgres.execute(other, "alter database " + name + " allow_connections false");
    String connections = "pg_stat_activity where datname = '" + name + "'";
    Postgres.execute(other, "select pg_terminate_backend(pid, 60000) from " + connections);
    try {
      for (Visit refused : List.of(routes.press("Run now"), queue.press("Retry"))) {
        assertThat(refused.status()).isEqualTo(503);
        assertThat(refused.action()).startsWith("refused").contains("not currently accepting");
        assertThat(refused.text()).doesNotContain("Not found");
      }
      assertThat(routes.again().text())
          .contains("This is how things stood at", "unknown")
          .doesNotContain("healthy");
      assertThat(serving.send("POST", "/run?route=many").statusCode()).isEqualTo(503);
    } finally {
      Postgres.execute(other, "alter database " + name + " allow_connections true");
    }
    until(() -> assertThat(routes.again().text()).contains("routes healthy"));
  }
}
