package dev.pannier.format.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pannier.format.RouteReader;
import dev.pannier.record.Entry;
import dev.pannier.values.Keys;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SpelledValuesTest {
  @TempDir Path folder;
  private RouteReader reader;

  @BeforeEach
  void begin() {
    reader = new RouteReader(folder);
  }

  /** Reads a file whose column v has these cells, and gives their values. Bars separate both. */
  private String column(String cells) {
    String rows =
        Stream.of(cells.split("\\|"))
            .map(cell -> "\"" + cell.replace("\"", "\"\"") + "\",1\n")
            .collect(Collectors.joining());
    return reader.csv("v,w\n" + rows).stream()
        .map(row -> row.substring("v=".length(), row.length() - " w=1".length()))
        .collect(Collectors.joining("|"));
  }

  private List<String> keys(String cells) {
    column(cells);
    return reader.entries.stream()
        .map(entry -> ((Entry.Received) entry).record().values().get(0))
        .map(cell -> String.valueOf(Keys.part(cell, () -> reader.spelling().reader("v"))))
        .toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '>',
      value = {
        "$1,200.50|$0.99|7|-$5|$-6|($5.00)|$(4.00)>1200.5|0.99|7|-5|-6|-5|-4",
        "12,00 €|EUR 5|1.234,5\u00a0EUR|€ 3,10-|-€2>12|5|1234.5|-3.1|-2",
        "R$ 1.200,50|-R$ 3,00>1200.5|-3",
        "kr. 12,50|3 kr>12.5|3",
        "CHF12.50|CHF 1'200>12.5|1200",
        "TRY 12,50|₺3>12.5|3",
        "(45.00)|3.00>-45|3",
        "(45)|120>-45|120",
        "250,00-|1.234,56|3,10+>-250|1234.56|3.1",
        "+1,23|-0,42|+5|−3|–4>1.23|-0.42|5|-3|-4",
        "12%|7.5 %|-3%|(2.5%)|0>0.12|0.075|-0.03|-0.025|0",
        "5E2|1.5>500|1.5",
        "１２|－３．５|￥１，２００>12|-3.5|1200",
        "2019.04.19.|2019. 4. 19.|19. 4."
            + " 2019|19.04.2019.>2019-04-19|2019-04-19|2019-04-19|2019-04-19",
        "２０１９-０４-１９|2019年4月19日>2019-04-19|2019-04-19",
        "2026-01-14|46037|2026-01-16|46037.42708>2026-01-14|2026-01-15|2026-01-16|2026-01-15T10:15:00Z",
        "23-10-64|31-05-46|13-06-46>1964-10-23|2046-05-31|1946-06-13",
        "15/01/28|20/06/29|03/07/28>2028-01-15|2029-06-20|2028-07-03"
      })
  void valuesAreRead(String cells, String values) {
    assertThat(column(cells)).isEqualTo(values);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "$5|€6",
        "$5|10%",
        "EUR 5|USD 5",
        "+4930123|+3312345",
        "+49|+1",
        "+49 301 234 567",
        "+1.5551234567",
        "(1)|(2)",
        "65+|1,000+",
        "ABC 5|ABC 6",
        "TOP 10|TOP 20",
        "PHP 8.1",
        "CAD-123|CAD-124",
        "5E2|12E3",
        "(45.00|-$-5|$5 USD|5%%",
        "12²"
      })
  void codesStayText(String cells) {
    assertThat(column(cells)).isEqualTo('"' + cells.replace("|", "\"|\"") + '"');
  }

  @Test
  void aColumnKeepsItsCurrency() {
    column("5");
    assertThat(column("$6")).isEqualTo("6");
    column("7");
    assertThat(column("€8|9")).isEqualTo("\"€8\"|9");
    assertThat(column("$1|2%")).isEqualTo("1|\"2%\"");
  }

  @Test
  void digitsMarkedAsTextAreText() {
    assertThat(column("=\"10001\"|=\"\"")).isEqualTo("\"10001\"|null");
    assertThat(column("=\"00501\"|10002")).isEqualTo("\"00501\"|\"10002\"");
    assertThat(column("=\"a\"&\"b\"")).contains("&");
  }

  @Test
  void onlySerialNumbersAreDatesAmongDates() {
    column("2026-01-14");
    assertThat(column("46037|46037,5|2026|202601|20260131|1768435200|0"))
        .isEqualTo("2026-01-15|2026-01-15T12:00:00Z|2026|202601|20260131|1768435200|0");
  }

  @Test
  void aSerialNumberIsTheSameKeyAsItsDate() {
    reader.keyedBy("v");
    assertThat(keys("15/01/2026")).isEqualTo(keys("46037"));
  }

  @Test
  void shortenedNumbersAreRefusedWhereDigitsCount() {
    assertThat(column("4.00638E+12|5")).isEqualTo("4006380000000|5");
    assertThat(column("4.00638E+12|400638133393|0.5")).startsWith("4006380000000");
    assertThatThrownBy(() -> column("4006381333931|4.00638E+12"))
        .hasMessageContainingAll("t.csv:3", "'v'", "double");
    column("0006381333931");
    column("5");
    assertThatThrownBy(() -> column("4,00638E+12")).hasMessageContaining("t.csv:2");
    assertThat(column("4.006381333931E+12|1e+12")).isEqualTo("4006381333931|1000000000000");

    reader = new RouteReader(folder).keyedBy("V");
    assertThatThrownBy(() -> column("4E+12")).hasMessageContaining("keys");
    assertThatThrownBy(() -> column("1.23E+09")).hasMessageContaining("keys");
  }

  @Test
  void datesThatSeemToBeginWithTheirYearAreRefused() {
    String dates = "26-01-05|26-01-15|26-01-31";
    assertThatThrownBy(() -> column(dates)).hasMessageContainingAll("t.csv:4", "date_format");
    reader.with("date_format: yy-MM-dd");
    assertThat(column(dates)).isEqualTo("2026-01-05|2026-01-15|2026-01-31");
    assertThatThrownBy(() -> column("26-01-05 10:00|26-01-31 10:00")).hasMessageContaining("time");
    reader.with("date_format: dd/MM/yy");
    assertThat(column(dates)).isEqualTo("2005-01-26|2015-01-26|2031-01-26");
  }

  @Test
  void twoDigitYearsFollowTheDateOfTheFile() {
    reader.on("2005-01-01");
    assertThat(column("31/01/30")).isEqualTo("1930-01-31");
    reader.on("2026-01-01").with("date_format: dd/MM/yy");
    assertThat(column("31/01/30|31/01/64")).isEqualTo("2030-01-31|1964-01-31");
  }

  @Test
  void aKeyKeepsItsCentury() {
    reader.keyedBy("v").on("2001-01-01");
    keys("31/01/00");
    reader.on("2026-01-01");
    assertThat(keys("31/01/26|31/01/47")).containsExactly("2026-01-31", "1947-01-31");
    reader.on("2030-01-01");
    assertThat(keys("31/01/47")).containsExactly("1947-01-31");
  }

  @Test
  void whatTheFirstFormatSettledStays() {
    String stored =
        """
        {"cells": true, "zone": "Z", "delimiter": ",", "mark": "point", "columns": {"v":
          {"content": "%s", "order": "day_first", "dotted_order": "day_first", "mark": "unknown"}}}
        """;
    reader.after(stored.formatted("text"));
    assertThat(column("$3|12%")).isEqualTo("\"$3\"|\"12%\"");
    reader.after(stored.formatted("numbers"));
    assertThat(column("5E2")).isEqualTo("500");
    reader.after(stored.formatted("dates")).keyedBy("v");
    keys("31/01/99");
    assertThat(keys("23/10/64")).containsExactly("2064-10-23");
  }
}
