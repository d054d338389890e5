package dev.pannier.add;

import static dev.pannier.testing.TestApi.json;
import static dev.pannier.testing.TestApi.records;
import static dev.pannier.testing.TestApi.status;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.testing.ApiFixture;
import dev.pannier.testing.TestApi;
import java.io.IOException;
import java.nio.file.Files;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AddApiTest extends ApiFixture {
  private static final int ALL = 25;

  private static String page(int from) {
    return records(Math.min(from, ALL), Math.min(from + 10, ALL));
  }

  private static String next(int from, String before) {
    return from + 10 < ALL ? "'" + before + (from + 10) + "'" : "null";
  }

  private static int token(TestApi.Asked asked, String parameter) {
    return Integer.parseInt(asked.query().getOrDefault(parameter, "t0").substring(1));
  }

  private String file(String route) throws IOException {
    return Files.readString(project.folder().resolve("routes/" + route + ".yaml"));
  }

  @Test
  void anAddressOfPageOneDoesNotHidePageZero() {
    api.on("/things", asked -> json(page(10 * asked.number("page"))));
    project.expect(0, "add", api.url() + "/things?page=1");
    project.run();
    project.assertRows("select count(*) from things", "25");
  }

  @Test
  void eachKindOfPagingIsFoundAndLoadsEveryRecord() throws IOException {
    Map<String, String> expected = new LinkedHashMap<>();
    expected.put("linked", "type: header_link");
    api.on(
        "/linked",
        asked -> {
          int at = asked.number("at");
          return json(page(at))
              .with("Link", at < 20 ? "<?at=" + (at + 10) + ">; rel=\"next\"" : "");
        });
    expected.put("odata", "next_url_path: \"@odata.nextLink\"");
    api.on(
        "/odata",
        asked ->
            json(
                "{'value': %s, '@odata.nextLink': %s}",
                page(asked.number("at")), next(asked.number("at"), "/odata?at=")));
    expected.put("graph", "cursor_path: data.graph.pageInfo.endCursor, cursor_param: after");
    api.on(
        "/graph",
        asked -> {
          int at = token(asked, "after");
          return json(
              "{'data': {'graph': {'edges': %s, 'pageInfo': {'hasNextPage': %s, 'endCursor':"
                  + " 't%d'}}}}",
              page(at).replace("{", "{'node': {").replace("}", "}}"), at < 20, at + 10);
        });
    expected.put("headed", "cursor_header: x-next-cursor, cursor_param: cursor");
    api.on(
        "/headed",
        asked -> {
          int at = token(asked, "cursor");
          return json(page(at)).with("X-Next-Cursor", at < 20 ? "t" + (at + 10) : "");
        });
    expected.put(
        "charges", "type: last_record, cursor_param: starting_after, field: id, has_more_path");
    api.on(
        "/charges",
        asked -> {
          int at =
              asked.query().containsKey("starting_after") ? asked.number("starting_after") + 1 : 0;
          return json("{'data': %s, 'has_more': %s}", page(at), at < 20);
        });
    expected.put("issues", "offset_param: startAt, limit_param: maxResults");
    api.on(
        "/issues",
        asked ->
            json(
                "{'startAt': %d, 'maxResults': 10, 'total': 25, 'issues': %s}",
                asked.number("startAt"), page(asked.number("startAt"))));
    expected.put("contacts", "cursor_path: paging.next.after, cursor_param: after");
    api.on(
        "/contacts",
        asked -> {
          int at = asked.number("after");
          String paging = at < 20 ? ", 'paging': {'next': {'after': '" + (at + 10) + "'}}" : "";
          return json("{'results': %s%s}", page(at), paging);
        });
    expected.put("numbered", "base_page: 1, total_path: total}");
    api.on(
        "/numbered",
        asked -> {
          int at = 10 * Math.max(0, asked.number("page") - 1);
          return at < ALL
              ? json("{'total': 25, 'total_pages': 3, 'data': %s}", page(at))
              : status(404, "{}");
        });
    expected.put("unsigned", "offset_param: start,");
    api.on("/unsigned", asked -> json(page(asked.number("start"))));
    expected.put("from_zero", "page_param: page, base_page: 0");
    api.on("/from_zero", asked -> json(page(10 * asked.number("page"))));
    expected.put("from_one", "page_param: page, base_page: 1");
    api.on("/from_one", asked -> json(page(10 * Math.max(0, asked.number("page") - 1))));

    expected.keySet().forEach(name -> project.expect(0, "add", api.url() + "/" + name));
    assertThat(project.folder().resolve("data")).doesNotExist();
    project.run();

    for (Map.Entry<String, String> route : expected.entrySet()) {
      assertThat(file(route.getKey())).contains(route.getValue(), "primary_key: id");
    }
    assertThat(
            project.rows(
                expected.keySet().stream()
                    .map(name -> "select count(*) from " + name)
                    .collect(joining(" union all "))))
        .hasSize(expected.size())
        .containsOnly("25");
  }

  @Test
  void whatCannotBeGuessedStopsThatRouteAlone() {
    api.on("/odd", asked -> json("{'items': %s, 'has_more': true}", page(0)));
    api.on("/two", asked -> json("{'cats': %s, 'dogs': %s}", page(0), page(10)));
    api.on(
        "/abrupt",
        asked ->
            asked.number("page") > 2
                ? status(404, "{}")
                : json(page(10 * Math.max(0, asked.number("page") - 1))));
    api.on("/round", asked -> json(page(0)));
    api.on("/counted", asked -> json("{'total': 10, 'items': %s}", page(0)));
    api.on("/plain", asked -> json(records(0, 7)));

    assertThat(project.expect(3, "add", api.url() + "/odd")).contains("paginator: FILL_IN");
    assertThat(project.expect(3, "add", api.url() + "/two"))
        .contains("data_selector: FILL_IN", "cats, dogs");
    assertThat(project.expect(3, "add", api.url() + "/abrupt")).contains("page_number", "404");
    assertThat(project.expect(3, "add", api.url() + "/round"))
        .contains("paginator: FILL_IN", "single_page");
    project.expect(0, "add", api.url() + "/counted");
    project.expect(0, "add", api.url() + "/plain");

    assertThat(project.expect(2, "run"))
        .contains("routes/odd.yaml:", "paginator is still to be filled in");
    project.expect(2, "check", "--offline", "two");
    project.expect(0, "run", "plain", "counted");
  }

  @Test
  void pagesAreFoundWhileAllRecordsFitOnOne() {
    AtomicInteger all = new AtomicInteger(7);
    IntFunction<String> from = first -> records(first, Math.min(first + 10, all.get()));
    api.on("/paged", asked -> json(from.apply(10 * Math.max(0, asked.number("page") - 1))));
    api.on("/offset", asked -> json(from.apply(asked.number("offset"))));
    project.expect(0, "add", api.url() + "/paged", "--name", "a");
    project.expect(0, "add", api.url() + "/offset", "--name", "b");

    all.set(ALL);
    project.run();

    project.assertRows("select (select count(*) from a) a, (select count(*) from b) b", "25|25");
  }

  @Test
  void aFaultWhileTryingPagesIsNoSignThatThereAreNone() {
    api.on("/busy", asked -> asked.query().isEmpty() ? json(records(0, 7)) : status(503, "{}"));
    project.configure("connections: {shop: {base_url: '%s', %s}}".formatted(api.url(), QUICK));

    assertThat(project.expect(3, "add", "busy", "--connection", "shop"))
        .contains("paginator: FILL_IN", "503");
  }

  @Test
  void credentialsBecomeVariables() throws IOException {
    api.on(
        "/items",
        asked ->
            "s3cr3t+key".equals(asked.query().get("api_key"))
                    && "Basic YW5uOmh1bnRlcjI=".equals(asked.header("Authorization"))
                    && "tok-4711".equals(asked.header("X-Token"))
                    && "${HOME} {x}".equals(asked.query().get("q"))
                ? json(records(0, 7))
                : status(401, "{}"));
    assertThat(project.expect(1, "add", api.url() + "/items"))
        .contains("401", "--header", "--connection");
    assertThat(project.folder().resolve("routes")).doesNotExist();

    String url =
        api.url().replace("//", "//ann:hunter2@") + "/items?q=${HOME}%20{x}&api_key=s3cr3t%2Bkey";
    String said = project.expect(0, "add", url, "-H", "X-Token: tok-4711");

    assertThat(said + file("items")).doesNotContain("hunter2", "s3cr3t", "tok-4711");
    assertThat(said).contains("Set ITEMS_API_KEY", "Set ITEMS_PASSWORD", "Set ITEMS_X_TOKEN");
    project.write(
        ".env", "ITEMS_API_KEY=s3cr3t+key\nITEMS_PASSWORD=hunter2\nITEMS_X_TOKEN=tok-4711\n");
    project.run();
    project.assertRows("select count(*) from items", "7");
  }

  @Test
  void aCursorNeedsAParameterThatSelectsByIt() throws IOException {
    // The first record is the last to have changed.
    IntFunction<String> created = id -> "2025-01-%02dT08:00:00Z".formatted(id + 1);
    IntFunction<String> updated = id -> id == 0 ? "2025-03-01T08:00:00Z" : created.apply(id);
    BiFunction<String, IntFunction<String>, Function<TestApi.Asked, TestApi.Answer>> selecting =
        (parameter, time) ->
            asked ->
                json(
                    IntStream.range(0, 8)
                        .filter(
                            id ->
                                time.apply(id).compareTo(asked.query().getOrDefault(parameter, ""))
                                    >= 0)
                        .skip(5L * Math.max(0, asked.number("page") - 1))
                        .limit(5)
                        .mapToObj(
                            id ->
                                "{'id': %d, 'created_at': '%s', 'updated_at': '%s'}"
                                    .formatted(id, created.apply(id), updated.apply(id)))
                        .toList()
                        .toString());
    api.on("/good", selecting.apply("updated_after", updated));
    api.on("/by_creation", selecting.apply("since", created));
    project.configure("connections: {shop: {base_url: '" + api.url() + "'}}");

    project.expect(0, "add", "good", "--connection", "shop");
    project.expect(0, "add", "by_creation", "--connection", "shop");

    assertThat(file("good"))
        .contains("{updated_after: \"{since}\"}", "\nincremental: {cursor_field: updated_at");
    assertThat(file("by_creation")).contains("\n# incremental:", "\nextract: full");
    project.run();
    project.assertRows("select count(*) from good", "8");
  }

  @Test
  void anExportGetsItsFormat() throws IOException {
    api.on(
        "/report", asked -> status(200, "id,name\n1,Ann\n2,Bo\n").with("Content-Type", "text/csv"));
    api.on("/login", asked -> status(200, "<!DOCTYPE html><html></html>"));

    assertThat(project.expect(1, "add", api.url() + "/login")).contains("web page");
    project.expect(0, "add", api.url() + "/report");
    project.run();

    assertThat(file("report")).contains("format: csv", "primary_key: id");
    project.assertRows("select name from report order by id", "Ann", "Bo");
  }
}
