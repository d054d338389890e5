package dev.pannier.values;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.pannier.io.Json;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeysTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "7|7",
        "\"7\"|7",
        "\" 7 \"|7",
        "7.0|7",
        "\"7.00\"|7",
        "7e0|7",
        "\"007\"|007",
        "1.10|1.10",
        "\"1.10\"|1.10",
        "\"MMM\"|MMM",
        "\"TRUE\"|true",
        "\"2026-01-31\"|2026-01-31",
        "\"2026-01-31 00:00:00.000\"|2026-01-31",
        "\"2026-01-31T11:01:00+01:00\"|2026-01-31T10:01:00Z",
        "null|",
        "\" \"|"
      })
  void commonKeysNeedNoSpelling(String json, String key) {
    assertThat(
            Keys.canonical(
                Json.parse(json),
                () -> {
                  throw new AssertionError("asked for the spelling");
                }))
        .isEqualTo(key);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "TEXT|1.2.10|1.2.10",
        "TEXT|12E3|12E3",
        "TEXT|1.100|1.100",
        "TEXT|31/01/2026|31/01/2026",
        "NUMBERS|1.100|1100",
        "NUMBERS|1,5|1.5",
        "NUMBERS|1,2E3|1200",
        "DATES|03/04/2026|2026-04-03",
        "DATES|3.4.2026 00:00|2026-04-03",
        "DATES|2026-04-02T22:00:00Z|2026-04-03",
        "DATES|2026-04-03 02:00|2026-04-03T00:00:00Z"
      })
  void otherKeysFollowWhatTheirColumnHolds(ColumnStyle.Content content, String cell, String key) {
    ColumnStyle style =
        new ColumnStyle(
            content,
            ColumnStyle.DateOrder.DAY_FIRST,
            ColumnStyle.DateOrder.DAY_FIRST,
            ColumnStyle.DecimalMark.COMMA);
    Spelling.Layout layout =
        new Spelling.Layout(
            Map.of("id", style),
            ";",
            null,
            ColumnStyle.DecimalMark.POINT,
            null,
            Spelling.Layout.EDITION);
    Spelling spelling =
        new Spelling(true, ZoneId.of("Europe/Berlin"), List.of(), Map.of(), layout, null);
    assertThat(Keys.part(new TextNode(cell), () -> spelling.reader("ID"))).isEqualTo(key);
  }
}
