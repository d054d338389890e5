package dev.pannier.format.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pannier.format.RouteReader;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files that are close to the line between what is read and what is refused. */
class DoubtfulFilesTest {
  private static final String REGIONS = "region,units,amount\nNorth,1,2.5\nSouth,2,3.5\nEast,4,1\n";

  private RouteReader reader;

  @BeforeEach
  void createReader(@TempDir Path folder) {
    reader = new RouteReader(folder);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Preliminary figures,,",
        "Prices exclude VAT,,",
        "Confidential,,",
        "Smith and Sons Trading Co.,,",
        "Make sure that the export works when the disk is full,,",
        "1) Review with the whole team,,",
        "All regions,7,7",
        "Insgesamt,7,7",
        "Total: Account,9,12.5",
        "TRAILER,000003,9",
        "Average,2.33,2.33",
        "合計,7,7"
      })
  void aLastRowThatCouldBeARecordIsLeftToSkipFooter(String last) {
    assertThatThrownBy(() -> reader.csv(REGIONS + last)).hasMessageContaining("skip_footer: 1");
    assertThat(reader.with("skip_footer: 1").csv(REGIONS + last)).hasSize(3);
    assertThat(reader.with("skip_footer: 0").csv(REGIONS + last)).hasSize(4);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "West,,",
        "New South Wales,,",
        "Isle of Man,,",
        "All Saints,3,2",
        "Trailer,5,9",
        "West,,\nCentre,1,1\nOther areas,,",
        "West,,\nCentre,1,1\nSaint Vincent and the Grenadines,,"
      })
  void sparseRecordsAtTheEndLoad(String rows) {
    assertThat(reader.csv(REGIONS + rows)).hasSize(3 + (int) rows.lines().count());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Source: Office for Statistics,,",
        "These figures are given for information and may change.,,"
      })
  void aPlainNoteBelowNamesIsSkipped(String note) {
    assertThat(reader.csv(REGIONS + note)).hasSize(3);
    assertThat(reader.remarks).singleElement().asString().contains("line 5 is skipped");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Average", "Trailer", "Balance"})
  void aSummaryWordBesideAnIdOfItsOwnIsAValue(String kind) {
    assertThat(reader.csv("id,kind,km\nA1,Truck,10\nA2,Van,20\nA3," + kind + ",\n")).hasSize(3);
  }

  @Test
  void aSummaryWordBesideAGroupsNameIsInDoubt() {
    String shops = "region,shop,staff,sales\nNorth,A,1,10\nNorth,B,2,20\nNorth,Average,,15\n";
    assertThatThrownBy(() -> reader.csv(shops)).hasMessageContaining("skip_footer: 1");
  }

  @Test
  void aSentenceBelowOptionalColumnsIsInDoubt() {
    String accounts =
        "account,debit,credit\nPetty cash,5,\nSales,,5\nAll figures are in euros.,,\n";
    assertThatThrownBy(() -> reader.csv(accounts)).hasMessageContaining("skip_footer: 1");
  }

  @Test
  void aTotalOfOtherRowsDoesNotMakeRecordsOfTheTotalsAboveIt() {
    assertThatThrownBy(() -> reader.csv(REGIONS + "Total,7,7\nLast year's total,9,12.5"))
        .hasMessageContaining("skip_footer: 2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"region", "\"region\""})
  void theHeaderOfAJoinedFileWithAByteOrderMarkIsNoRecord(String name) {
    String part = "\ufeff" + REGIONS.replace("region", name);
    assertThat(reader.csv(part + part)).isEqualTo(reader.csv(REGIONS + REGIONS));
  }

  @ParameterizedTest
  @ValueSource(strings = {"\"id,name\"\n\"1,Ann\"\n", "id^name\n1^Ann\n", "id~name\n1~Ann\n"})
  void severalColumnsAreNotLoadedAsOne(String text) {
    assertThatThrownBy(() -> reader.csv(text)).hasMessageContaining("delimiter");
    assertThat(reader.with("delimiter: tab").csv(text)).hasSize(1);
  }

  @Test
  void aTrailerIsNoRecord() {
    assertThatThrownBy(() -> reader.csv("id|name|amount\n1|Ann|1.5\n2|Bo|2.5\nTRL|2|\n"))
        .hasMessageContaining("skip_footer: 1");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"No data,,", "No records found", "No transactions found for this period.,,"})
  void whatAReportHasInPlaceOfRowsIsSkipped(String note) {
    assertThat(reader.csv("day,name,amount\n" + note)).isEmpty();
    assertThat(reader.remarks).singleElement().asString().contains("line 2 is skipped");
  }

  @Test
  void anotherSentenceAsTheOnlyRowIsInDoubt() {
    assertThatThrownBy(() -> reader.csv("day,name,amount\nNothing was booked this month.,,"))
        .hasMessageContaining("skip_footer: 1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Total", ""})
  void aTotalAboveTheRecordsIsRefused(String label) {
    String report = "video,views,hours\n" + label + ",15,4.5\nFirst,12,3.25\nSecond,3,1.25\n";
    assertThatThrownBy(() -> reader.csv(report))
        .hasMessageContainingAll("header_row: 2 and header", "header_row: 1");
    assertThat(reader.with("header_row: 2, header: [video, views, hours]").csv(report)).hasSize(2);
    assertThat(reader.with("header_row: 1").csv(report)).hasSize(3);
  }

  @Test
  void aFirstRowThatIsMerelyCalledTotalLoads() {
    assertThat(reader.csv("company,staff\nTotal,15\nShell,12\nEni,7\n")).hasSize(3);
  }

  @Test
  void yearsWithGapsAreColumnNames() {
    assertThat(reader.csv("country,2000,2010,2023\nAT,1,2,3\n"))
        .containsExactly("2000=1 2010=2 2023=3 country=\"AT\"");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"Ann,1990,1995\nBo,1985,1991\nCy,1880,1885\n", "Ann,1950,2000\nBo,35,40\n"})
  void numbersThatMerelyResembleYearsAreNoHeader(String rows) {
    assertThatThrownBy(() -> reader.csv(rows)).hasMessageContaining("looks like data");
  }

  @Test
  void theAccountingFormatsDashIsZero() {
    assertThat(reader.csv("a,b\n\" $1,200.50 \",\"3,50 €\"\n $-   , -   € \n"))
        .containsExactly("a=1200.5 b=3.5", "a=0 b=0");
  }

  @Test
  void aCommaAsDelimiterDoesNotMakeAFractionOfThousandsOfEuros() {
    String prices = "id,price\n1,1.200 €\n2,15 €\n";
    assertThatThrownBy(() -> reader.csv(prices)).hasMessageContaining("decimal_mark");
    assertThat(reader.with("decimal_mark: ','").csv(prices))
        .containsExactly("id=1 price=1200", "id=2 price=15");
  }

  @Test
  void dollarsKeepTheirDecimalPoint() {
    assertThat(reader.csv("id,price\n1,$3.459\n")).containsExactly("id=1 price=3.459");
  }

  @Test
  void theFirstDaysOfAMonthAreNotTakenForPastYears() {
    String days = "id,day\n1,26-05-04\n2,26-05-13\n3,26-05-20\n";
    assertThatThrownBy(() -> reader.csv(days)).hasMessageContainingAll("t.csv:2", "date_format");
    assertThat(reader.with("date_format: yy-MM-dd").csv(days)).startsWith("day=2026-05-04 id=1");
  }

  @Test
  void aPaydayOverSeveralYearsKeepsItsYearLast() {
    assertThat(reader.csv("id,day\n1,25/11/23\n2,25/12/24\n3,25/01/26\n"))
        .startsWith("day=2023-11-25 id=1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"4006381333931", "\"4006381333931\""})
  void longNumbersThatCameAsJsonMayNotLoseTheirDigits(String ean) {
    reader.read("t.json", ("[{\"ean\": " + ean + "}, {\"ean\": 96385074}]").getBytes(UTF_8));
    assertThatThrownBy(() -> reader.csv("ean,name\n4.00638E+12,Pen\n"))
        .hasMessageContaining("without its last digits");
  }

  @Test
  void wholeNumbersOfTheFirstEditionMayNotLoseTheirDigitsEither() {
    String stored =
        """
        {"cells": true, "zone": "Z", "delimiter": ",", "mark": "point", "columns": {"size":
          {"content": "numbers", "order": "unknown", "dotted_order": "unknown", "mark": "%s"}}}
        """;
    String shortened = "size,name\n4.00638E+12,Pen\n";
    assertThatThrownBy(() -> reader.after(stored.formatted("unknown")).csv(shortened))
        .hasMessageContaining("without its last digits");
    assertThat(reader.after(stored.formatted("point")).csv(shortened))
        .containsExactly("name=\"Pen\" size=4006380000000");
  }

  @Test
  void subtotalsAmongTheRecordsAreSkippedAndNamed() {
    String report =
        """
        region,shop,amount
        North,A,10
        North,B,20
        North Total,,30
        Total SA,C,4
        Subtotal,,4
        South,D,1
        """;
    assertThat(reader.csv(report)).hasSize(4).noneMatch(record -> record.contains("shop=null"));
    assertThat(reader.remarks).filteredOn(remark -> remark.contains("subtotal")).hasSize(2);
    assertThat(reader.with("skip_footer: 0").csv(report)).hasSize(6);
  }
}
