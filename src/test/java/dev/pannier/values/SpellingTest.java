package dev.pannier.values;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pannier.io.Json;
import dev.pannier.values.ColumnStyle.Content;
import dev.pannier.values.ColumnStyle.DateOrder;
import dev.pannier.values.ColumnStyle.DecimalMark;
import dev.pannier.values.ColumnStyle.KeyYears;
import dev.pannier.values.ColumnStyle.Trait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Extracts keep their spelling for good, and the stores search its text for some of its names. */
class SpellingTest {
  private static final ColumnStyle SOLD =
      new ColumnStyle(
          Content.DATES,
          DateOrder.MONTH_FIRST,
          DateOrder.DAY_FIRST,
          DecimalMark.COMMA,
          "EUR",
          Set.of(Trait.MARKED_AS_TEXT, Trait.LONG_NUMBERS),
          new KeyYears(new TwoDigitYears(LocalDate.of(2046, 6, 1)), 1998));

  private static final Spelling FULL =
      new Spelling(
          true,
          ZoneId.of("Europe/Berlin"),
          List.of("Sold", "/b"),
          Map.of(
              "a",
              ColumnType.decimal(18, 2),
              "/b",
              ColumnType.passedThrough("uuid"),
              "c",
              ColumnType.parse("epoch_millis")),
          new Spelling.Layout(
              Map.of("sold", SOLD, "name", ColumnStyle.of(Content.TEXT)),
              "\t",
              "dd/MM/yy",
              DecimalMark.COMMA,
              LocalDate.of(2026, 6, 1),
              2),
          "yyyyMMdd");

  private static final String FULL_STORED =
      """
      {"cells":true,"zone":"Europe/Berlin","fields":["Sold","/b"],"types":{\
      "/b":{"kind":"native","precision":0,"scale":0,"native":"uuid"},\
      "a":{"kind":"decimal","precision":18,"scale":2,"native":""},\
      "c":{"kind":"epoch_millis","precision":0,"scale":0,"native":""}},"columns":{\
      "name":{"content":"text","order":"unknown","dotted_order":"day_first","mark":"unknown",\
      "key_years":null},\
      "sold":{"content":"dates","order":"month_first","dotted_order":"day_first","mark":"comma",\
      "unit":"EUR","traits":["long_numbers","marked_as_text"],\
      "key_years":{"last_day":"2046-06-01","earliest":1998}}},\
      "delimiter":"\\t","date_format":"dd/MM/yy","mark":"comma","file_date":"2026-06-01",\
      "edition":2,"forced_pattern":"yyyyMMdd"}\
      """;

  @Test
  void everyPartIsStoredAndReadBack() {
    assertThat(FULL.toJson()).isEqualTo(FULL_STORED);
    assertThat(Spelling.fromJson(FULL_STORED)).isEqualTo(FULL);
  }

  @Test
  void whatIsEmptyIsLeftOut() {
    Spelling plain = Spelling.json(ZoneOffset.UTC);
    String stored =
        """
        {"cells":false,"zone":"Z","delimiter":"","date_format":null,"mark":"point",\
        "file_date":null,"edition":2,"forced_pattern":null}\
        """;
    assertThat(plain.toJson()).isEqualTo(stored);
    assertThat(Spelling.fromJson(stored)).isEqualTo(plain);
  }

  @Test
  void format1KeepsItsEditionAndItsCentury() {
    Spelling read =
        Spelling.fromJson(
            """
            {"cells":true,"zone":"UTC",
             "types":{"id":{"kind":"bigint","precision":0,"scale":0,"native":""}},
             "columns":{
              "day":{"content":"dates","order":"day_first","dotted_order":"day_first","mark":"unknown"},
              "name":{"content":"text","order":"unknown","dotted_order":"day_first","mark":"unknown"}},
             "delimiter":",","date_format":null,"mark":"point","forced_pattern":null}
            """);
    ColumnStyle day =
        new ColumnStyle(
            Content.DATES,
            DateOrder.DAY_FIRST,
            DateOrder.DAY_FIRST,
            DecimalMark.UNKNOWN,
            "",
            Set.of(),
            new KeyYears(TwoDigitYears.FIXED, 1969));
    assertThat(read)
        .isEqualTo(
            new Spelling(
                true,
                ZoneId.of("UTC"),
                List.of(),
                Map.of("id", ColumnType.BIGINT),
                new Spelling.Layout(
                    Map.of("day", day, "name", ColumnStyle.of(Content.TEXT)),
                    ",",
                    null,
                    DecimalMark.POINT,
                    null,
                    1),
                null));
    assertThat(Spelling.fromJson(read.toJson())).isEqualTo(read);
  }

  @ParameterizedTest
  @ValueSource(strings = {"duckdb.sql", "postgres.sql"})
  void allThatFormat1StoredIsKept(String dump) throws IOException {
    List<String> spellings =
        Pattern.compile("\\{\"cells\".*?\"forced_pattern\":null}")
            .matcher(
                Files.readString(
                    Path.of("src/test/resources/dev/pannier/warehouse/format-1", dump)))
            .results()
            .map(MatchResult::group)
            .toList();
    assertThat(spellings).isNotEmpty();
    for (String stored : spellings) {
      JsonNode again = Json.parse(Spelling.fromJson(stored).toJson());
      assertThat(again.path("edition").asInt()).isEqualTo(Spelling.Layout.FIRST_EDITION);
      again.findParents("key_years").forEach(column -> ((ObjectNode) column).remove("key_years"));
      assertThat(((ObjectNode) again).<JsonNode>without(List.of("edition", "file_date")))
          .isEqualTo(Json.parse(stored));
    }
  }
}
