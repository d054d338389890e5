package dev.pannier.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.io.Json;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;

/** What the strategies do beyond what {@link HistoryProperties} checks at random. */
interface StrategyContract extends Contract {
  @Test
  default void historyIgnoresTheCursorAndIgnoredColumns() {
    datedRoute(
        """
        primary_key: id
        extract: full
        incremental: {cursor_field: at}
        targets: {t: {strategy: scd2, ignore: [Seen]}}
        """);
    drop("2026-01-01.csv", "id,v,Seen,at", "1,a,1,2025-06-01");
    run();
    drop("2026-01-02.csv", "id,v,Seen,at", "1,a,2,2025-07-01");
    run();
    drop("2026-01-03.csv", "id,v,Seen,at", "1,b,2,2025-07-01");
    drop("2026-01-04.csv", "id,v,Seen,at", "1,b,3,2025-08-01");
    run();
    assertRows(
        "select _version, v, seen, t.at, _valid_from, _valid_to, _is_current from t order by 1",
        "1|a|2|2025-07-01|2025-06-01T00:00:00Z|2025-07-01T00:00:00Z|false",
        "2|b|3|2025-08-01|2025-07-01T00:00:00Z|null|true");
  }

  @Test
  default void theDeletionOfADeadLetterDoesNotDateTheFirstVersion() {
    datedRoute(
        """
        primary_key: id
        extract: full
        incremental: {cursor_field: at}
        targets: {t: {strategy: scd2, columns: {n: bigint}}}
        """);
    drop("2026-01-01.csv", "id,n,at", "1,x,2026-01-01", "2,1,2026-01-01");
    drop("2026-01-02.csv", "id,n,at", "2,1,2026-01-01");
    drop("2026-01-05.csv", "id,n,at", "1,y,2026-01-05", "2,1,2026-01-01");
    drop("2026-01-06.csv", "id,n,at", "2,1,2026-01-01");
    drop("2026-01-09.csv", "id,n,at", "1,1,2026-01-05 12:00", "2,1,2026-01-01");
    run();
    assertRows("select _valid_from from t where id = 1", "2026-01-09T00:00:00Z");
  }

  @Test
  default void aFileSavedAnotherWayIsNoNewVersion() {
    route(
        """
        primary_key: id
        extract: full
        targets: {history: {strategy: scd2}, log: {strategy: append}}
        """);
    drop("1.csv", "id,amount,sold,paid", "1,1234.5,2026-01-31,true", "2,20,2026-02-03,false");
    run();
    drop("2.csv", "Sold;ID;Amount;Paid", "31.01.2026;1;1.234,50;TRUE", "03.02.2026;2;21;FALSE");
    run();
    assertRows("select id, amount from history order by 1, 2", "1|1234.5", "2|20", "2|21");
    assertRows("select id, amount from log order by 1, 2", "1|1234.5", "2|20", "2|21");
  }

  @Test
  default void snapshotPeriodsFollowTheZoneAndAreOverwrittenAlone() {
    project().configure("timezone: Europe/Berlin");
    datedRoute("primary_key: id\nextract: full\ntargets: {t: {strategy: snapshot, period: month}}");
    drop("2026-01-10.csv", "id,v", "1,a", "2,a");
    drop("2026-03-01.csv", "id,v", "2,a", "1,a");
    run();
    drop("2026-03-20.csv", "id,v", "1,b");
    run();
    assertRows(
        "select _snapshot_at, id, v from t order by 1, 2",
        "2025-12-31T23:00:00Z|1|a",
        "2025-12-31T23:00:00Z|2|a",
        "2026-02-28T23:00:00Z|1|b");
  }

  @Test
  default void aSnapshotPerRunIsTakenEvenWhenNothingChanged() {
    route("primary_key: id\nextract: full\ntargets: {t: {strategy: snapshot, period: run}}");
    for (int run = 0; run < 2; run++) {
      drop("same.csv", "id", "1");
      run();
    }
    assertRows("select count(*) from t join pannier.runs r on r.started_at = _snapshot_at", "2");
  }

  @Test
  default void aNewTargetStartsFromTheBeginning() {
    route("primary_key: id");
    drop("1.csv", "id,v", "1,a");
    drop("2.csv", "id,v", "1,b");
    run();
    route("primary_key: id\ntargets: {t: {}, mart.log: {strategy: append}}");
    assertThat(Json.parse(project().call("status", "--json").out()).get(0).path("pending").asInt())
        .isEqualTo(2);
    project().expect(0, "load");
    assertRows("select v from mart.log order by _seq", "a", "b");
    assertRows("select target, pending from pannier.load_status order by 1", "mart.log|0", "t|0");
    assertRows(
        "select count(*) from pannier.steps where target = 'mart.log' and statement like 'insert"
            + " into%' and affected = 2",
        "1");
  }

  @Test
  default void anotherStrategyNeedsARebuild() {
    route("primary_key: id\nextract: delta");
    drop("1.csv", "id,v", "1,a");
    drop("2.csv", "id,v", "1,b");
    run();
    route("primary_key: id\nextract: delta\ntargets: {t: {strategy: scd2}}");
    assertThat(run(1)).contains("pannier rebuild t");
    project().expect(0, "rebuild", "t");
    assertRows("select v, _is_current from t order by _version", "a|false", "b|true");
  }

  @Test
  default void aRefusedLoadLeavesTableCheckpointAndQueueAsTheyWere() {
    route("primary_key: id\nextract: full\ntargets: {t: {strategy: mirror}, other: {}}");
    sql("create table t (id bigint, n bigint check (n < 100))");
    drop("1.csv", "id,n", "1,1", "2,2", "3,x");
    run(3);
    String state =
        "select (select count(*) from t), (select sum(n) from t), (select count(*) from"
            + " pannier.queue where target = 't'), (select sum(attempts) from pannier.queue where"
            + " target = 't')";
    assertRows(state, "2|3|1|1");
    // The deletion, the update and the queue's changes all come before the insert that is refused.
    drop("2.csv", "id,n", "2,5", "3,3", "4,y", "5,7777");
    assertThat(run(1)).contains("cannot load t").doesNotContain("7777");
    assertRows(state, "2|3|1|1");
    assertRows("select target, pending from pannier.load_status order by 1", "other|0", "t|5");
  }

  @Test
  default void anExistingTableKeepsItsRowsAndColumns() {
    route("primary_key: id");
    sql(
        "create table t (id integer primary key, price decimal(6,2), note text default 'none');"
            + " insert into t values (1, 1, 'mine'), (9, 9, 'old')");
    drop("1.csv", "id,price,extra", "1,1.5,x", "2,2,y", "3,0.125,z");
    run(3);
    assertRows(
        "select id, price, note, extra from t order by 1",
        "1|1.5|mine|x",
        "2|2|none|y",
        "9|9|old|null");
  }

  @Test
  default void aDroppedTableIsLoadedAgain() {
    route("primary_key: id");
    drop("1.csv", "id", "1");
    run();
    sql("drop table t");
    run();
    assertRows("select id from t", "1");
  }

  @Test
  default void anEmptyFirstExtractGivesAnEmptyTable() {
    route("primary_key: id\ntargets: {t: {derive: {twice: n * 2}}}");
    drop("1.json", "[]");
    run();
    assertRows("select id from t");
    drop("2.json", "[{\"id\": 1, \"n\": 2}]");
    run();
    assertRows("select id + 1, twice from t", "2|4");
  }

  @Test
  default void anIgnoredChangeDoesNotDelayLaterVersions() {
    route(
        """
        primary_key: id
        extract: delta
        incremental: {cursor_field: changed}
        targets: {t: {strategy: scd2, ignore: [seen]}}
        """);
    drop("1.csv", "id,v,seen,changed", "1,a,1,2025-01-01");
    drop("2.csv", "id,v,seen,changed", "1,a,2,2025-01-01");
    drop("3.csv", "id,v,seen,changed", "1,b,2,2025-02-01", "1,c,2,2025-03-01");
    run();
    assertRows(
        "select v, cast(_valid_from as date), cast(_valid_to as date) from t order by 1",
        "a|2025-01-01|2025-02-01",
        "b|2025-02-01|2025-03-01",
        "c|2025-03-01|null");
    assertRows("select count(*) from pannier.steps where step = 'date by cursor'", "1");
  }

  @Test
  default void whatAnExistingColumnCannotHoldIsADeadLetter() {
    route("primary_key: id");
    sql("create table t (id bigint, n integer not null, seen timestamp(3))");
    drop("1.csv", "id,n,seen", "1,-2147483648,2026-01-15T10:00:00+02:00", "2,3000000000,", "3,,");
    run(3);
    assertRows("select id, seen from t", "1|2026-01-15T08:00:00Z");
    assertRows("select count(*) from pannier.queue where reason like '%column n %'", "2");
  }

  @Test
  default void aRebuildFromAnEmptyPsaIsRefused() throws IOException {
    route("primary_key: id");
    drop("1.csv", "id,code", "1,a");
    run();
    Files.delete(project().folder().resolve("routes/t.yaml"));
    project().fileRoute("renamed", "primary_key: code\ntargets: {t: {}}");
    project().expect(0, "retire", "t", "--yes");
    assertThat(project().expect(1, "rebuild", "t")).contains("collected nothing");
    assertRows("select code from t", "a");
  }

  @Test
  default void aSnapshotGoesOnRightAfterItsLastPeriodIsDeleted() {
    datedRoute("primary_key: id\nextract: delta\ntargets: {t: {strategy: snapshot}}");
    drop("2026-01-01.csv", "id", "1");
    drop("2026-01-02.csv", "id", "2");
    drop("2026-01-03.csv", "id", "3");
    run();
    sql("delete from t where extract(day from _snapshot_at) <> 2");
    drop("2026-01-04.csv", "id", "4");
    run();
    assertRows(
        "select extract(day from _snapshot_at), count(*) from t group by 1 order by 1",
        "2|2",
        "3|3",
        "4|4");
  }

  @Test
  default void theLatestViewHasNoElementOfAnArrayThatEmptied() {
    route("primary_key: id\ntargets: {t: {strategy: append, unnest: lines}}");
    String latest = "select parent_id, value from t_latest order by 1, 2";
    drop("1.jsonl", "{\"id\": 1, \"lines\": [1, 2]}", "{\"id\": 2, \"lines\": [3, 4]}");
    run();
    drop("2.jsonl", "{\"id\": 1, \"lines\": []}", "{\"id\": 2, \"lines\": [3]}");
    run();
    assertRows(latest, "2|3");
    // The table and the view as format 1 left them.
    sql("drop view t_latest; alter table t drop column _emptied_at");
    sql(
        "create view t_latest as select * from t where _seq in (select max(_seq) from t group by"
            + " _key)");
    run();
    assertRows(latest, "2|3");
    drop("3.jsonl", "{\"id\": 1, \"lines\": [5.5]}", "{\"id\": 2}");
    run();
    assertRows(latest, "1|5.5");
    assertRows("select count(*) from t", "6");
    drop("4.jsonl", "{\"id\": 1, \"lines\": []}");
    drop("5.jsonl", "{\"id\": 1, \"lines\": [6]}");
    drop("6.jsonl", "{\"id\": 1}");
    drop("7.jsonl", "{\"id\": 1, \"lines\": [7]}");
    run();
    assertRows(
        "select value, (select count(*) from psa.t p where p._key = t._key and p._version_at <="
            + " t._emptied_at) as versions from t where parent_id = 1 order by 1",
        "1|2",
        "2|2",
        "5.5|4",
        "6|6",
        "7|0");
  }
}
