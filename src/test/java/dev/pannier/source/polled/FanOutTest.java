package dev.pannier.source.polled;

import static dev.pannier.testing.TestApi.json;
import static dev.pannier.testing.TestApi.status;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pannier.testing.ApiFixture;
import dev.pannier.testing.TestApi;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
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
}
