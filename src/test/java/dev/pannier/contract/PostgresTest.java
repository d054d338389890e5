package dev.pannier.contract;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.testing.TestWarehouse;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PostgresTest extends WarehouseContract {
  @Override
  TestWarehouse warehouse() {
    return TestWarehouse.POSTGRES;
  }

  @Test
  void aNulIsADeadLetterAndStaysInThePsa() {
    route("primary_key: id");
    drop(
        "1.jsonl",
        "{\"id\": \"a\", \"v\": \"x\\u0000y\"}",
        "{\"id\": \"b\\u0000\", \"v\": \"fine\"}",
        "{\"id\": \"c\", \"v\": \"fine\"}");
    run(3);
    assertRows("select id from t", "c");
    assertRows("select count(*) from pannier.queue where reason like '%NUL%'", "2");
    assertThat(
            project()
                .records("select _record from psa.t where _key = 'a'")
                .get(0)
                .at("/_record/v")
                .asText())
        .isEqualTo("x\0y");
  }

  @Test
  void aRowTooLargeForAPageIsADeadLetter() {
    route("primary_key: id");
    Function<String, String> row =
        value -> IntStream.range(0, 500).mapToObj(column -> value).collect(joining(","));
    drop(
        "1.csv",
        "id," + IntStream.range(0, 500).mapToObj(column -> "c" + column).collect(joining(",")),
        "1," + row.apply("x".repeat(20)),
        "2," + row.apply("y"));
    run(3);
    assertRows("select id, c499 from t", "2|y");
  }

  @Test
  void viewsKeepTheirGrantsAndCommentsWhenAColumnWidens() {
    route("primary_key: id");
    drop("1.csv", "id,n", "1,1");
    run();
    sql(
        "create view inner_view as select id, n from t; create materialized view outer_view as"
            + " select sum(n) total from inner_view;create index on outer_view (total); grant"
            + " select on inner_view to public; comment on view inner_view is 'it''s mine'");
    drop("2.csv", "id,n", "2,2.5");
    run();
    assertRows(
        "select sum(n), obj_description('inner_view'::regclass), has_table_privilege('public',"
            + " 'inner_view', 'select') from inner_view",
        "3.5|it's mine|true");
    assertRows("select count(*) from pg_indexes where tablename = 'outer_view'", "1");
  }

  @Test
  void aDomainOrAnUnusualTypeCutsNoValue() {
    route("primary_key: id");
    sql(
        "create domain code as varchar(3); create domain price as numeric(9,2);"
            + " create table t (id bigint, c code, p price, opens time(0), fee money)");
    drop(
        "1.csv",
        "id,c,p,opens,fee",
        "1,abc,1.25,10:00:01,1.25",
        "2,abcd,,,",
        "3,,1.255,,",
        "4,,,10:00:01.5,",
        "5,,,,1.255");
    run(3);
    assertRows("select id, c, p, opens::text, fee::numeric from t", "1|abc|1.25|10:00:01|1.25");
  }

  @Test
  void aRowOnWhichAnExpressionDividesByZeroBlocksNoOther() {
    route("primary_key: id\ntargets: {t: {derive: {share: '10 / n'}}}");
    drop("1.csv", "id,n", "1,5", "2,0", "3,2");
    run(3);
    assertRows("select id, share from t order by 1", "1|2", "3|5");
  }

  @Test
  void statementsThatRefuseATransactionRun() {
    route("primary_key: id");
    assertThat(project().rows("vacuum")).isEmpty();
  }
}
