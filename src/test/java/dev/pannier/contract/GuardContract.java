package dev.pannier.contract;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What the guard stops in files: deletions of any kind, and fields that have gone. */
interface GuardContract extends Contract {
  private static String lines(int from, int to, String template) {
    return IntStream.range(from, to)
        .mapToObj(id -> template.formatted(id).replace('\'', '"'))
        .collect(joining("\n"));
  }

  @Test
  default void aPartitionThatIsCutShortIsStopped() {
    route("primary_key: id\nextract: partition\npartition_by: [region]");
    drop("1.csv", "id,region", lines(0, 30, "%d,north"), lines(30, 200, "%d,south"));
    drop("2.csv", "id,region", lines(0, 2, "%d,north"), lines(200, 250, "%d,west"));
    assertThat(run(1)).contains("2 of 30", "--allow-deletes");
    assertRows("select count(*) from t", "200");
    project().expect(0, "run", "--allow-deletes");
    assertRows("select count(*) from t", "222");
  }

  @Test
  default void aFlagOnMostRecordsIsStopped() {
    route("primary_key: id\ndeletes: {flag: gone}");
    drop("1.csv", "id,gone", lines(0, 40, "%d,false"));
    drop("2.csv", "id,gone", lines(0, 12, "%d,true"));
    drop("3.csv", "id,gone", lines(12, 38, "%d,true"));
    assertThat(run(1)).contains("3.csv would leave 2 of 28");
    assertRows("select count(*) from t", "28");
  }

  @Test
  default void aColumnThatHadValuesIsMissedOnce() {
    route("primary_key: id");
    drop("1.csv", "id,Full Name,note,price", "1,Bolt,,5");
    drop("2.csv", "ID,full_name,price", "1,Bolt,6");
    run();
    drop("3.csv", "id,price", "1,7");
    assertThat(run(1)).contains("'full_name'", "--allow-deletes").doesNotContain("aliases");
    assertRows("select full_name, price from t", "Bolt|6");
    project().expect(0, "run", "--allow-deletes");
    drop("4.csv", "id,price", "1,8");
    run();
    assertRows("select full_name, price from t", "null|8");
  }

  @Test
  default void aFileOfOnlyDeletionsOrOnlyAHeaderLacksNoColumn() {
    route("primary_key: id\ndeletes: {flag: gone}");
    drop("1.csv", "id,,v,gone", "1,x,a,0", "2,y,b,0");
    drop("2.csv", "id,,v,gone");
    drop("3.csv", "id,gone", "1,1");
    run();
    assertRows("select id, v from t", "2|b");
    drop("4.csv", "id,gone", "2,0");
    assertThat(run(1)).contains("'v'");
  }

  @Test
  default void anObjectThatComesAsItsIdHasLostItsFields() {
    route("primary_key: id");
    drop("1.jsonl", lines(0, 10, "{'id': %d, 'customer': {'name': 'Ann'}}"));
    drop("2.jsonl", lines(0, 10, "{'id': %d, 'customer': 'cus_1'}"));
    assertThat(run(1)).contains("'customer.name'");
    assertRows("select count(customer__name) from t", "10");
    project().expect(0, "run", "--allow-deletes");
    drop("3.jsonl", lines(0, 10, "{'id': %d, 'customer': 'cus_2'}"));
    run();
  }

  @Test
  default void onlyAFieldThatBearsOnATargetIsMissed() {
    String rules =
        "primary_key: id\n"
            + "targets: {t: {exclude: [a, b], derive: {twice: b * 2}}, u: {select: [c]}}";
    route(rules);
    drop("1.csv", "id,a,b,c,d", "1,1,1,1,1");
    drop("2.csv", "id,b,c,d", "1,2,2,2");
    run();
    drop("3.csv", "id,c,d", "1,3,3");
    assertThat(run(1)).contains("'b'");
    route(rules + "\nmissing_fields: allow");
    run();
    assertRows("select twice, d from t", "null|3");
  }

  @Test
  default void aJsonFieldIsMissedOnlyIfEveryRecordHadItAndTenLackIt() {
    route("primary_key: id");
    drop(
        "1.jsonl",
        lines(0, 5, "{'id': %d, 'tag': 1, 'home': {'city': 'Kiel'}}"),
        lines(5, 9, "{'id': %d, 'home': {'city': 'Ulm'}}"));
    drop("2.jsonl", lines(0, 10, "{'id': %d, 'home': {'city': 'Metz'}}"));
    drop("3.jsonl", lines(10, 20, "{'id': %d, 'home': null}"));
    run();
    drop("4.jsonl", lines(0, 10, "{'id': %d, 'home': {'town': 'Metz'}}"));
    assertThat(run(1)).contains("aliases: {home.city: [home.town]}");
    route("primary_key: id\naliases: {home.city: [home.town]}");
    run();
    assertRows("select changed from pannier.runs order by run_id desc limit 1", "0");
    drop("5.jsonl", lines(0, 9, "{'id': %d}"));
    run();
  }

  @Test
  default void aFieldOfUnnestedElementsIsMissed() {
    route("primary_key: id\ntargets: {t: {unnest: lines}}");
    drop("1.jsonl", lines(0, 10, "{'id': %d, 'head': 1, 'lines': [{'n': 1, 'sku': 'a'}]}"));
    drop("2.jsonl", lines(0, 10, "{'id': %d, 'lines': [{'n': 2, 'sku': 'a'}]}"));
    run();
    drop("3.jsonl", lines(0, 10, "{'id': %d, 'lines': [{'n': 2}]}"));
    assertThat(run(1)).contains("'lines.sku'");
  }

  @Test
  default void anAliasKeepsTheColumnWithItsSpellingAndOpensNoVersion() {
    String rules = "primary_key: no\nextract: full\ntargets: {t: {strategy: scd2}}\n";
    route(rules);
    drop("1.csv", "No.,Sold (day),City", "1,13/02/2026,Kiel", "2,03/04/2026,Lille");
    run();
    drop("2.csv", "No.,Sold (day),Home Town", "1,13/02/2026,Kiel", "2,03/04/2026,Metz");
    assertThat(run(1)).contains("aliases: {City: [\"Home Town\"]}");
    route(rules + "aliases: {city: [Home Town], no: [id], sold_day: [sold]}");
    drop("3.csv", "id,sold,home_town", "2,03/04/2026,Metz", "1,2026-02-13,Kiel");
    drop("4.csv", "id,sold,town,city,home town", "2,03/04/2026,,,Metz", "1,2026-02-13,,Kiel,");
    run();
    assertRows(
        "select no, sold_day, city from t order by no, _version",
        "1|2026-02-13|Kiel",
        "2|2026-04-03|Lille",
        "2|2026-04-03|Metz");
  }

  @Test
  default void anAliasThatComesLateReachesOldVersionsInARebuild() {
    route("primary_key: id\nmissing_fields: allow");
    drop("1.csv", "id,sold", "1,13/02/2026");
    drop("2.csv", "id,day", "2,02/13/2026", "3,03/04/2026");
    run();
    route("primary_key: id\naliases: {sold: [day]}");
    project().expect(0, "rebuild", "t");
    assertRows("select sold from t order by id", "2026-02-13", "2026-02-13", "2026-03-04");
  }

  @Test
  default void aHeaderAloneGivesItsColumns() {
    route("primary_key: id\ndrop: [secret]");
    drop("1.csv", "id,name,secret");
    run();
    drop("2.csv", "id,name,secret", "1,,x");
    assertRows("select count(name) from t", "0");
    run();
    assertThat(columns("t")).containsExactly("id", "name");
  }

  @Test
  default void aRuleMayUseAnExcludedFieldThatNoRecordHasYet() {
    route(
        "primary_key: id\n"
            + "targets: {t: {columns: {draft: boolean}, exclude: [draft], where: draft is null}}");
    drop("1.jsonl", "{\"id\": 1}");
    run();
    drop("2.jsonl", "{\"id\": 2, \"draft\": true}");
    run();
    assertRows("select id from t", "1");
    assertThat(columns("t")).containsExactly("id");
  }

  @Test
  default void withoutAStoredShapeTheNewestRecordsShowIt() {
    route("primary_key: id");
    drop("1.csv", "id,name", "1,Bolt");
    run();
    sql("delete from pannier.marks");
    drop("2.csv", "id", "1");
    assertThat(run(1)).contains("'name'");
  }
}
