package dev.pannier.contract;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Random;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;

/** Surrogate keys, and the lookups that refer to them. */
interface LookupContract extends Contract {
  private void dimension(String options, String name, String... lines) {
    project().fileRoute("z", options);
    project().drop("z", name, String.join("\n", lines) + "\n");
  }

  @Test
  default void anEmptyReferenceIsNullAndAnUnknownOneWaitsOrIsFilledInLater() {
    route(
        """
        primary_key: id
        targets:
          waits: {lookups: {sk: {target: dim, match: {Ref: ID}}}}
          allows: {exclude: [ref], lookups: {sk: {target: dim, match: {ref: id}, missing: allow}}}
        """);
    String dimension = "primary_key: ID\ntargets: {dim: {surrogate_key: sk}}";
    dimension(dimension, "1.csv", "ID", "7", "x");
    drop("1.csv", "id,Ref", "1,7", "2,8", "3,");
    run();
    assertRows("select id, sk from waits order by 1", "1|1", "3|null");
    assertRows("select id, sk from allows order by 1", "1|1", "2|null", "3|null");
    dimension(dimension, "2.csv", "ID", "8");
    run();
    for (String table : List.of("waits", "allows")) {
      assertRows("select id, sk from " + table + " order by 1", "1|1", "2|3", "3|null");
    }
  }

  @Test
  default void aReferenceOfAnotherTypeMatchesAndNoValueMakesItFail() {
    route(
        """
        primary_key: id
        targets:
          t:
            columns: {whole: text, price: text, day: text, fraction: 'decimal(30,2)'}
            lookups:
              a: {target: dim, match: {whole: id}, missing: allow}
              b: {target: dim, match: {price: price}, missing: allow}
              c: {target: dim, match: {day: day}, missing: allow}
              d: {target: dim, match: {fraction: id}, missing: allow}
        """);
    dimension(
        "primary_key: id\ntargets: {dim: {surrogate_key: sk}}",
        "1.csv",
        "id,price,day",
        "7,1.25,2024-02-29");
    drop(
        "1.csv",
        "id,whole,price,day,fraction",
        "1,7,1.25,2024-02-29,7.00",
        "2,99999999999999999999,x,2023-14-29,7.25",
        "3,seven,1.2,2024-02-28,99999999999999999999");
    run();
    assertRows(
        "select a, b, c, d from t order by id",
        "1|1|1|1",
        "null|null|null|null",
        "null|null|null|null");
  }

  @Test
  default void longTextsThatBeginAlikeAndAnyDoubleMatchOnlyTheirEquals() {
    route(
        """
        primary_key: id
        targets:
          t:
            columns: {ref: double}
            lookups:
              a: {target: dim, match: {name: name, part: part}, missing: allow}
              b: {target: dim, match: {ref: id}, missing: allow}
        """);
    String start =
        new Random(1).ints(9000, 'a', 'z').mapToObj(Character::toString).collect(joining());
    dimension(
        "primary_key: id\ntargets: {dim: {surrogate_key: sk}}",
        "1.csv",
        "id,name,part",
        "-7," + start + "a,1",
        "1234567890123456," + start + "b,1");
    drop(
        "1.csv",
        "id,name,part,ref",
        "1," + start + "a,1,-7",
        "2," + start + "b,1,1234567890123456",
        "3," + start + "c,1,1.5e300",
        "4,,1,-7.25");
    run();
    assertRows(
        "select x.id as a, y.id as b from t left join dim x on x.sk = a left join dim y on y.sk = b"
            + " order by t.id",
        "-7|-7",
        "1234567890123456|1234567890123456",
        "null|null",
        "null|null");
  }

  @Test
  default void aRecordThatGoesOnWaitingIsNotWrittenAgain() {
    route("primary_key: id\ntargets: {t: {lookups: {sk: {target: dim, match: {ref: id}}}}}");
    dimension("primary_key: id\ntargets: {dim: {surrogate_key: sk}}", "1.csv", "id", "7");
    drop("1.csv", "id,ref", "1,8");
    run();
    run();
    assertRows("select state, attempts from pannier.queue", "waiting|1");
  }

  @Test
  default void aFactTakesTheVersionOfItsOwnTimeAndMovesWithLateOnes() {
    route(
        """
        primary_key: id
        extract: delta
        incremental: {cursor_field: sold}
        targets: {t: {strategy: scd2, lookups: {sk: {target: dim, match: {ref: id}}}}}
        """);
    String dimension =
        """
        primary_key: id
        extract: delta
        incremental: {cursor_field: since}
        targets: {dim: {strategy: scd2, surrogate_key: sk}}
        """;
    dimension(dimension, "1.csv", "id,v,since", "7,a,2025-01-01");
    drop("1.csv", "id,ref,sold", "1,7,2024-01-01", "2,7,2025-02-01", "3,7,2025-04-01");
    drop("2.csv", "id,ref,sold", "2,7,2025-05-01");
    run();
    dimension(dimension, "2.csv", "id,v,since", "7,b,2025-03-01");
    run();
    for (int round = 0; round < 2; round++) {
      assertRows(
          "select t.id, dim.v from t join dim on dim.sk = t.sk order by 1", "1|a", "2|a", "3|b");
      project().expect(0, "rebuild", "t", "dim");
    }
  }

  @Test
  default void aTimeFindsItsVersionByKeyOrByOtherColumnsAndOnlyOverlappingRecordsAreAmbiguous() {
    route(
        """
        primary_key: id
        targets:
          by_key: {lookups: {sk: {target: dim, match: {ref: id}, at: sold, missing: allow}}}
          by_code:
            derive: {wanted: lower(code)}
            lookups: {sk: {target: dim, match: {wanted: code}, at: sold, missing: allow}}
        """);
    project()
        .fileRoute(
            "z",
            "as_of: yyyy-MM-dd",
            """
            primary_key: id
            extract: delta
            deletes: {flag: gone}
            targets: {dim: {strategy: scd2, surrogate_key: sk}}
            """);
    BiConsumer<String, String> deliver =
        (day, rows) -> project().drop("z", day + ".csv", "id,code,v,gone\n" + rows + "\n");
    deliver.accept("2025-01-01", "7,a,first,false");
    deliver.accept("2025-02-01", "7,a,second,false");
    deliver.accept("2025-03-01", "7,a,second,true");
    deliver.accept("2025-04-01", "8,a,other,false");
    drop(
        "1.csv",
        "id,ref,code,sold",
        "1,7,A,2024-01-01",
        "2,7,A,2025-01-31",
        "3,7,A,2025-02-01",
        "4,7,A,2025-03-15",
        "5,7,A,2025-04-01",
        "6,7,A,2025-05-01",
        "7,9,B,2025-05-01",
        "8,,,2025-05-01");
    run();
    String found =
        "select string_agg(coalesce(v, '-'), ' ' order by t.id) from %s t left join dim using (sk)";
    assertRows(found.formatted("by_key"), "first first second second second second - -");
    assertRows(found.formatted("by_code"), "first first second second other other - -");

    deliver.accept("2025-05-01", "7,a,back,false\n9,b,late,false");
    run(3);
    assertRows(found.formatted("by_key"), "first first second second second back late -");
    assertRows(found.formatted("by_code"), "first first second second other other late -");
    assertRows("select target, record ->> 'id' as id from pannier.queue", "by_code|6");
  }

  @Test
  default void aReferenceThatFitsSeveralRecordsIsADeadLetter() {
    route("primary_key: id\ntargets: {t: {lookups: {sk: {target: dim, match: {code: code}}}}}");
    dimension(
        "primary_key: id\ntargets: {dim: {surrogate_key: sk}}",
        "1.csv",
        "id,code",
        "1,a",
        "2,a",
        "3,b");
    drop("1.csv", "id,code", "1,a", "2,b");
    run(3);
    assertRows("select id, sk from t", "2|3");
  }

  @Test
  default void twoRoutesMayLookEachOtherUp() {
    route(
        "primary_key: id\n"
            + "targets: {dim_t: {surrogate_key: sk}, fact_t: {lookups: {sk: {target: dim_z, match:"
            + " {ref: id}}}}}");
    dimension(
        "primary_key: id\n"
            + "targets: {fact_z: {lookups: {sk: {target: dim_t, match: {ref: id}}}}, dim_z:"
            + " {surrogate_key: sk}}",
        "1.csv",
        "id,ref",
        "2,1");
    drop("1.csv", "id,ref", "1,2");
    run();
    assertRows("select (select count(sk) from fact_t), (select count(sk) from fact_z)", "1|1");
  }

  @Test
  default void surrogateKeysSurviveChangesAndRebuilds() {
    route("primary_key: id\nextract: full\ntargets: {t: {surrogate_key: sk}}");
    drop("1.csv", "id,v", "b,1", "a,1");
    run();
    drop("2.csv", "id,v", "c,1", "a,2");
    run();
    List<String> before = project().rows("select id, sk, _deleted_at from t order by 1");
    project().expect(0, "rebuild", "t");
    assertThat(project().rows("select id, sk, _deleted_at from t order by 1"))
        .isEqualTo(before)
        .startsWith("a|2|null")
        .endsWith("c|3|null");
  }

  @Test
  default void aRebuildKeepsRowsWhoseConditionsNoLongerHold() {
    route(
        "primary_key: id\n"
            + "targets: {t: {require: 'ref in (select id from dim)', lookups: {sk: {target: dim,"
            + " match: {ref: id}}}}}");
    String dimension =
        "primary_key: id\nextract: full\ntargets: {dim: {strategy: mirror, surrogate_key: sk}}";
    dimension(dimension, "1.csv", "id", "1", "2");
    drop("1.csv", "id,ref", "1,1", "2,2");
    run();
    dimension(dimension, "2.csv", "id", "1");
    run();
    project().expect(0, "rebuild", "t");
    assertRows("select id, sk from t order by 1", "1|1", "2|2");
  }

  @Test
  default void aTextKeyIsFoundHoweverItIsSpelledAndABadTimeBlocksNoOther() {
    route(
        "primary_key: id\n"
            + "targets: {t: {lookups: {sk: {target: dim, match: {ref: id}, at: sold}}}}");
    dimension(
        "primary_key: id\nextract: delta\ntargets: {dim: {strategy: scd2, surrogate_key: sk}}",
        "1.json",
        "[{\"id\": \"A1\"}, {\"id\": \"7\"}]");
    drop("1.csv", "id,ref,sold", "1,\" A1 \",2025-01-05", "2,7.0,", "3,7,soon");
    run(3);
    assertRows("select id, sk from t order by 1", "1|1", "2|2");
  }

  @Test
  default void aTimeThatCannotBeReadBlocksNoLaterResolution() {
    route(
        "primary_key: id\n"
            + "targets: {t: {lookups: {sk: {target: dim, match: {ref: id}, at: sold, missing:"
            + " allow}}}}");
    String dimension =
        "primary_key: id\nextract: delta\ntargets: {dim: {strategy: scd2, surrogate_key: sk}}";
    dimension(dimension, "1.csv", "id", "1");
    drop("1.csv", "id,ref,sold", "1,2,2026-01-01", "2,2,someday", "3,2,2026-01-02");
    run(3);
    assertThat(project().rows("select reason from pannier.queue"))
        .singleElement()
        .asString()
        .contains("lookups: sk");
    // Format 1 loaded such a row while nothing matched it.
    sql("update t set sold = 'soon' where id = 3");
    dimension(dimension, "2.csv", "id", "2");
    run(3);
    assertRows("select id, sk from t order by 1", "1|2", "3|null");
    assertRows("select record ->> 'id' from pannier.queue order by id", "2", "3");
    drop("2.csv", "id,ref,sold", "3,2,2026-01-03");
    run();
    assertRows("select id, sk from t order by 1", "1|2", "3|2");
    assertRows("select record ->> 'id' from pannier.queue", "2");
  }

  @Test
  default void aLoadedRowThatGainsASecondMatchKeepsItsKeyAndIsListed() {
    route(
        "primary_key: id\n"
            + "targets: {t: {lookups: {sk: {target: dim, match: {code: code}, missing: allow}}}}");
    String dimension = "primary_key: id\ntargets: {dim: {surrogate_key: sk}}";
    dimension(dimension, "1.csv", "id,code", "1,a");
    drop("1.csv", "id,code", "1,a", "2,b", "3,c");
    run();
    dimension(dimension, "2.csv", "id,code", "2,a", "3,b", "4,b", "5,c");
    run(3);
    project().expect(0, "queue", "retry");
    assertRows("select id, sk from t order by 1", "1|1", "2|null", "3|5");
    assertRows("select record ->> 'code' from pannier.queue order by 1", "a", "b");
    dimension(dimension, "3.csv", "id,code", "2,x", "3,y");
    run();
    assertRows("select id, sk from t order by 1", "1|1", "2|4", "3|5");
    assertRows("select id from pannier.queue");
  }

  @Test
  default void numbersOfAnyTwoTypesMatchByValue() {
    route(
        "primary_key: id\n"
            + "targets: {t: {columns: {ref: 'decimal(38,30)'}, lookups: {sk: {target: dim, match:"
            + " {ref: id}}}}}");
    dimension(
        "primary_key: id\ntargets: {dim: {surrogate_key: sk}}",
        "1.csv",
        "id",
        "10",
        "9000000000000");
    drop("1.csv", "id,ref", "1,10");
    run();
    assertRows("select sk from t", "1");
  }

  @Test
  default void noKeyComesToMeanAnotherRecordWhenItsDimensionMoves() throws IOException {
    String fact =
        "primary_key: id\ntargets: {t: {lookups: {sk: {target: %s, match: {ref: code}}}}}";
    String dimension = "primary_key: code\ntargets: {%s: {surrogate_key: sk}}";
    String joined = "select ref, code from t join %s using (sk) order by 1";
    route(fact.formatted("dim"));
    dimension(dimension.formatted("dim"), "1.csv", "code", "A", "B");
    drop("1.csv", "id,ref", "1,A", "2,B");
    run();

    Files.delete(project().folder().resolve("routes/z.yaml"));
    project().fileRoute("y", dimension.formatted("dim"));
    project().drop("y", "1.csv", "code\nB\nC\n");
    sql("drop table dim");
    project().expect(0, "run", "y");
    assertRows(joined.formatted("dim"));
    run();
    assertRows(joined.formatted("dim"), "B|B");

    route(fact.formatted("renamed"));
    project().fileRoute("y", dimension.formatted("renamed"));
    project().expect(0, "run", "y");
    assertRows(joined.formatted("renamed"), "B|B");

    Files.delete(project().folder().resolve("routes/y.yaml"));
    route(fact.formatted("other"));
    project().fileRoute("x", dimension.formatted("other"));
    project().drop("x", "1.csv", "code\nC\nD\nE\nA\nB\n");
    project().expect(0, "run", "x");
    assertRows(joined.formatted("other"));
    run();
    assertRows(joined.formatted("other"), "A|A", "B|B");
  }
}
