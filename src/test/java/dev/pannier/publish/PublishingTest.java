package dev.pannier.publish;

import static dev.pannier.testing.Waiting.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.io.Json;
import dev.pannier.testing.Endpoint;
import dev.pannier.testing.Mart;
import dev.pannier.testing.Postgres;
import dev.pannier.testing.Serving;
import dev.pannier.testing.TestWarehouse;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/** The commands that publish, and what they do when a destination fails. */
class PublishingTest extends PublishingFixture {

  @Test
  void aQueryOnADestinationSeesTheLoadThatItComesAfter() {
    start(TestWarehouse.DUCKDB, MIRROR);
    project.route(
        "counted",
        "after: [t]\nsource: {jdbc: {url: '"
            + mart.url()
            + "', user: postgres, query: 'select count(*) as n from t'}}");
    deliver("id", "1", "2");
    deliver("id", "1", "2", "3");
    project.assertRows("select n from counted", "3");

    Postgres.execute(mart.url(), "delete from t");
    drop("id", "1");
    assertThat(project.expect(1, "run"))
        .contains("not run, since its query may read tables that are behind");
    project.assertRows("select n from counted", "3");
  }

  @Test
  void aDestinationThatIsDownFailsTheRunHoldsNothingBackAndCatchesUp() {
    Mart other = new Mart();
    try (Endpoint hook = new Endpoint()) {
      start(TestWarehouse.DUCKDB, MIRROR);
      project.configure(
          hook.asWebhook()
              + "destinations: {mart: {%s}, other: {%s, tables: [T]}}"
                  .formatted(mart.settings(), other.settings()));
      project.route("sums", "after: [t]\nsource: {jdbc: {query: 'select count(*) as n from t'}}");
      deliver("id,v", "1,a");

      mart.setDown(true);
      drop("id,v", "1,b", "2,c");
      assertThat(project.expect(1, "run")).contains("cannot publish");
      project.assertRows("select n from sums", "2");
      assertThat(other.read("t")).hasSize(2);
      assertThat(other.has("sums")).isFalse();
      project.assertRows(
          "select status from pannier.runs where route = 't' order by run_id", "ok", "failed");
      assertThat(project.expect(0, "status"))
          .containsPattern("t +mart +\\S+ +failed +1")
          .containsPattern("t +other +\\S+ +ok +0");
      assertThat(
              Json.parse(project.call("status", "t", "--json").out())
                  .at("/0/published/0/pending")
                  .asInt())
          .isOne();
      assertThat(project.expect(1, "check"))
          .containsPattern("destination mart +failed")
          .containsPattern("destination other +ok");
      project.expect(0, "check", "--offline");

      mart.setDown(false);
      project.run();
      assertPublished();
      assertThat(hook.alerts())
          .filteredOn(alert -> alert.startsWith("t "))
          .containsExactly("t failed publish", "t recovered publish");
      project.assertRows(
          "select count(*) from pannier.steps where step = 'publish to mart' and target = 't'",
          "3");
    }
  }

  @Test
  void underServeADestinationThatHangsOrFailsHoldsNothingBackAndCatchesUp() throws Exception {
    Mart other = new Mart();
    start(TestWarehouse.DUCKDB, MIRROR);
    try (Endpoint hook = new Endpoint()) {
      project.configure(
          Serving.SERVER
              + hook.asWebhook()
              + "destinations: {mart: {%s}, other: {%s}}"
                  .formatted(mart.settings(), other.settings()));
      deliver("id,v", "1,a");
      try (Serving serving = new Serving(project)) {
        try (Connection blocker = Postgres.connect(mart.url());
            Statement statement = blocker.createStatement()) {
          blocker.setAutoCommit(false);
          statement.execute("lock table t");
          drop("id,v", "1,a", "2,b");
          until(() -> assertThat(other.read("t")).hasSize(2));
          drop("id,v", "1,a", "2,b", "3,c");
          until(() -> assertThat(other.read("t")).hasSize(3));
          until(
              () ->
                  assertThat(serving.send("GET", "/metrics").body())
                      .contains(
                          "pannier_publish_pending_loads{route=\"t\",destination=\"mart\",target=\"t\"}"
                              + " 2"));
          project.assertRows("select count(*) from t", "3");
          other.setDown(true);
        }
        drop("id,v", "1,a", "2,b", "3,c", "4,d");
        until(() -> assertThat(hook.alerts()).contains("t failed publish"));
        until(
            () ->
                project.assertRows(
                    "select status, error like 'cannot publish%' from pannier.runs where loaded > 0"
                        + " order by run_id desc limit 1",
                    "failed|true"));
        other.setDown(false);
        until(() -> assertThat(hook.alerts()).last().isEqualTo("t recovered publish"));
        until(
            () ->
                assertThat(List.of(mart.read("t"), other.read("t")))
                    .allMatch(rows -> rows.size() == 4));
      }
    }
  }

  @Test
  void aDestinationThatHangsHoldsBackNoOtherAndNoLoadAndASecondPublisherWaitsItsTurn()
      throws Exception {
    Mart other = new Mart();
    start(TestWarehouse.POSTGRES, "");
    project.configure(
        "destinations: {mart: {%s}, other: {%s}}".formatted(mart.settings(), other.settings()));
    deliver("v", "a");
    ExecutorService threads = Executors.newCachedThreadPool();
    try (Connection blocker = Postgres.connect(mart.url());
        Statement statement = blocker.createStatement()) {
      blocker.setAutoCommit(false);
      // The first has read the warehouse when it comes to this lock.
      statement.execute("lock table t in share mode");
      drop("v", "b");
      Future<String> first = threads.submit(project::run);
      until(
          () ->
              assertThat(mart.read("pg_locks where not granted and relation = to_regclass('t')"))
                  .isNotEmpty());
      until(() -> assertThat(other.read("t")).hasSize(2));

      drop("v", "c");
      Future<String> second = threads.submit(project::run);
      until(() -> assertThat(other.read("t")).hasSize(3));
      assertThat(mart.read("t")).hasSize(1);
      blocker.rollback();
      first.get();
      second.get();
    } finally {
      threads.shutdown();
    }
    assertPublished();
  }

  @Test
  void aRenameAsksBeforeItDropsATableAndSparesOneThatWasChanged() {
    start(TestWarehouse.DUCKDB, "primary_key: id");
    deliver("id", "1");
    assertThat(project.expect(2, "rename", "t", "u")).contains("t in mart", "--yes");
    project.expect(0, "rename", "t", "u", "--yes");
    assertThat(mart.has("t")).isFalse();

    Postgres.execute(mart.url(), "insert into u (id) values (2)");
    assertThat(project.expect(1, "rename", "u", "v", "--yes")).contains("does not drop it");
    assertThat(mart.read("u")).hasSize(2);
    assertThat(mart.read("v")).hasSize(1);

    Postgres.execute(mart.url(), "drop table u, v");
    assertThat(project.expect(0, "publish")).contains("has been created again");
    assertPublished();
  }

  @Test
  void aProcessWithTheOldNameDoesNotCallOffTheDropOfItsTable() {
    String route = "primary_key: id\ntargets: {%s: {}}";
    start(TestWarehouse.DUCKDB, route.formatted("old"));
    deliver("id", "1");
    mart.setDown(true);
    project.expect(1, "rename", "--target", "old", "fresh", "--yes");
    project.fileRoute("t", route.formatted("old"));
    project.expect(1, "publish");

    project.fileRoute("t", route.formatted("fresh"));
    mart.setDown(false);
    project.expect(0, "publish");
    assertThat(mart.has("old")).isFalse();
    assertPublished();
  }

  @Test
  void twoTargetsNeverShareATable() {
    start(TestWarehouse.DUCKDB, "targets: {t: {}, shop.t: {where: id > 1}}");
    Postgres.execute(mart.url(), "create schema shop");
    project.configure(destinations("").replace(mart.url(), mart.url() + "?currentSchema=shop"));
    drop("id", "1", "2");
    assertThat(project.expect(1, "run")).contains("t is the table of the target shop.t");
    project.expect(1, "publish", "--full");
    assertThat(mart.read("shop.t")).hasSize(1);

    project.configure(destinations("").replace("user:", "schema: shop, user:"));
    assertThat(project.expect(2, "publish")).contains("would both be the table shop.t");
  }

  @Test
  void eachMendingCommandReachesTheDestination() {
    String route = "primary_key: id\ntargets: {t: {columns: {n: bigint}, check: [%s]}}\n";
    start(TestWarehouse.DUCKDB, route.formatted("'n > (select count(*) from gate)'"));
    project.configure(destinations("") + "mask_key: a-long-random-text\n");
    project.expect(0, "sql", "create table gate as select 1 as closed");
    drop("id,n,email", "1,1,a@example.com", "2,2,b@example.com");
    project.expect(3, "run");

    project.expect(0, "sql", "delete from gate");
    project.expect(0, "queue", "retry");
    assertThat(mart.read("t")).hasSize(2);

    deliver("id,n,email", "3,3,wrong@example.com");
    project.expect(0, "undo", "t", "--file", "2.csv", "--yes");
    assertThat(mart.read("t")).hasSize(2);

    project.fileRoute("t", route.formatted("") + "mask: {email: hash}");
    project.expect(0, "erase", "t", "--field", "email", "--yes");
    assertThat(mart.read("t").toString()).doesNotContain("example.com");

    project.expect(0, "rebuild", "t");
    assertPublished();

    project.expect(0, "rename", "t", "people"); // Its target keeps its name, so nothing is asked.
    project.expect(0, "copy", "--to", "jdbc:duckdb:data/copy.duckdb");
    project.configure(
        destinations("")
            + "mask_key: a-long-random-text\nwarehouse: {url: 'jdbc:duckdb:data/copy.duckdb'}");
    assertThat(deliver("id,n,email", "4,4,d@example.com")).contains("t: updated in mart");

    assertThat(folder.resolve("routes/people.yaml").toFile().delete()).isTrue();
    assertThat(project.expect(2, "retire", "people", "--drop")).contains("t in mart");
    project.expect(0, "retire", "people", "--drop", "--yes");
    assertThat(mart.has("t")).isFalse();
  }

  @Test
  void eraseDoesNotEndWellWhileADestinationMayHoldTheRecord() {
    start(TestWarehouse.DUCKDB, "primary_key: id\ntargets: {t: {}, former: {}}");
    deliver("id,name", "1,Ada", "2,Ben", "3,Cy");
    project.configure(destinations(", tables: [t]"));

    mart.setDown(true);
    project.expect(1, "erase", "t", "--key", "1", "--yes");
    mart.setDown(false);
    project.expect(0, "publish");
    assertThat(List.of(mart.read("t"), mart.read("former")).toString())
        .contains("Ben")
        .doesNotContain("Ada");

    project.configure("");
    assertThat(project.expect(3, "erase", "t", "--key", "2", "--yes"))
        .contains("may still hold", "publish --forget mart");
    project.expect(0, "publish", "--forget", "mart");
    project.expect(0, "erase", "t", "--key", "3", "--yes");
  }

  @Test
  void eraseReachesTheCopyOfATargetThatWillNeverBeRefilled() {
    start(TestWarehouse.DUCKDB, "primary_key: id\ntargets: {t: {}, former: {}}");
    deliver("id,name", "1,Ada");
    project.fileRoute("t", "primary_key: id\ndrop: [name]\ntargets: {t: {}}");
    project.expect(0, "erase", "t", "--field", "name", "--yes");
    assertThat(mart.read("former")).hasSize(1).asString().doesNotContain("Ada");
  }

  @Test
  void aConfigurationThatWouldPublishLessThanItSaysIsRefused() {
    start(TestWarehouse.DUCKDB, "primary_key: id\ntargets: {orders: {}, lines: {}}");
    project.configure(destinations(", tables: [order, lines]"));
    assertThat(project.expect(2, "run"))
        .contains("config/pannier.yaml:1", "'order' matches no target", "orders");
    project.configure(destinations(", tables: ['dim_*']"));
    assertThat(project.expect(2, "check", "--offline")).contains("'dim_*' matches no target");

    project.configure(destinations(", tables: [orders, 'dim_*']"));
    assertThat(project.expect(0, "check")).contains("none matches dim_*");
    assertThat(project.expect(2, "publish", "lines")).contains("no destination takes lines");
    assertThat(project.expect(2, "rename", "--target", "orders", "sales"))
        .contains("would not take sales");

    project.fileRoute("t", "primary_key: id\ntargets: {orders: {partition_by: [id]}}");
    assertThat(project.expect(2, "run")).contains("no iceberg destination takes this target");
  }

  @Test
  void onlyWhatPublishesNeedsTheSecretAndNothingRepeatsIt() {
    start(TestWarehouse.DUCKDB, "primary_key: id");
    project.configure(
        "destinations: {mart: {jdbc: {url: '%s?password=${SECRET}', user: nobody}}}"
            .formatted(mart.url()));
    drop("id", "1");
    assertThat(project.expect(2, "run")).contains("SECRET is not set");
    project.expect(0, "collect");
    project.expect(0, "load");
    assertThat(project.expect(0, "check", "--offline")).contains("not set: SECRET");

    project.environment().put("SECRET", "hunter2-of-the-mart");
    assertThat(project.expect(1, "run") + project.everything())
        .contains("cannot publish")
        .doesNotContain("hunter2");
  }
}
