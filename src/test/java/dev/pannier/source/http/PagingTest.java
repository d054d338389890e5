package dev.pannier.source.http;

import static dev.pannier.testing.TestApi.json;
import static dev.pannier.testing.TestApi.records;
import static dev.pannier.testing.TestApi.status;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.testing.ApiFixture;
import dev.pannier.testing.TestApi;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PagingTest extends ApiFixture {
  private static String page(int from) {
    return records(from, Math.min(from + 10, 25));
  }

  @Test
  void everyPaginatorReadsTheWholeList() {
    api.on(
        "/link",
        r ->
            r.number("at") == 20
                ? json(page(20))
                : json(page(r.number("at")))
                    .with(
                        "Link",
                        "<x?a,b>; title=\"rel=next, no\"; rel=prev, <?at="
                            + (r.number("at") + 10)
                            + ">; rel=\"last next\""));
    keyed("link", "");
    api.on(
        "/next",
        r ->
            json(
                "{'items': %s, 'meta': {'@odata.nextLink': %s}}",
                page(r.number("at")),
                r.number("at") == 20 ? "null" : "'next?q=a b&at=" + (r.number("at") + 10) + "'"));
    keyed("next", "paginator: {type: json_link, next_url_path: meta.@odata.nextLink}");
    List<String> withEmpty = List.of(page(0), "[]", page(10), page(20));
    api.on(
        "/header",
        r -> {
          int at = r.query().get("c").length() - "[a+b]".length();
          return json(withEmpty.get(at)).with("X-Next", at == 3 ? "" : r.query().get("c") + "=");
        });
    keyed(
        "header",
        "paginator: {type: cursor, cursor_param: c, cursor_header: x-next, initial_cursor:"
            + " '[a+b]'}");
    api.on(
        "/body",
        r -> {
          int at = r.json().at("/variables/after").asInt();
          return json("{'data': {'nodes': %s, 'end': %d, 'more': %s}}", page(at), at + 10, at < 20);
        });
    keyed(
        "body",
        "body: {query: '{items{id}}'}, data_selector: data.nodes, paginator: {type: cursor,"
            + " cursor_param: variables.after, cursor_path: data.end, has_more_path: data.more,"
            + " location: body}");
    api.on("/last", r -> json(page(r.query().containsKey("after") ? r.number("after") + 1 : 0)));
    keyed("last", "paginator: {type: last_record, cursor_param: after, field: id}");
    api.on("/capped", r -> json(page(r.number("offset"))));
    keyed("capped", "paginator: {type: offset, limit: 50}");
    api.on(
        "/renamed",
        r -> json(records(r.number("$skip"), Math.min(r.number("$skip") + r.number("$top"), 25))));
    keyed("renamed", "paginator: {type: offset, limit: 7, offset_param: $skip, limit_param: $top}");
    api.on(
        "/flagged",
        r ->
            json(
                "{'items': %s, 'after': 'c%d', 'end_of_stream': %s}",
                page(
                    r.query().containsKey("c")
                        ? Integer.parseInt(r.query().get("c").substring(1))
                        : 0),
                r.query().containsKey("c") ? 20 : 10,
                "c20".equals(r.query().get("c"))));
    keyed(
        "flagged",
        "paginator: {type: cursor, cursor_param: c, cursor_path: after, is_last_path:"
            + " end_of_stream}");
    api.on(
        "/numbered",
        r ->
            r.number("p") > 2
                ? status(400, "")
                : json("{'n': 25, 'items': %s}", page(10 * r.number("p"))));
    keyed("numbered", "paginator: {type: page_number, page_param: p, base_page: 0, total_path: n}");
    api.on("/single", r -> json("{'total': 99, 'items': %s}", records(0, 25)));
    keyed("single", "paginator: {type: single_page}");

    project.expect(0, "collect");

    project.assertRows(
        "select count(*) a, min(changed) b, max(received) c from pannier.runs", "10|25|25");
    assertThat(api.take()).extracting(TestApi.Asked::target).contains("/renamed?$top=7&$skip=21");
  }

  @ParameterizedTest
  @CsvSource({
    "has_more_path: meta.isLastPage, Write is_last_path: meta.isLastPage",
    "has_more_path: end_of_stream, Write is_last_path",
    "has_more_path: done, Write is_last_path",
    "is_last_path: pageInfo.hasNextPage, Write has_more_path: pageInfo.hasNextPage",
    "is_last_path: more_items_in_collection, Write has_more_path",
    "'is_last_path: a, has_more_path: b', only one"
  })
  void aFlagThatMeansTheOppositeIsAConfigurationError(String keys, String remedy) {
    keyed("t", "paginator: {type: page_number, " + keys + "}");
    assertThat(project.expect(2, "run")).contains(remedy);
  }

  @Test
  void aListThatMayNotBeWholeFailsWithItsCause() {
    Map<String, String> causes = new HashMap<>();
    class Case {
      void fails(String name, String options, TestApi.Answer answer, String cause) {
        api.on("/" + name, r -> answer);
        keyed(name, options);
        causes.put(name, cause);
      }
    }
    Case check = new Case();
    String one = records(1, 2);
    check.fails("html", "", status(200, "<html>s3cret-value</html>"), "HTML");
    check.fails("cut", "", json("[{'id': 's3cret-value'}, {'id"), "cut off");
    check.fails("blank", "", status(200, ""), "empty");
    check.fails(
        "error_object", "", json("{'error': {'message': 's3cret-value'}}"), "data_selector");
    check.fails("error_array", "", json("{'errors': [{'id': 1}]}"), "reports an error");
    check.fails("error_beside", "", json("{'ok': false, 'items': []}"), "reports an error");
    check.fails("selector", "data_selector: itmes", json("{'items': []}"), "itmes");
    check.fails("values", "", json("[1, 2]"), "each");
    check.fails(
        "flag", "", json("{'items': %s, 'paging': {'hasMore': true}}", one), "paging.hasMore");
    check.fails("total", "", json("{'items': %s, 'total': 2}", one), "paginator");
    check.fails(
        "misspelled",
        "paginator: {type: cursor, cursor_param: c, cursor_path: nxt}",
        json("{'items': %s, 'next': 'z'}", one),
        "does not find");
    check.fails(
        "token_loop",
        "paginator: {type: cursor, cursor_param: c, cursor_path: next}",
        json("{'items': [], 'next': 'z'}"),
        "loop");
    check.fails("page_loop", "paginator: {type: page_number}", json(one), "loop");
    check.fails(
        "fewer",
        "paginator: {type: single_page, total_path: n}",
        json("{'items': %s, 'n': 2}", one),
        "total_path");
    check.fails(
        "stuck",
        "paginator: {type: header_link, has_more_path: more}",
        json("{'items': %s, 'more': true}", one),
        "has_more_path");
    check.fails(
        "no_flag",
        "paginator: {type: page_number, is_last_path: last_page}",
        json("{'items': %s, 'last_page': 7}", one),
        "other than true or false");
    check.fails("missing", "", status(404, ""), "404");
    check.fails("circle", "", status(302, "").with("Location", "/circle"), "redirects");
    check.fails(
        "elsewhere", "", json(one).with("Link", "<file:///nowhere>; rel=next"), "not an http");
    check.fails("huge", "", exchange -> exchange.sendResponseHeaders(200, 600L << 20), "512 MB");
    check.fails(
        "short",
        "",
        exchange -> {
          exchange.sendResponseHeaders(200, 9);
          exchange.getResponseBody().write("[]".getBytes(UTF_8));
        },
        "cut off");
    check.fails(
        "drip",
        "timeout: 200ms",
        exchange -> {
          exchange.sendResponseHeaders(200, 0);
          while (true) {
            exchange.getResponseBody().write(' ');
            exchange.getResponseBody().flush();
            Thread.sleep(20);
          }
        },
        "timeout of 200ms");
    check.fails("patience", "", status(429, "").with("Retry-After", "86400"), "retry.max_wait");

    String said = project.expect(1, "collect", "--verbose");

    Map<String, String> outcomes = outcomes();
    causes.forEach((name, cause) -> assertThat(outcomes.get(name)).as(name).contains(cause));
    assertThat(said).doesNotContain("s3cret-value");
    project.assertRows("select count(*) from pannier.extracts", "0");
  }

  @Test
  void anIdWhoseRecordsAreCutShortIsADeadLetter() {
    api.on("/t", r -> json("[1, 2]"));
    api.on("/t/1", r -> json("{'data': %s, 'has_more': true}", records(10, 12)));
    api.on("/t/2", r -> json("{'data': %s, 'next': '/t/3'}", records(20, 21)));
    keyed("t", "each: {url: 'API/t/{id}', data_selector: data}");
    project.expect(3, "run");
    project.assertRows("select id from t", "20");
    project.assertRows("select count(*) from pannier.queue where reason like '%more pages%'", "1");
  }

  @Test
  void aRecordThatShiftsOutOfSightIsNotDeleted() {
    List<Integer> ids = new CopyOnWriteArrayList<>(List.of(1, 2, 3, 4, 5));
    AtomicBoolean deleteAfterFirstPage = new AtomicBoolean();
    api.on(
        "/t",
        r -> {
          List<String> page =
              ids.stream()
                  .skip(r.number("offset"))
                  .limit(2)
                  .map(id -> "{'id': " + id + "}")
                  .toList();
          if (deleteAfterFirstPage.getAndSet(false)) {
            ids.remove(0);
          }
          return json(page.toString());
        });
    keyed("t", "paginator: {type: offset, limit: 2}", "targets: {t: {strategy: mirror}}");
    project.run();
    assertThat(api.take()).hasSize(4);

    deleteAfterFirstPage.set(true);
    project.run();
    project.assertRows("select id from t order by 1", "1", "2", "3", "4", "5");
    project.run();
    project.assertRows("select id from t order by 1", "2", "3", "4", "5");
  }

  @Test
  void aChangedTotalCausesASecondPass() {
    AtomicInteger requests = new AtomicInteger();
    api.on(
        "/t",
        r -> {
          int first = requests.incrementAndGet() == 1 ? 0 : 1;
          int from = first + r.number("offset");
          return json("{'n': %d, 'items': %s}", 4 - first, records(from, Math.min(from + 2, 4)));
        });
    keyed("t", "paginator: {type: offset, limit: 2, total_path: n}");
    project.run();
    project.assertRows("select id from t order by 1", "0", "1", "2", "3");
  }

  @Test
  void repliesAreDecodedAndARetriedPageCountsOnce() throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream gzip = new GZIPOutputStream(packed)) {
      gzip.write("[{\"v\": \"Köln\"}]".getBytes(StandardCharsets.ISO_8859_1));
    }
    AtomicInteger requests = new AtomicInteger();
    api.on(
        "/t",
        r ->
            requests.incrementAndGet() == 1
                ? json("[{'v': 'first try'}, {")
                : TestApi.bytes(200, packed.toByteArray())
                    .with("Content-Encoding", "gzip")
                    .with("Content-Type", "application/json; charset=ISO-8859-1"));
    route("t", "source: {http: {url: 'API/t', " + QUICK + "}}");
    project.run();
    project.assertRows("select v from t", "Köln");
  }
}
