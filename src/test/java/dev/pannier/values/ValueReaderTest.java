package dev.pannier.values;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pannier.io.Json;
import dev.pannier.values.Value.Plain;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ValueReaderTest {
  private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");
  private static final ValueReader CELLS =
      new Spelling(true, BERLIN, List.of(), Map.of(), Spelling.Layout.NONE, null).reader("a");
  private static final ValueReader JSON = Spelling.json(BERLIN).reader("a");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "12|12",
        "12.0|12",
        "-0.250|-0.25",
        "1200|1200",
        "1.2E3|1200",
        "1e-3|0.001",
        ".5|0.5",
        "1,234.5|1234.5",
        "−3|-3",
        "1 234 567|1234567",
        "9007199254740993|9007199254740993",
        "12345678901234567890.10|12345678901234567890.1"
      })
  void readsNumbersExactly(String cell, BigDecimal number) {
    assertThat(CELLS.infer(new TextNode(cell))).isEqualTo(new Value.Numeric(number));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "00501",
        "+4930123",
        "1,23",
        "1.2.3",
        "5.",
        "-",
        "1e",
        "0x1F",
        "2026-02-30",
        "0000-00-00",
        "03/04/2026",
        "31 Jan",
        "May 2026",
        "10:15",
        "2026-01-31T24:00",
        "2026-01-31 noon",
        "Marching 3 2026",
        "NA",
        "Infinity",
        "００５"
      })
  void leavesEverythingElseAsText(String cell) {
    assertThat(CELLS.infer(new TextNode(cell))).isEqualTo(Plain.TEXT);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2026-01-31",
        "2026/1/31",
        "31/01/2026",
        "1/31/26",
        "31.01.2026",
        "31 Jan 2026",
        "31-JAN-26",
        "January 31st, 2026",
        "Sat, 31 Jan 2026",
        "31JAN2026"
      })
  void readsTheUsualDates(String cell) {
    assertThat(CELLS.infer(new TextNode(cell))).isEqualTo(new Value.Day(LocalDate.of(2026, 1, 31)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "2026-01-31 10:15|2026-01-31T09:15:00Z",
        "2026-01-31T10:15:00.123456789+0530|2026-01-31T04:45:00.123456789Z",
        "1/31/2026 12:05 AM|2026-01-30T23:05:00Z",
        "Sat, 31 Jan 2026 10:15:00 GMT|2026-01-31T10:15:00Z",
        "2026-03-29T02:30:00|2026-03-29T01:30:00Z",
        "2026-10-25T02:30:00|2026-10-25T00:30:00Z"
      })
  void readsTimesInTheirZone(String cell, Instant instant) {
    assertThat(CELLS.infer(new TextNode(cell))).isEqualTo(new Value.Moment(instant));
  }

  @Test
  void aJsonStringIsTextUntilItsColumnHasAType() {
    assertThat(Stream.of("12", "true", "31/01/2026", "N/A").map(TextNode::new).map(JSON::infer))
        .containsOnly(Plain.TEXT);
    assertThat(Stream.of(" 12 ", "", "NULL", "N/A", "#DIV/0!").map(TextNode::new).map(JSON::parse))
        .containsExactly(
            new Value.Numeric(BigDecimal.valueOf(12)),
            Plain.NULL,
            Plain.NULL,
            Plain.NOT_AVAILABLE,
            Plain.NOT_AVAILABLE);
    assertThat(JSON.infer(new TextNode("2026-01-31"))).isInstanceOf(Value.Day.class);
  }

  @Test
  void aDeclaredNumberMayBePadded() {
    assertThat(CELLS.declaredNumber(new TextNode("+007.50"))).isEqualTo(new BigDecimal("7.5"));
    assertThat(CELLS.declaredNumber(new TextNode("seven"))).isNull();
  }

  @Test
  void aHugeExponentIsNotWrittenOut() {
    assertThat(JSON.infer(Json.parse("1e999999999")))
        .isEqualTo(new Value.Numeric(new BigDecimal("1e999999999")));
    assertThat(Keys.part(Json.parse("1e999999999"), () -> JSON)).isEqualTo("1E+999999999");
  }

  @Test
  void aPatternIsStrictAndComesFirst() {
    ValueReader reader = Spelling.json(BERLIN).withDatePattern("yyMMdd").reader("a");
    assertThat(reader.parse(new IntNode(690131)))
        .isEqualTo(new Value.Day(LocalDate.of(1969, 1, 31)));
    assertThat(reader.parse(new TextNode("680131")))
        .isEqualTo(new Value.Day(LocalDate.of(2068, 1, 31)));
    assertThat(reader.parse(new TextNode("260231"))).isInstanceOf(Value.Numeric.class);
  }

  @Test
  void aStoredWorkbookNumberMeansWhatTheWorkbookShows() {
    ValueReader cells =
        new Spelling(true, ZoneOffset.UTC, List.of(), Map.of(), Spelling.Layout.NONE, null)
            .reader("n");
    assertThat(cells.meaning(Json.parse("59.970000000000006"))).isEqualTo("59.97");
    assertThat(cells.meaning(Json.parse("5.5511151231257827E-17"))).isEqualTo("0");
    assertThat(cells.meaning(Json.parse("\"59.970000000000006\""))).isEqualTo("59.970000000000006");
  }
}
