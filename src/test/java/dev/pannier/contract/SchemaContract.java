package dev.pannier.contract;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

/** Tables that change as their source and their configuration do. */
interface SchemaContract extends Contract {
  @Test
  default void columnsWidenUnderViewsAndIndexes() {
    project().configure("timezone: Asia/Tokyo");
    route("primary_key: id\nextract: delta\ntargets: {t: {strategy: scd2}}");
    drop("1.csv", "id,n,price,day,later", "1,5,1.5,2026-01-02,", "2,1,1,2026-01-02,");
    run();
    sql(
        "create view mine as select id, n, price, day, later, _is_current from t; create index by_n"
            + " on t (n)");
    drop(
        "2.csv",
        "id,n,price,day,later,added",
        "1,5,1.5,2026-01-02,,",
        "2,0.5,12345678901234567890.125,2026-01-02 10:00,3,x");
    assertThat(run()).contains("gained the column added");
    for (int round = 0; round < 2; round++) {
      assertRows(
          "select id, n, price, day, later + 1 from mine where _is_current order by 1",
          "1|5|1.5|2026-01-01T15:00:00Z|null",
          "2|0.5|12345678901234567890.125|2026-01-02T01:00:00Z|4");
      assertRows("select count(*), count(added) from t", "3|1");
      project().expect(0, "rebuild", "t");
    }
    sql("drop index by_n");
  }

  @Test
  default void commentsOutliveAChangeOfType() {
    route("primary_key: id\ntargets: {t: {strategy: append}}");
    drop("1.csv", "id,n", "1,1");
    run();
    sql(
        "create index by_n on t (n); comment on table t is 'a'; comment on column t.n is 'b';"
            + " comment on index by_n is 'c'; comment on view t_latest is 'd'");
    drop("2.csv", "id,n", "2,0.5");
    run();
    assertRows(
        "select description from pg_description where length(description) = 1 order by 1",
        "a",
        "b",
        "c",
        "d");
  }

  @Test
  default void aValueThatAUsersColumnWouldRoundIsADeadLetterUnlessDeclared() {
    route("primary_key: id\nextract: delta");
    sql("create table t (id bigint, r real, d double precision, made timestamp(3), list real[])");
    drop(
        "1.jsonl",
        "{\"id\": 1, \"r\": 0.1, \"d\": 0.30000000000000004, \"made\":"
            + " \"2026-01-02T03:04:05.678Z\"}",
        "{\"id\": 2, \"r\": 1234567.89}",
        "{\"id\": 3, \"r\": 16777217}",
        "{\"id\": 4, \"d\": 9007199254740993}",
        "{\"id\": 5, \"made\": \"2026-01-02T03:04:05.6781Z\"}",
        "{\"id\": 6, \"list\": [0.123456789]}");
    run(3);
    assertRows("select id, r, d from t", "1|0.1|0.30000000000000004");
    assertRows("select count(*) from pannier.queue where reason like '%would be rounded%'", "5");
    route(
        """
        primary_key: id
        extract: delta
        targets: {t: {columns: {r: double, d: double, made: timestamp}}}
        """);
    project().expect(0, "queue", "retry");
    assertRows("select id from t order by 1", "1", "2", "3", "4", "5");
  }

  @Test
  default void aDeclaredTypeChangesOnlyWhereNothingIsLost() {
    route("primary_key: id");
    drop("1.csv", "id,n,price", "1,10,1.25", "2,20,3");
    run();
    route("primary_key: id\ntargets: {t: {columns: {n: text}}}");
    run();
    assertRows("select n || '!' from t order by 1", "10!", "20!");
    route("primary_key: id\ntargets: {t: {columns: {n: text, price: bigint}}}");
    assertThat(run(1)).contains("price", "pannier rebuild t");
    assertRows("select sum(price) from t", "4.25");
    project().expect(3, "rebuild", "t");
    assertRows("select price from t", "3");
  }

  @Test
  default void aColumnThatMustBeReadAgainNamesRebuild() {
    route("primary_key: id\ntargets: {t: {columns: {made: epoch_millis}}}");
    drop("1.json", "[{\"id\": 1, \"made\": 1767225600, \"meta\": {\"a\": 1}}]");
    run();
    route("primary_key: id\ntargets: {t: {columns: {made: epoch_seconds}}}");
    assertThat(run(1)).contains("made", "rebuild");
    route("primary_key: id\ntargets: {t: {columns: {made: epoch_millis, meta: json}}}");
    assertThat(run(1)).contains("meta", "rebuild");
    route("primary_key: id\ntargets: {t: {columns: {made: epoch_seconds, meta: json}}}");
    project().expect(0, "rebuild", "t");
    assertThat(columns("t")).containsExactly("id", "made", "meta");
    assertRows("select made, meta from t", "2026-01-01T00:00:00Z|{\"a\":1}");
  }

  @Test
  default void newColumnsCanBeIgnoredOrRefused() {
    route("primary_key: id\ntargets: {ignores: {new_columns: ignore}, fails: {new_columns: fail}}");
    drop("1.csv", "id,v", "1,a");
    drop("2.csv", "id,v,added", "2,b,x");
    assertThat(run(1)).contains("cannot load fails", "added", "new_columns");
    assertThat(columns("ignores")).containsExactly("id", "v");
    route("primary_key: id\ntargets: {fails: {new_columns: fail, columns: {added: text}}}");
    run();
    assertRows("select id, added from fails order by 1", "1|null", "2|x");
  }

  @Test
  default void aFailedRebuildLeavesEveryTargetAsItWas() {
    route("primary_key: id\ntargets: {a: {}, b: {}}");
    drop("1.csv", "id", "1", "2");
    run();
    sql("delete from a where id = 2");
    route("primary_key: id\ntargets: {a: {}, b: {where: missing > 0}}");
    project().expect(1, "rebuild", "a", "b");
    assertRows("select (select count(*) from a), (select count(*) from b)", "1|2");
  }

  @Test
  default void aColumnThatBecomesTextHasItsValuesAsTheyWereWritten() {
    route("primary_key: id\ntargets: {t: {columns: {zip: bigint}}}");
    drop("1.csv", "id,zip,price", "1,00501,1.5", "2,10,2.25", "3,x,10");
    run(3);
    route("primary_key: id\ntargets: {t: {columns: {zip: text, price: text}}}");
    run();
    assertRows("select zip, price from t order by id", "00501|1.5", "10|2.25");
    project().expect(0, "queue", "retry");
    route("primary_key: id\ntargets: {t: {columns: {zip: text, price: 'decimal(9,3)'}}}");
    run();
    assertRows("select sum(price) from t", "13.75");
    for (String lossy : List.of("zip: bigint", "zip: date")) {
      route("primary_key: id\ntargets: {t: {columns: {" + lossy + "}}}");
      assertThat(run(1)).contains("zip", "pannier rebuild t");
    }
  }
}
