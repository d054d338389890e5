package dev.pannier.contract;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Names and types. */
interface ShapingContract extends Contract {
  @Test
  default void valuesArriveExactly() {
    route("primary_key: id");
    drop(
        "1.jsonl",
        "{\"id\": 9223372036854775807, \"zip\": \"00501\", \"price\":"
            + " 0.1234567890123456789012345678, \"big\": 12345678901234567890123, \"seen\":"
            + " \"2026-03-29T02:30:00.1234569+02:00\", \"born\": \"1500-03-01\", \"ok\": true,"
            + " \"tags\": [1.10, \"é😀\"], \"text\": \"a\\tb\\\\N\\n"
            + "😀\"}");
    run();
    assertRows(
        "select id, zip, price, big, seen, born, ok, tags, text from t",
        "9223372036854775807|00501|0.1234567890123456789012345678|12345678901234567890123|2026-03-29T00:30:00.123456Z|1500-03-01|true|[1.10,\"é😀\"]|a"
            + "\tb\\N\n"
            + "😀");
  }

  @Test
  default void theWholeFirstExtractDecidesTheType() {
    route("primary_key: id");
    drop(
        "1.csv",
        "id,code,amount",
        IntStream.range(0, 3000).mapToObj(id -> id + ",10,1").collect(joining("\n")),
        "3000,0x1,0.25");
    drop("2.csv", "id,code,amount", "3001,11,many");
    run(3);
    assertRows("select min(code), sum(amount), count(*) from t", "0x1|3000.25|3001");
    assertThat(project().rows("select reason from pannier.queue"))
        .singleElement()
        .asString()
        .contains("many", "amount", "queue retry");
  }

  @Test
  default void aKeyIsNeverFractional() {
    route("primary_key: version");
    drop("1.csv", "version", "1.1", "1.10");
    run();
    assertRows("select version from t order by 1", "1.1", "1.10");
  }

  @Test
  default void markersAreNullExceptInText() {
    route("primary_key: id");
    drop("1.csv", "id,n,word,later", "1,N/A,N/A,N/A", "2,5,NULL,", "3,#DIV/0!,x,");
    drop("2.csv", "id,n,word,later", "4,NaN,y,2.5");
    run();
    assertRows(
        "select n, word, later from t order by id",
        "null|N/A|null",
        "5|null|null",
        "null|x|null",
        "null|y|2.5");
  }

  @Test
  default void objectsFlattenAndClashingNamesStayApart() {
    route("primary_key: id\ntargets: {t: {columns: {meta: json}}}");
    drop(
        "1.jsonl",
        "{\"id\": 1, \"Home Address\": null, \"userId\": \"a\", \"user_id\": \"b\", \"meta\":"
            + " {\"k\": 1}}",
        "{\"id\": 2, \"Home Address\": {\"zipCode\": \"x\"}}");
    run();
    drop(
        "2.jsonl",
        "{\"id\": 3, \"user_id\": \"d\", \"userId\": \"c\", \"_key\": \"mine\", \"Home Address\":"
            + " null}");
    run();
    for (int round = 0; round < 2; round++) {
      assertThat(columns("t"))
          .containsExactly("id", "user_id_2", "user_id", "meta", "home_address__zip_code", "key");
      assertRows(
          "select user_id_2, user_id, meta, key from t order by id",
          "a|b|{\"k\":1}|null",
          "null|null|null|null",
          "c|d|null|mine");
      project().expect(0, "rebuild", "t");
    }
  }

  @Test
  default void declaredTypesConvertButNeverRound() {
    route(
        "primary_key: id\n"
            + "targets: {t: {columns: {made: epoch_millis, n: bigint, price: 'decimal(5,2)', ok:"
            + " boolean, ratio: double, later: date}}}");
    drop(
        "1.json",
        "[{\"id\": 1, \"made\": 1767225600123, \"n\": \"007\", \"price\": \"1.5\", \"ok\": 1,"
            + " \"ratio\": 0.1}, {\"id\": 2, \"price\": 1.005}, {\"id\": 3, \"n\": 1.5}]");
    run(3);
    assertRows(
        "select made, n, price, ok, ratio, later from t",
        "2026-01-01T00:00:00.123Z|7|1.5|true|0.1|null");
    assertRows("select count(*) from pannier.queue", "2");
  }

  @Test
  default void selectExcludeAndRenameTakeEitherSpelling() {
    route(
        "primary_key: orderID\n"
            + "targets: {a: {select: [Total, ship], rename: {order_id: id, ship: to}}, b: {exclude:"
            + " [ship.city, total], rename: {orderID: nr}}}");
    drop(
        "1.json",
        "[{\"orderID\": 1, \"Total\": 2, \"note\": \"n\", \"ship\": {\"city\": \"c\", \"zip\":"
            + " \"z\"}}]");
    run();
    assertThat(columns("a")).containsExactly("id", "total", "to__city", "to__zip");
    assertThat(columns("b")).containsExactly("nr", "note", "ship__zip");
  }

  @Test
  default void aNameThatMatchesNoFieldIsPointedOut() {
    route("primary_key: id\ntargets: {t: {exclude: [emial]}}");
    drop("1.csv", "id,email", "1,a");
    assertThat(run(1)).contains("no record so far has the field 'emial'", "Did you mean 'email'");
    assertRows("select count(*) from information_schema.columns where column_name = 'email'", "0");
    route("primary_key: id\ntargets: {t: {exclude: [emial], columns: {emial: text}}}");
    assertThat(run()).contains("no record so far has the field 'emial'");
    assertThat(columns("t")).containsExactly("id", "email");
  }

  @Test
  default void unnestedRowsAreReplacedAndRemovedWithTheirParent() {
    route(
        """
        primary_key: orderID
        extract: full
        targets: {line: {unnest: lines.data}, tag: {unnest: tags}}
        """);
    drop(
        "1.jsonl",
        "{\"orderID\": 1, \"lines\": {\"data\": [{\"n\": 1}, {\"n\": 2}]}, \"tags\": [\"a\"]}",
        "{\"orderID\": 2, \"lines\": {\"data\": [{\"n\": 3}]}, \"tags\": [\"b\"]}",
        "{\"orderID\": 3, \"lines\": {\"data\": [{\"n\": 4}]}}");
    run();
    drop(
        "2.jsonl",
        "{\"orderID\": 1, \"lines\": {\"data\": [{\"n\": 5}]}, \"tags\": []}",
        "{\"orderID\": 3, \"lines\": {\"data\": [{\"n\": 6}], \"has_more\": true}, \"tags\":"
            + " [\"c\"]}");
    run(3);
    assertRows("select parent_order_id, _index, n from line order by 1", "1|0|5", "3|0|4");
    assertRows("select parent_order_id, value from tag", "3|c");
    assertThat(project().rows("select reason from pannier.queue"))
        .singleElement()
        .asString()
        .contains("has_more", "parent");
  }

  @Test
  default void tooManyColumnsAreRefusedByName() {
    route("primary_key: id");
    drop(
        "1.json",
        "[{\"id\": 1, \"wide\": {"
            + IntStream.range(0, 1001)
                .mapToObj(field -> "\"f" + field + "\": 1")
                .collect(joining(","))
            + "}}]");
    assertThat(run(1)).contains("1,000 columns");
    route("primary_key: id\ntargets: {t: {exclude: [wide]}}");
    run();
    assertThat(columns("t")).containsExactly("id");
  }

  @Test
  default void aNumberColumnStaysOneBesideNaN() {
    route("primary_key: id");
    drop(
        "1.jsonl",
        "{\"id\": 1, \"n\": \"NaN\", \"name\": \"NaN\"}",
        "{\"id\": 2, \"n\": 1.5, \"name\": \"Bo\"}");
    run();
    assertRows("select n * 2, name from t order by id", "null|NaN", "3|Bo");
  }

  @Test
  default void aMarkerIsNoKey() {
    route("primary_key: id");
    drop("1.csv", "id,xmin", "N/A,1", "1,2");
    run(3);
    assertThat(project().records("select * from t"))
        .singleElement()
        .satisfies(
            row ->
                assertThat(row.valueStream().limit(2).map(JsonNode::asInt)).containsExactly(1, 2));
  }

  @Test
  default void anEmptyQueryGivesItsColumns() {
    sql("create table promo (id bigint, code text, rate integer, secret text, note text)");
    project()
        .route(
            "t",
            """
            source: {jdbc: {query: select * from promo}}
            primary_key: id
            drop: [secret]
            targets: {t: {exclude: [note], rename: {code: label}, derive: {twice: rate * 2}}}
            """);
    run();
    assertRows("select count(label), sum(rate), sum(twice) from t", "0|null|null");
    sql("insert into promo values (1, 'a', 2, 'x', 'y')");
    run();
    assertThat(columns("t")).containsExactly("id", "label", "rate", "twice");
    assertRows("select label, twice from t", "a|4");
  }

  @Test
  default void noMessageNamesAKeyFromBelowTheTopLevel() {
    route("primary_key: id\ntargets: {t: {}, strict: {new_columns: fail}}");
    drop("1.jsonl", "{\"id\": 1, \"votes\": {\"ann\": 1}}");
    run();
    drop("2.jsonl", "{\"id\": 2, \"votes\": {\"zelda\": 1}, \"title\": \"x\"}");
    assertThat(run(1))
        .contains("column title", "1 column for nested fields", "within votes")
        .doesNotContain("zelda");
  }
}
