package dev.pannier.source.fanout;

import static dev.pannier.testing.TestApi.json;
import static dev.pannier.testing.TestApi.status;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pannier.testing.ApiFixture;
import dev.pannier.testing.TestApi;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** ID lists and parent routes, whose state is kept by SQL that each warehouse must run. */
class FanOutTest extends ApiFixture {
  private final Map<String, Integer> revisions = new ConcurrentHashMap<>();
  private final Map<String, TestApi.Answer> troubles = new ConcurrentHashMap<>();

  @BeforeEach
  void serveItems() {
    api.on(
        "/t",
        r ->
            json(
                revisions.entrySet().stream()
                    .map(
                        each -> "{'id': '%s', 'rev': %d}".formatted(each.getKey(), each.getValue()))
                    .toList()
                    .toString()));
    api.on(
        "/item/",
        r -> {
          String id = r.path().substring("/item/".length());
          return troubles.getOrDefault(id, json("{'id': '%s', 'v': %d}", id, revisions.get(id)));
        });
  }

  @Test
  void aListWhoseEveryIdIsUnknownPointsToTheUrl() {
    for (String id : List.of("a", "b", "c")) {
      revisions.put(id, 1);
      troubles.put(id, status(404, ""));
    }
    keyed("t", "each: {url: 'item/{id}'}");
    assertThat(project.expect(1, "run")).contains("404", "each.url");
    project.expect(0, "run", "--allow-deletes");
  }

  @Test
  void onlyChangedAndFailedIdsAreFetched() {
    List.of("a/b?c", "${body}", "{{x}}", "down", "gone", "unlisted")
        .forEach(id -> revisions.put(id, 1));
    keyed(
        "t",
        "each: {url: 'item/{id}', changed_field: rev}",
        "expect: {min_rows: 4}",
        "targets: {t: {strategy: mirror}}");
    project.run();
    api.take();

    List.of("{{x}}", "down", "gone").forEach(id -> revisions.put(id, 2));
    revisions.remove("unlisted");
    troubles.put("down", json("{'error': 'busy'}"));
    troubles.put("gone", status(410, ""));
    project.expect(3, "run");
    assertThat(api.takePaths())
        .containsExactlyInAnyOrder("/t", "/item/{{x}}", "/item/down", "/item/gone");
    assertThat(project.rows("select id, v from t"))
        .containsExactlyInAnyOrder("a/b?c|1", "${body}|1", "{{x}}|2", "down|1");

    revisions.remove("gone");
    project.run();
    project.assertRows(
        "select state, attempts, record from pannier.queue", "dead|2|{\"id\":\"down\"}");

    troubles.clear();
    revisions.put("unlisted", 1);
    api.take();
    project.run();
    assertThat(api.takePaths()).containsExactlyInAnyOrder("/t", "/item/down", "/item/unlisted");
    project.assertRows(
        "select count(*) a, sum(v) b, (select count(*) from pannier.queue) c from t", "5|7|0");
  }

  @Test
  void aFailedIdIsFetchedAfterTheListHasMovedOnUnlessDropped() {
    List.of("a", "b", "c").forEach(id -> revisions.put(id, 1));
    troubles.put("b", status(500, ""));
    troubles.put("c", status(400, ""));
    keyed("t", "params: {from: '{since}'}, each: {url: 'item/{id}'}", "incremental: {}");
    project.expect(3, "run");
    String id = project.rows("select id from pannier.queue where reason like '%400%'").get(0);
    project.expect(0, "queue", "drop", "--id", id);

    revisions.clear();
    troubles.clear();
    project.run();
    project.assertRows("select id from t order by 1", "a", "b");
  }

  @Test
  void refusedCredentialsOrNoSuccessFailTheRoute() {
    List.of("a", "b").forEach(id -> revisions.put(id, 1));
    keyed("t", "each: {url: 'item/{id}'}");
    troubles.put("b", status(401, ""));
    assertThat(project.expect(1, "collect")).contains("401");
    List.of("a", "b").forEach(id -> troubles.put(id, status(503, "")));
    assertThat(project.expect(1, "collect")).contains("every fetch failed", "503");
    project.assertRows(
        "select (select count(*) from psa.t) a, (select count(*) from pannier.queue) b", "0|0");
  }

  @Test
  void aBatchDeletesOnlyTheIdThatIsNotFound() {
    AtomicBoolean later = new AtomicBoolean();
    api.on("/t", r -> json("[1, 2, 3, 4, 5, 5]"));
    api.on(
        "/many",
        r -> {
          List<Integer> ids = r.json().get("ids").valueStream().map(JsonNode::intValue).toList();
          if (later.get() && ids.contains(2)) {
            return status(404, "");
          }
          return json(
              "{'found': %s}",
              ids.stream()
                  .filter(id -> !later.get() || id != 4)
                  .map(id -> "{'id': '" + id + "'}")
                  .toList());
        });
    keyed(
        "t",
        "each: {url: many, batch: 3, body: {ids: '{ids}'}}",
        "targets: {t: {strategy: mirror}}");
    project.run();
    assertThat(api.take())
        .extracting(TestApi.Asked::body)
        .containsExactlyInAnyOrder("", "{\"ids\":[1,2,3]}", "{\"ids\":[4,5]}");

    later.set(true);
    project.expect(3, "run");
    project.assertRows("select id from t order by 1", "1", "3", "4", "5");
    project.assertRows("select record from pannier.queue", "{\"id\":4}");
  }

  @Test
  void detailsFollowTheirParents() {
    Map<String, String> lines =
        new ConcurrentHashMap<>(
            Map.of(
                "1",
                "[{'n': 1}, {'n': 2}]",
                "2",
                "[{'n': 1}]",
                "3",
                "[{'n': 1}]",
                "4",
                "[{'n': 1}]"));
    api.on(
        "/lines/",
        r -> {
          String id = r.path().substring("/lines/".length());
          return r.number("page") == 1
              ? json(lines.get(id))
              : troubles.getOrDefault(id, json("[]"));
        });
    project.fileRoute("head", "primary_key: Order ID\nextract: full");
    route(
        "line",
        "parent: head\n"
            + "primary_key: n\n"
            + "source: {http: {url: 'API/lines/{parent.order_id}', paginator: {type: page_number}, "
            + QUICK
            + "}}");
    project.drop("head", "1.csv", "Order ID,v\n1,a\n2,a\n 3 ,a\n4,a\n");
    project.run();
    api.take();

    lines.putAll(Map.of("1", "[{'n': 2}]", "3", "[{'n': 9}]", "4", "[{'n': 7}]"));
    troubles.put("3", status(404, ""));
    project.drop("head", "2.csv", "Order ID,v\n1,b\n3,b\n4,a\n");
    project.expect(3, "run");
    assertThat(api.takePaths()).containsOnly("/lines/1", "/lines/3");
    String joined =
        "select h.order_id, n from line l left join head h on h.order_id = l.parent_order_id order"
            + " by 1";
    project.assertRows(joined, "1|2", "3|1", "4|1");

    troubles.clear();
    project.run();
    project.assertRows(joined, "1|2", "3|9", "4|1");
    project.expect(0, "run", "line", "--full");
    project.assertRows(joined, "1|2", "3|9", "4|7");
    project.assertRows("select count(*) from pannier.queue", "0");
  }

  @Test
  void duringAnOutageEachIdIsTriedOnceAndAnAnswerBringsBackTheRetries() {
    api.on("/many", r -> json(TestApi.records(1, 51)));
    api.on("/one/", r -> r.path().equals("/one/49") ? json("{'id': 49}") : status(503, ""));
    keyed("many", "each: {url: 'one/{id}', concurrency: 1}");

    project.expect(3, "run");

    project.assertRows("select id, (select count(*) from pannier.queue) held from many", "49|49");
    assertThat(api.takePaths())
        .filteredOn(path -> path.matches("/one/(32|33|48|50)"))
        .containsExactly("/one/32", "/one/32", "/one/33", "/one/48", "/one/50", "/one/50");
  }

  @Test
  void aParentThatIsReadTwiceCountsOnce() {
    AtomicBoolean shifted = new AtomicBoolean();
    api.on("/head", r -> json(TestApi.records(1, 4)));
    api.on(
        "/lines/",
        r ->
            json(
                "{'total': %d, 'lines': %s}",
                r.path().endsWith("/1") && !shifted.getAndSet(true) ? 3 : 2,
                r.number("offset") < 2 ? "[{'n': " + r.number("offset") + "}]" : "[]"));
    keyed("head", "");
    route(
        "lines",
"""
source: {http: {url: 'API/lines/{parent.id}', paginator: {type: offset, limit: 1, total_path: total}}}
parent: head
primary_key: n
expect: {min_rows: 6, max_rows: 6}
""");

    project.run();

    assertThat(api.takePaths()).filteredOn("/lines/1"::equals).hasSize(4);
    project.assertRows("select received from pannier.runs where route = 'lines'", "6");
  }

  private void serveOrders(int count, int revision) {
    api.on(
        "/orders",
        r ->
            json(
                IntStream.range(0, count)
                    .mapToObj(id -> "{'id': %d, 'v': %d}".formatted(id, revision))
                    .toList()
                    .toString()));
  }

  private void ordersWithLines(int count) {
    serveOrders(count, 1);
    api.on(
        "/lines/",
        r ->
            troubles.getOrDefault(
                "lines", troubles.getOrDefault(r.path(), json("[{'n': 1}, {'n': 2}]"))));
    keyed("orders", "");
    route(
        "lines", "parent: orders\nprimary_key: n\nsource: {http: {url: 'API/lines/{parent.id}'}}");
  }

  @Test
  void aSpellOfNotFoundOrOfEmptyRepliesDeletesNoDetails() {
    ordersWithLines(12);
    project.run();
    serveOrders(12, 2);
    troubles.put("lines", status(404, ""));
    assertThat(project.expect(1, "run")).contains("12 fetches gave HTTP 404", "--allow-deletes");
    troubles.put("lines", json("[]"));
    assertThat(project.expect(1, "run")).contains("0 of 24");
    troubles.clear();
    project.run();
    project.assertRows("select count(*) from psa.lines", "24");
  }

  @Test
  void theDetailsOfDeletedParentsNeedNoSecondPermission() {
    ordersWithLines(12);
    project.run();
    serveOrders(1, 1);
    project.expect(0, "run", "orders", "--allow-deletes");
    project.run();
    project.assertRows("select count(*) from lines", "2");
  }

  @Test
  void detailsThatWereNotFoundAreAskedForUntilThatIsConfirmed() {
    ordersWithLines(4);
    troubles.put("lines", status(404, ""));
    project.run();
    project.run();
    troubles.clear();
    troubles.put("/lines/0", status(404, ""));
    project.run();
    project.assertRows("select count(*) from lines", "6");
    for (int count = 5; count <= 7; count++) {
      serveOrders(count, 1);
      api.take();
      project.run();
      assertThat(api.takePaths().contains("/lines/0")).isEqualTo(count < 7);
    }
  }

  @Test
  void aListOfChangesIsGuardedAndItsMissesAreAskedForAgain() {
    List.of("a", "b", "c").forEach(id -> revisions.put(id, 1));
    keyed(
        "t",
        "params: {from: '{since}'}, each: {url: 'item/{id}'}",
        "incremental: {}",
        "targets: {t: {strategy: mirror}}");
    project.run();
    revisions.keySet().forEach(id -> troubles.put(id, status(410, "")));
    project.expect(1, "run");
    revisions.remove("c");
    project.run();
    project.assertRows("select id from t", "c");
    revisions.clear();
    troubles.clear();
    project.run();
    project.assertRows("select id from t order by 1", "a", "b", "c");
  }

  @Test
  void aLineThatShiftsOutOfSightIsFoundByTheNextPass() {
    List<Integer> lines = new CopyOnWriteArrayList<>(List.of(1, 2, 3, 4));
    serveOrders(1, 1);
    api.on(
        "/lines/",
        r -> {
          String page =
              lines.stream()
                  .skip(r.number("offset"))
                  .limit(2)
                  .map(n -> "{'n': " + n + "}")
                  .toList()
                  .toString();
          lines.remove(Integer.valueOf(1));
          return json(page);
        });
    keyed("orders", "");
    route(
        "lines",
        "parent: orders\n"
            + "primary_key: n\n"
            + "source: {http: {url: 'API/lines/{parent.id}', paginator: {type: offset, limit:"
            + " 2}}}");
    project.run();
    project.assertRows("select n from lines order by 1", "2", "3", "4");
  }

  @Test
  void aFeedsEntryDeletesOnce() {
    AtomicReference<String> feed = new AtomicReference<>("[]");
    api.on("/gone", r -> json(feed.get()));
    keyed("t", "", "extract: delta", "deletes: {feed: {http: {url: gone}}}");
    revisions.putAll(Map.of("a", 1, "b", 1));
    project.run();
    revisions.remove("a");
    feed.set("['a']");
    project.run();
    revisions.put("a", 2);
    project.run();
    project.run();
    project.assertRows("select id, rev from t order by 1", "a|2", "b|1");
    revisions.remove("a");
    feed.set("['a', 'a']");
    project.run();
    project.assertRows("select id from t", "b");
  }

  @Test
  void aListedRecordThatNoDeltaBringsIsSoughtOnce() {
    List<String> records = new CopyOnWriteArrayList<>(List.of("{'id': 1, 'at': 50}"));
    api.on(
        "/t",
        r -> json((r.query().containsKey("from") ? records.subList(0, 1) : records).toString()));
    api.on("/keys", r -> json("[1, 2, 3]"));
    keyed(
        "t",
        "params: {from: '{since}'}",
        "incremental: {cursor_field: at}",
        "deletes: {keys: {http: {url: keys}}}");
    project.run();
    records.add("{'id': 2, 'at': 7}");
    project.run();
    project.assertRows("select id from t order by 1", "1", "2");
    project.expect(0, "sql", "delete from pannier.marks where name = 'uncollected_sought_at'");
    api.take();
    project.run();
    assertThat(api.takePaths()).containsExactly("/t", "/keys");
  }
}
