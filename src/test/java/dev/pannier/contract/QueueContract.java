package dev.pannier.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.io.Json;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Waiting records and dead letters. */
interface QueueContract extends Contract {
  String HELD = "select record ->> 'v', state from pannier.queue order by id";

  @Test
  default void aDeadLetterLeavesTheLastGoodVersionUntilItIsSuperseded() {
    route("primary_key: id\nextract: full");
    drop("1.csv", "id,v", "1,1", "2,2", "3,3");
    drop("2.csv", "id,v", "1,x", "2,y", "3,3");
    run(3);
    assertRows("select v from t order by id", "1", "2", "3");
    drop("3.csv", "id,v", "1,5", "3,3");
    run();
    assertRows(HELD);
    assertRows(
        "select v, _deleted_at is not null from t order by id", "5|false", "2|true", "3|false");
  }

  @Test
  default void laterVersionsWaitBehindAWaitingOneOnlyWhereEveryVersionIsKept() {
    route(
        "primary_key: id\n"
            + "extract: full\n"
            + "targets: {history: {strategy: scd2, require: v in (select v from ok)}, newest:"
            + " {require: v in (select v from ok)}}");
    sql("create table ok as select 'b' as v");
    drop("1.csv", "id,v", "1,a", "2,b");
    run();
    drop("2.csv", "id,v", "1,b", "2,b");
    run();
    drop("3.csv", "id,v", "2,b");
    run();
    project().expect(0, "queue", "drop", "--yes");
    assertRows(
        "select target, waiting from pannier.load_status order by 1", "history|3", "newest|0");
    sql("insert into ok values ('a')");
    run();
    assertRows(
        "select v, _is_current from history where id = 1 order by _version", "a|false", "b|false");
    assertRows(HELD);
  }

  @Test
  default void aRecordThatWaitsTooLongDiesAndCanBeRetried() {
    route("primary_key: id\ntargets: {t: {require: v in (select v from ok), max_wait: 1h}}");
    sql("create table ok as select 'b' as v");
    drop("1.csv", "id,v", "1,a");
    run();
    sql("update pannier.held set held_at = held_at - interval '61 minutes'");
    run(3);
    sql("insert into ok values ('a')");
    run();
    assertThat(project().expect(0, "queue")).contains("dead", "max_wait", "2 attempt");
    project().expect(0, "queue", "retry", "t");
    assertRows("select v from t", "a");
  }

  @Test
  default void retryAndDropTakeOnlyTheNamedEntries() {
    route("primary_key: id\ntargets: {t: {check: ['v > 10']}}");
    drop("1.csv", "id,v", "1,1", "2,2", "3,3");
    run(3);
    List<String> ids = project().rows("select id from pannier.queue order by id");
    project().expect(0, "queue", "drop", "--id", ids.get(0));
    project().expect(0, "rebuild", "t");
    assertRows(HELD, "2|dead", "3|dead");
    route("primary_key: id\ntargets: {t: {check: ['v > 0']}}");
    project().expect(0, "queue", "retry", "--id", ids.get(1));
    assertRows("select v from t", "2");
    assertThat(Json.parse(project().call("queue", "list", "t", "--json").out()))
        .singleElement()
        .satisfies(held -> assertThat(held.at("/record/v").asText()).isEqualTo("3"));
    project().expect(2, "queue", "drop", "--id", ids.get(0));
    project().expect(0, "rebuild", "t");
    assertRows("select v from t order by 1", "2", "3");
  }

  @Test
  default void aRecordThatWaitedEntersEverySnapshotSinceItCame() {
    datedRoute(
        """
        primary_key: id
        extract: delta
        targets: {t: {strategy: snapshot, require: v in (select v from ok)}}
        """);
    sql("create table ok as select 'b' as v");
    drop("2026-01-01.csv", "id,v", "1,b");
    drop("2026-01-02.csv", "id,v", "1,a");
    drop("2026-01-03.csv", "id,v", "2,b");
    run();
    sql("insert into ok values ('a')");
    run();
    assertRows("select v from t where id = 1 order by _snapshot_at", "b", "a", "a");
  }
}
