package dev.pannier.contract;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** derive, where, check and require. */
interface RulesContract extends Contract {
  @Test
  default void derivedColumnsBuildOnEachOtherAndOnExcludedFields() {
    route(
        """
        primary_key: id
        targets:
          t:
            exclude: [price]
            columns: {net: "decimal(10,2)"}
            derive: {gross: price * n, net: gross * 0.5 -- half, email: lower(email), mark: "'50%?'"}
        """);
    drop("1.csv", "id,price,n,email", "1,2.5,3,A@B");
    run();
    assertRows("select gross, net, email, mark from t", "7.5|3.75|a@b|50%?");
    assertThat(columns("t")).doesNotContain("price");
  }

  @Test
  default void aRecordThatStopsMatchingIsDeleted() {
    datedRoute(
        "primary_key: id\n"
            + "extract: delta\n"
            + "targets: {kept: {where: n > 0}, history: {strategy: scd2, where: twice > 0, derive:"
            + " {twice: n * 2}}}");
    drop("2026-01-01.csv", "id,n", "1,1", "2,0", "3,");
    drop("2026-01-02.csv", "id,n", "1,0");
    drop("2026-01-03.csv", "id,n", "1,-1");
    run();
    assertRows("select id, n, _deleted_at from kept", "1|1|2026-01-02T00:00:00Z");
    assertRows("select id, _valid_to from history", "1|2026-01-02T00:00:00Z");
  }

  @Test
  default void aCheckCanUseTheFileAndItsDate() {
    datedRoute(
        "primary_key: id\ntargets: {t: {check: ['sold <= _as_of', \"_file like 'sales%'\"]}}");
    drop("sales-2026-01-02.csv", "id,sold", "1,2026-01-01", "2,2026-01-03", "3,");
    drop("other-2026-01-03.csv", "id,sold", "4,2026-01-01");
    run(3);
    assertRows("select id from t order by 1", "1", "3");
    assertThat(project().rows("select reason from pannier.queue order by id"))
        .satisfiesExactly(
            reason -> assertThat(reason).contains("sold <= _as_of"),
            reason -> assertThat(reason).contains("_file like"));
  }

  @Test
  default void aRecordWaitsUntilRequireIsTrue() {
    route("primary_key: id\ntargets: {t: {require: code in (select code from approved)}}");
    sql("create table approved (code text); insert into approved values ('a')");
    drop("1.csv", "id,code", "1,a", "2,b");
    run();
    assertRows("select waiting, dead, pending from pannier.load_status", "1|0|0");
    sql("insert into approved values ('b')");
    run();
    assertRows("select (select count(*) from t), (select count(*) from pannier.queue)", "2|0");
  }

  @Test
  default void aRecordOnWhichAnExpressionFailsIsADeadLetter() {
    route("primary_key: id\ntargets: {t: {derive: {number: cast(code as integer)}}}");
    drop("1.csv", "id,code", "1,10", "2,hidden", "3,30");
    assertThat(run(3)).doesNotContain("hidden");
    assertRows("select number from t order by 1", "10", "30");
    assertRows("select record ->> 'id' from pannier.queue", "2");
  }

  @Test
  default void wrongSqlFailsTheLoadAndLosesNothing() {
    route("primary_key: id\ntargets: {t: {where: nn > 0}}");
    drop("1.csv", "id,n", "1,1");
    assertThat(run(1)).contains("cannot load t", "nn");
    route("primary_key: id\ntargets: {t: {where: n > 0}}");
    run();
    assertRows("select id from t", "1");
  }

  @Test
  default void aChangedDefinitionReachesTheRowsAlreadyLoaded() {
    route("primary_key: id\ntargets: {t: {strategy: append, derive: {d: n + 1}}}");
    drop("1.csv", "id,n,secret", "1,1,x", "2,2,y");
    run();
    route(
        "primary_key: id\n"
            + "targets: {t: {strategy: append, derive: {d: n + 10}, where: n > 1, exclude:"
            + " [secret], rename: {id: nr}}}");
    run();
    assertRows("select nr, d from t_latest", "2|12");
    assertThat(columns("t")).containsExactlyInAnyOrder("nr", "n", "d");
  }

  @Test
  default void rulesTakeSourceSpellingsAndColumnsWithoutAType() {
    route(
        "primary_key: id\n"
            + "targets: {t: {check: ['discount >= 0', 'unitPrice > 0'], derive: {net: 'unitPrice *"
            + " \"FX Rate\" - coalesce(discount, 0)'}}}");
    drop("1.csv", "id,unitPrice,FX Rate,discount", "1,1234567.891234,1.2345678,");
    run();
    drop("2.csv", "id,unitPrice,FX Rate,discount", "2,2,1,0.5");
    run();
    assertRows("select net from t order by id", "1524157.7654313986652", "1.5");
  }

  @Test
  default void aRecordThatWhereLeavesOutNeedNotFit() {
    route(
        "primary_key: id\n"
            + "extract: delta\n"
            + "targets: {sales: {strategy: mirror, where: kind = 'sale'}, large: {where: n is not"
            + " null}}");
    drop("1.csv", "id,kind,n", "1,sale,5");
    drop("2.csv", "id,kind,n", "1,void,x", "2,sale,y");
    run(3);
    assertRows("select id from sales");
    assertRows("select target, dead from pannier.load_status order by 1", "large|2", "sales|1");
  }

  @Test
  default void anyNumberOfRecordsMayFailARuleAndEachNamesIt() {
    route(
        """
        primary_key: id
        targets:
          t:
            derive: {twice: id * 2, number: cast(code as integer)}
            check: ["(select n from known k where k.id = s.id) > 0"]
        """);
    sql("create table known (id int, n int); insert into known values (2, 1), (2, 2), (3, 1)");
    drop(
        "1.csv",
        "id,code",
        IntStream.rangeClosed(1, 3000)
            .mapToObj(id -> id + "," + (id < 4 || id == 2000 ? "" : "x") + id)
            .collect(Collectors.joining("\n")));
    run(3);
    assertRows("select number from t order by 1", "1", "3", "2000");
    assertRows(
        "select split_part(reason, chr(39), 2), count(*) from pannier.queue group by 1 order by 2",
        "check: (select n from known k where k.id = s.id) > 0|1",
        "derive: number|2996");
  }

  @Test
  default void aRuleThatDoesNotCompileIsNamed() {
    route("primary_key: id\ntargets: {t: {derive: {fine: n + 1, doubled: n * 2 +}}}");
    drop("1.csv", "id,n", "1,1");
    assertThat(run(1)).contains("derive: doubled").doesNotContain("fine");
    route("primary_key: id\ntargets: {t: {check: [n > 0, nn > 0]}}");
    assertThat(run(1)).contains("check: nn > 0", "declare it under columns");
    assertRows("select count(*) from pannier.queue", "0");
  }

  @Test
  default void aNewCheckReachesTheRowsAlreadyLoaded() {
    route("primary_key: id\ntargets: {t: {check: [n > 0]}}");
    drop("1.csv", "id,n", "1,1", "2,200");
    run();
    route("primary_key: id\ntargets: {t: {check: [n > 0, n < 100]}}");
    run(3);
    assertRows("select id from t", "1");
    List<String> loaded = project().rows("select _run_id from t");
    route("primary_key: id\ntargets: {t: {check: [n < 100]}}");
    run();
    assertThat(project().rows("select _run_id from t")).isEqualTo(loaded);
  }
}
