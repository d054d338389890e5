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
    assertThat(run()).contains("gained the column(s) added");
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
