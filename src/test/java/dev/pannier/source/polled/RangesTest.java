package dev.pannier.source.polled;

import static dev.pannier.testing.TestApi.json;
import static dev.pannier.testing.TestApi.status;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.testing.ApiFixture;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RangesTest extends ApiFixture {
  private static final String RANGE = "params: {from: '{since}', to: '{until}'}";

  private List<String> asked(String parameter) {
    return api.take().stream().map(r -> r.query().get(parameter)).toList();
  }

  @Test
  void sinceIsWrittenInEachFormat() {
    Map<String, String> formats =
        new TreeMap<>(
            Map.of(
                "a",
                "iso",
                "b",
                "date",
                "c",
                "epoch_seconds",
                "d",
                "epoch_millis",
                "e",
                "dd.MM.yyyy HH:mm"));
    api.on("/", r -> json("[{'id': 1, 'at': '2025-03-01T23:35:00Z'}]"));
    formats.forEach(
        (name, format) ->
            keyed(
                name,
                "timezone: Europe/Berlin, params: {from: '{since}'}",
                "incremental: {cursor_field: at, format: '" + format + "'}"));
    project.expect(0, "collect");
    assertThat(asked("from")).containsOnlyNulls();
    project.expect(0, "collect");
    assertThat(asked("from"))
        .containsExactly(
            "2025-03-01T23:30:00Z",
            "2025-03-02",
            "1740871800",
            "1740871800000",
            "02.03.2025 00:30");
  }

  @Test
  void windowsCommitOneByOneAndResume() {
    Instant start = Instant.now().truncatedTo(ChronoUnit.SECONDS).minus(Duration.ofDays(25));
    List<String> starts =
        IntStream.range(0, 3)
            .mapToObj(n -> start.plus(Duration.ofDays(10L * n)).toString())
            .toList();
    AtomicBoolean broken = new AtomicBoolean(true);
    api.on(
        "/t",
        r ->
            broken.get() && r.query().get("from").equals(starts.get(1))
                ? status(400, "")
                : json("[]"));
    keyed(
        "t",
        RANGE,
        "incremental: {cursor_field: at, initial_value: '" + start + "', step: 10d, lookback: 0s}");
    project.expect(1, "collect");
    assertThat(asked("to")).containsExactly(starts.get(1), starts.get(2));

    broken.set(false);
    project.expect(0, "collect");
    assertThat(asked("from")).containsExactly(starts.get(1), starts.get(2));
    project.expect(0, "collect", "--full");
    assertThat(asked("from")).isEqualTo(starts);
    project.assertRows("select last_extract from pannier.routes", "4");
  }

  @Test
  void windowsOverNumbersCrossAGapAndLeaveRoomForLaterOnes() {
    List<Integer> ids = new CopyOnWriteArrayList<>(List.of(3, 12, 500));
    api.on(
        "/t",
        r ->
            json(
                ids.stream()
                    .filter(
                        id ->
                            id >= r.number("from")
                                && (!r.query().containsKey("to") || id < r.number("to")))
                    .map(id -> "{'id': " + id + "}")
                    .toList()
                    .toString()));
    keyed("t", RANGE, "incremental: {cursor_field: id, initial_value: 0, step: 10}");
    project.run();
    ids.add(501);
    project.run();
    project.assertRows("select id from t order by 1", "3", "12", "500", "501");
  }

  @Test
  void aFullPassFindsHiddenChangesAndSparesWhatItDidNotAskFor() {
    AtomicReference<String> records = new AtomicReference<>("[{'id': 1, 'at': '2024-06-01'}]");
    api.on("/t", r -> json(records.get()));
    String incremental =
        "incremental: {cursor_field: at, initial_value: 2025-01-01, lookback: 0s, full_every: %s}\n"
            + "targets: {t: {strategy: mirror}}";
    keyed("t", "params: {from: '{since}'}", incremental.formatted("1d"));
    project.expect(0, "run", "--from", "2024-01-01");
    records.set("[{'id': 2, 'at': '2025-02-01'}, {'id': 3, 'at': '2025-03-01'}]");
    project.run();
    records.set("[{'id': 3, 'at': '2025-03-01'}]");
    project.run();
    project.assertRows("select id from t order by 1", "1", "2", "3");

    keyed("t", "params: {from: '{since}'}", incremental.formatted("1ms"));
    project.run();
    project.assertRows("select id from t order by 1", "1", "3");
    assertThat(asked("from"))
        .extracting(from -> from.substring(0, 7))
        .containsExactly("2024-01", "2025-01", "2025-03", "2025-01");
  }

  @Test
  void aRecordThatChangesDuringAFullPassIsNotDeleted() {
    AtomicReference<Instant> changed = new AtomicReference<>(Instant.parse("2025-01-01T00:00:00Z"));
    AtomicBoolean touch = new AtomicBoolean();
    api.on(
        "/t",
        r -> {
          Instant until = Instant.parse(r.query().get("to"));
          if (touch.getAndSet(false)) {
            changed.set(until.plusNanos(1000));
          }
          String moving =
              changed.get().isAfter(until) ? "" : ", {'id': 2, 'at': '" + changed.get() + "'}";
          return json("[{'id': 1, 'at': '2025-01-01T00:00:00Z'}%s]", moving);
        });
    keyed("t", RANGE, "incremental: {cursor_field: at}");
    project.expect(0, "collect");
    touch.set(true);
    project.expect(0, "collect", "--full");
    project.assertRows("select changed, deleted from pannier.runs order by run_id", "2|0", "1|0");
  }

  @Test
  void aBackfillNeedsARange() {
    keyed("t", "");
    assertThat(project.call("collect", "--from", "2025-01-01").said())
        .contains("--from and --to need");
    assertThat(api.take()).isEmpty();
  }

  @Test
  void aBackfillRefreshesASummary() {
    api.on("/t", r -> json("[{'id': 1}, {'id': 2}]"));
    keyed("t", "params: {from: '{since}'}", "incremental: {}");
    route("summary", "after: [t]\nsource: {jdbc: {query: 'select count(*) n from t'}}");
    project.expect(0, "run", "--from", "2025-01-01");
    project.assertRows("select n from summary", "2");
  }

  @Test
  void theWindowsOfAFullPassWithoutAKeyAddUp() {
    api.on("/t", r -> json("[{'start': '%s'}]", r.query().get("from")));
    route(
        "t",
"""
source: {http: {url: 'API/t', params: {from: '{since}', to: '{until}'}}}
incremental: {initial_value: '%s', step: 1d}
expect: {min_rows: 3, max_rows: 3}
"""
            .formatted(Instant.now().minus(Duration.ofHours(60))));
    project.expect(0, "run", "--full");
    project.assertRows("select received from pannier.runs", "3");
  }
}
