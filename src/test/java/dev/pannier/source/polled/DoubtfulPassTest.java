package dev.pannier.source.polled;

import static dev.pannier.testing.TestApi.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.testing.ApiFixture;
import dev.pannier.testing.TestApi;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Pages that shift or never end, and cursors and clocks that are wrong. */
class DoubtfulPassTest extends ApiFixture {
  private static final String SINCE = "params: {from: '{since}'}";
  private static final String BY_OFFSET = SINCE + ", paginator: {type: offset, limit: 10}";

  private final List<Integer> ids =
      new CopyOnWriteArrayList<>(IntStream.range(0, 30).boxed().toList());

  /** Serves the IDs, each its own cursor, and does something after each first page. */
  private void serve(Runnable afterFirstPage) {
    api.on(
        "/t",
        r -> {
          String page =
              ids.stream()
                  .filter(id -> id >= r.number("from"))
                  .skip(r.number("offset"))
                  .limit(10)
                  .map(id -> "{'id': " + id + "}")
                  .toList()
                  .toString();
          if (r.number("offset") == 0) {
            afterFirstPage.run();
          }
          return json(page);
        });
  }

  private String lastSince() {
    List<TestApi.Asked> asked = api.take();
    return asked.get(asked.size() - 1).query().get("from");
  }

  @Test
  void aRecordThatShiftsOutOfSightIsFoundBeforeTheWatermarkPassesIt() {
    serve(() -> ids.remove(Integer.valueOf(3)));
    keyed("t", BY_OFFSET, "incremental: {cursor_field: id}");
    project.run();
    project.assertRows("select count(*) from t", "30");
    project.run();
    assertThat(lastSince()).isEqualTo("29");
  }

  @Test
  void aRangeThatNeverRestsIsReadByTheNextRunTooAndThenLeft() {
    serve(() -> ids.remove(0));
    keyed("t", BY_OFFSET, "incremental: {cursor_field: id}");
    project.run();
    project.run();
    assertThat(lastSince()).isNull();
    project.run();
    assertThat(lastSince()).isEqualTo("29");
  }

  @Test
  void aQuietFullPassIsMadeOnce() {
    serve(() -> {});
    keyed("t", "paginator: {type: offset, limit: 10}");
    project.run();
    project.run();
    assertThat(api.take()).hasSize(8);
  }

  @Test
  void aRowWithoutAKeyThatIsPushedOntoTheNextPageCountsOnce() {
    serve(
        () -> {
          if (!ids.contains(30)) {
            ids.add(0, 30);
          }
        });
    route("t", "source: {http: {url: 'API/t', paginator: {type: offset, limit: 10}}}");
    project.run();
    project.assertRows("select count(*) a, count(distinct id) b from t", "31|31");
  }

  @Test
  void rowsWithoutAKeyThatDifferInEveryPassAreRefusedUntilThatFieldIsDropped() {
    serveWithSignatures("/t");
    String source = "source: {http: {url: 'API/t', paginator: {type: offset, limit: 1}}}\n";
    route("t", source);
    assertThat(project.expect(1, "run")).contains("drop the fields");
    route("t", source + "drop: [signature]");
    project.run();
    project.assertRows("select n from t order by n", "0", "1");
  }

  @Test
  void detailsAreKnownByTheirKeyAlsoWhereItNamesTheParentOrHasAnAlias() {
    api.on("/t", r -> json("[{'id': 7}]"));
    serveWithSignatures("/lines/7");
    keyed("t", "");
    route(
        "lines",
        """
        parent: t
        source: {http: {url: 'API/lines/{parent.id}', paginator: {type: offset, limit: 1}}}
        primary_key: [parent_id, line]
        aliases: {line: [n]}
        """);
    project.run();
    project.assertRows("select parent_id, line from lines order by line", "7|0", "7|1");
  }

  private void serveWithSignatures(String path) {
    api.on(
        path,
        r ->
            r.number("offset") < 2
                ? json("[{'n': %d, 'signature': '%s'}]", r.number("offset"), UUID.randomUUID())
                : json("[]"));
  }

  @Test
  void anExtractOfOnlyFutureTimesLeavesTheWatermarkWhereItWas() {
    keyed("t", SINCE, "incremental: {cursor_field: at, lookback: 0s}");
    api.on("/t", r -> json("[{'id': 1, 'at': '2025-01-01'}]"));
    project.run();
    api.on("/t", r -> json("[{'id': 1, 'at': '2999-01-01'}]"));
    project.run();
    project.run();
    assertThat(lastSince()).isEqualTo("2025-01-01T00:00:00Z");
  }

  @Test
  void aVersionThatFormat1DatedInTheFutureEndsWhenItIsCorrected() {
    keyed("t", SINCE, "incremental: {cursor_field: at}", "targets: {t: {strategy: scd2}}");
    api.on(
        "/t",
        r ->
            json(
                "[{'id': 1, 'v': 'a', 'at': '2025-01-01'}, {'id': 1, 'v': 'b', 'at':"
                    + " '2025-01-02'}]"));
    project.expect(0, "collect");
    String future = " set _version_at = '2999-01-01', _cursor = 32472144000 where _seq = 2;";
    project.expect(0, "sql", "update psa.t" + future + "update pannier_keys.t" + future);
    project.expect(0, "sql", "update psa.t set _cursor_at = _version_at");
    project.expect(0, "load");
    api.on("/t", r -> json("[{'id': 1, 'v': 'c', 'at': '2025-01-03'}]"));
    project.run();
    String versions =
        "select v, _valid_from <= now() and coalesce(_valid_to, now()) <= now(), _valid_from ="
            + " _valid_to from t order by _version";
    project.assertRows(versions, "a|true|false", "b|true|true", "c|true|null");
    project.expect(0, "rebuild", "t");
    project.assertRows(versions, "a|true|false", "b|true|true", "c|true|null");
  }

  @Test
  void pagesThatBringNoNewKeyEnd() {
    api.on(
        "/t",
        r ->
            json(
                "{'next': 'c%1$s', 'data': [{'id': %2$d, 'served': '%1$s'}]}",
                UUID.randomUUID(), new Random().nextInt(3)));
    keyed("t", "paginator: {type: cursor, cursor_path: next, cursor_param: c}");
    assertThat(project.expect(1, "run")).contains("100 pages in a row brought no new key");
  }

  @Test
  void maxRowsStopsAnEndlessListAtOnce() {
    api.on("/t", r -> json(TestApi.records(r.number("offset"), r.number("offset") + 20)));
    keyed("t", "paginator: {type: offset, limit: 20}", "expect: {max_rows: 50, on_miss: fail}");
    assertThat(project.expect(1, "run")).contains("max_rows");
    assertThat(api.take()).hasSize(3);
    keyed(
        "t",
        "paginator: {type: offset, limit: 20}, each: {url: 'one/{id}'}",
        "expect: {max_rows: 50, on_miss: fail}");
    assertThat(project.expect(1, "run")).contains("max_rows");
    assertThat(api.take()).hasSize(3);
  }

  @Test
  void aNumberGivenOutBehindAPageThatWasReadIsNotPassed() {
    Map<Integer, Integer> numbers = new ConcurrentSkipListMap<>(Map.of(1, 3, 2, 1, 3, 2));
    api.on(
        "/t",
        r -> {
          String page =
              numbers.entrySet().stream()
                  .filter(
                      each ->
                          each.getKey() > r.number("after") && each.getValue() >= r.number("from"))
                  .limit(2)
                  .map(each -> "{'id': %d, 'n': %d}".formatted(each.getKey(), each.getValue()))
                  .toList()
                  .toString();
          numbers.putAll(Map.of(1, 4, 3, 5));
          return json(page);
        });
    keyed(
        "t",
        SINCE + ", paginator: {type: last_record, cursor_param: after, field: id}",
        "incremental: {cursor_field: n}");
    project.run();
    project.run();
    project.assertRows("select n from t order by id", "4", "1", "5");
  }

  @Test
  void aTimeInTheFutureOrdersNothingAndMovesNoWatermark() {
    keyed(
        "t",
        SINCE,
        "incremental: {cursor_field: at, lookback: 0s}",
        "targets: {t: {strategy: scd2}}");
    api.on(
        "/t",
        r ->
            json(
                "[{'id': 1, 'v': 'typo', 'at': '2999-01-01'}, {'id': 2, 'v': 'a', 'at':"
                    + " '2025-01-01'}]"));
    project.run();
    api.on("/t", r -> json("[{'id': 1, 'v': 'right', 'at': '2025-01-02'}]"));
    project.run();
    assertThat(lastSince()).isEqualTo("2025-01-01T00:00:00Z");
    project.assertRows(
        "select v, _is_current, _valid_from <= now() from t where id = 1 order by _version",
        "typo|false|true",
        "right|true|true");
  }

  @Test
  void aFullPassOverrulesCursorsAndSetsTheWatermark() {
    keyed("t", SINCE, "incremental: {cursor_field: n}");
    api.on("/t", r -> json("[{'id': 1, 'n': 10}, {'id': 2, 'n': 999999}]"));
    project.run();
    api.on("/t", r -> json("[{'id': 1, 'n': 10}, {'id': 2, 'n': 9}, {'id': 2, 'n': 11}]"));
    project.expect(0, "run", "--full");
    project.expect(0, "run", "--full");
    project.run();
    assertThat(lastSince()).isEqualTo("11");
    project.assertRows("select n from t order by id", "10", "11");
    project.assertRows(
        "select _change from psa.t where _key = '2' order by _seq", "new", "older", "changed");
  }

  @Test
  void aWatermarkFromAClockThatWasAheadIsSetBack() {
    api.on("/t", r -> json("[]"));
    keyed("t", SINCE, "incremental: {lookback: 0s, full_every: 1d}");
    project.run();
    project.run();
    String good =
        project.rows("select value from pannier.marks where name = 'watermark.earlier'").get(0);
    project.expect(
        0,
        "sql",
        "update pannier.marks set value = '2999-01-01T00:00:00Z' where name = 'watermark'");
    project.run();
    assertThat(lastSince()).isEqualTo(good);
    project.run();
    assertThat(Instant.parse(lastSince())).isAfter(Instant.parse(good));
    project.expect(
        0,
        "sql",
        "update pannier.marks set value = '2999-01-01T00:00:00Z' where name = 'full_pass'");
    project.run();
    assertThat(lastSince()).isNull();
  }

  @Test
  void emptyPollsLeaveOneRowForEachSnapshotPeriod() {
    api.on("/t", r -> json("[{'id': 1}]"));
    keyed("t", "", "targets: {t: {strategy: snapshot}}");
    for (String time : List.of("01T08", "01T09", "02T08", "02T09", "02T10", "02T11", "03T08")) {
      project.expect(0, "collect", "--as-of", "2025-01-" + time + ":00:00Z");
    }
    project.assertRows("select extract_id from pannier.extracts order by 1", "1", "2", "6", "7");
    project.expect(0, "load");
    project.assertRows("select count(*) from t", "3");
  }

  @Test
  void aTableThatGainsAColumnIsReadAgainAndLosesNoRecord() {
    project.expect(
        0, "sql", "create table invoice as select range as id, range as rev from range(20)");
    route(
        "t",
        """
        source: {jdbc: {table: invoice}}
        primary_key: id
        incremental: {cursor_field: rev}
        targets: {t: {strategy: mirror}}
        """);
    project.run();
    project.expect(
        0,
        "sql",
        "delete from invoice where id in (0, 19); alter table invoice add channel text default"
            + " 'web'");
    project.run();
    project.assertRows("select count(*) a, count(channel) b from t", "20|18");
    project.run();
    project.assertRows("select received from pannier.runs order by run_id desc limit 1", "0");
  }

  @Test
  void aKeylessTableThatGainsAColumnDoublesNoRowAndSaysWhatItLacks() {
    project.expect(0, "sql", "create table event as select range as n from range(5)");
    route("t", "source: {jdbc: {table: event}}\nincremental: {cursor_field: n, lookback: 2}");
    project.run();
    project.expect(
        0,
        "sql",
        "alter table event add channel text default 'web'; insert into event values (5, 'app')");
    assertThat(project.expect(3, "run")).contains("has gained a column");
    project.run();
    project.assertRows("select count(*) a, max(channel) b from t", "6|app");
  }

  @Test
  void pagesThatAlwaysOverlapFailAndThoseThatDidOnceAreReadAgain() {
    AtomicInteger overlaps = new AtomicInteger(3);
    api.on(
        "/t",
        r ->
            json(
                "{'total': 4, 'items': [{'id': %d}, {'id': %d}]}",
                r.number("offset") == 2 && overlaps.getAndDecrement() > 0 ? 1 : r.number("offset"),
                r.number("offset") + 1));
    keyed("t", "paginator: {type: offset, limit: 2, total_path: total}");
    assertThat(project.expect(1, "collect")).contains("order by a unique field");
    project.expect(0, "collect");
    project.assertRows("select count(*) from psa.t", "4");
  }

  @Test
  void aTimeThatMeansNeverFlagsNoDeletion() {
    api.on(
        "/t",
        r ->
            json(
                "[{'id': 1, 'gone': '0001-01-01T00:00:00Z'}, {'id': 2, 'gone': '1970-01-01"
                    + " 00:00:00'}, {'id': 3, 'gone': '9999-12-31'}, {'id': 4, 'gone':"
                    + " '2025-01-01'}]"));
    keyed("t", "", "deletes: {flag: gone}");
    project.expect(0, "collect");
    project.assertRows("select _key from psa.t where not _deleted order by 1", "1", "2", "3");
  }

  @Test
  void theHourThatClocksRepeatIsReadFromItsStart() {
    api.on("/t", r -> json("[{'id': 1, 'at': '2025-10-26 02:55:00'}]"));
    keyed("t", SINCE + ", timezone: Europe/Berlin", "incremental: {cursor_field: at}");
    project.expect(0, "collect");
    project.expect(0, "collect");
    assertThat(lastSince()).isEqualTo("2025-10-26T00:00:00Z");
  }
}
