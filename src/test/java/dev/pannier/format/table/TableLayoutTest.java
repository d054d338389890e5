package dev.pannier.format.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pannier.format.RouteReader;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Where a table begins and ends, and how it is quoted. In samples, a slash ends a line. */
class TableLayoutTest {
  private static final String TABLE = "day,payee,amount/2026-01-30,Ann,5.5/2026-01-31,Bo,7/";
  private static final List<String> RECORDS =
      List.of("amount=5.5 day=2026-01-30 payee=\"Ann\"", "amount=7 day=2026-01-31 payee=\"Bo\"");

  @TempDir Path folder;

  private RouteReader reader(String options) {
    return new RouteReader(folder).with(options);
  }

  private static String lines(String sample) {
    return sample.replace('/', '\n');
  }

  private List<String> read(String options, String sample) {
    return reader(options).csv(lines(sample));
  }

  private void assertRefused(String sample, String... words) {
    assertThatThrownBy(() -> read("", sample)).hasMessageContainingAll(words);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "1001,Ann,12.50/1002,Bo,7.25",
        "Ann,Rome,12.50/Bo,Riga,7.25",
        "Ann,Rome,2000/Bo,Riga,350",
        "Ann;Rome;12,50/Bo;Riga;7,25",
        "A-1001,Ann,Rome/A-1002,Bo,Riga",
        "ann@example.com,Ann,Rome/bo@example.com,Bo,Riga",
        "Sales export//1001,Ann,12.50/1002,Bo,7.25"
      })
  void aFileWithoutAHeaderIsRefusedUntilItIsGivenOne(String sample) {
    assertRefused(sample, "Set header to", "3 columns");
    assertThat(read("header: [a, b, c]", sample)).hasSize(2).allMatch(row -> row.startsWith("a="));
    assertThatThrownBy(() -> reader("").keyedBy("a").csv(lines(sample)))
        .hasMessageContaining("Set header to");
    RouteReader later = reader("");
    later.csv("a,b,c\n");
    assertThatThrownBy(() -> later.csv(lines(sample))).hasMessageContaining("Set header to");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "country,2023,2024/FR,1.5,2/DE,3,4",
        ",2023,2024/FR,1.5,2/DE,3,4",
        "id,2020,2025/1,15,2/2,3,4",
        "country,2026-01-01,2026-02-01/FR,1,2/DE,3,4",
        "name,address1,address2/Ann,1 Main St,Flat 2/Bo,2 High St,Flat 3",
        "name,city,age/Ann,Rome,5/Cy,,",
        "id,name,amount/1,Ann,5/A7,Cy,",
        "state,men,women/Bremen,-,-/Berlin,3,4",
        "day,text,amount/2026-01-01,Tea,5/2026-01-02,Balance transfer,",
        "id,name,note/1,Ann,x//2,Bo,",
        "id,text/1,\"Hello/Best, Ann\"/2,x",
        "name,address/Ann,\"1 Main St/Springfield, IL\"/Bo,x",
        "name,city,n/\"Ann/Lee\",Rome,1/Bo,Riga,2",
        "id,amount,/1,5,/2,6",
        "id,amount,note/1,5,/2,6",
        "id,amount/1,5/2,6,,"
      })
  void anOrdinaryFileLoadsWholeAndWithoutARemark(String sample) {
    RouteReader reader = reader("");
    assertThat(reader.csv(lines(sample))).hasSize(2).allMatch(row -> row.contains("="));
    assertThat(reader.remarks).noneMatch(remark -> remark.contains("skipped"));
  }

  @Test
  void aNumberAsANameLoadsWithHeaderRow() {
    String sample = "country,2024/FR,15/DE,3";
    assertRefused(sample, "header_row: 1");
    assertThat(read("header_row: 1", sample)).startsWith("2024=15 country=\"FR\"").hasSize(2);
  }

  @Test
  void headerReplacesARowOnlyWhenToldOrWhenItIsTheSame() {
    String names = "header: [day, payee, amount]";
    String foreign = TABLE.replace("day,payee,amount", "Tag,Name,Betrag");
    assertThat(read(names, TABLE)).isEqualTo(RECORDS);
    assertThatThrownBy(() -> read(names, foreign)).hasMessageContaining("header_row: 1");
    assertThat(read(names + ", header_row: 1", foreign)).isEqualTo(RECORDS);
    assertThatThrownBy(() -> read("header: [a, b]", "1,2,3/4,5,6"))
        .hasMessageContaining("3 fields");
    assertThatThrownBy(() -> reader("header: [a, a]")).hasMessageContaining("name of its own");
  }

  @Test
  void aStatementsDetailsAndNotesAreSkippedAndNamed() {
    RouteReader reader = reader("");
    String statement =
        "Account,Main/IBAN,DE02 1203/Opening balance,10.00//"
            + TABLE
            + "/Closing balance,,22.50/\"Figures are for information, and may change.\",,/Page 1";
    assertThat(reader.csv(lines(statement))).isEqualTo(RECORDS);
    assertThat(reader.remarks)
        .satisfiesExactly(
            above -> assertThat(above).startsWith("1: lines 1 to 3 are skipped"),
            below -> assertThat(below).startsWith("9: lines 9 to 11 are skipped"));
  }

  @Test
  void rowsThatCouldBeRecordsNeedAnOption() {
    assertRefused("name,city/Ann,Rome/Cy,Bern,x/Di,Riga,y/Ed,Linz,z", "data above it");
    String summaryAbove = "kind,sum/buy,5/sell,6/fee,7//" + TABLE;
    assertRefused(summaryAbove, "header_row: 6");
    assertThat(read("header_row: 6", summaryAbove)).isEqualTo(RECORDS);
    String balance = TABLE + "2026-01-31,Closing balance,/Printed on 1 February,,";
    assertRefused(balance, "t.csv:4", "skip_footer: 2 to skip", "skip_footer: 1 if it is data");
    assertThat(read("skip_footer: 2", balance)).isEqualTo(RECORDS);
    assertThat(read("skip_footer: 1", balance)).hasSize(3);
    assertRefused("sku,name,price/A1,Pen,1/A2,Ink,2/Prices exclude VAT,,", "skip_footer: 1");
    assertRefused("item,n/tea,1/bun,2/jam,4//kind,sold/food,6/drink,1", "skip_footer: 3");
  }

  @Test
  void aTimeSeriesBelowItsDetailsNeedsNames() {
    String series = "Title,Prices/Code,D7G7/Base,January/1989,5.2/1990,7/1991,7.5";
    assertRefused(series, "t.csv:2", "header_row: 3 and header");
    assertThat(read("header_row: 3, header: [year, rate]", series))
        .containsExactly("rate=5.2 year=1989", "rate=7 year=1990", "rate=7.5 year=1991");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Figures are provisional, and may change, without notice.",
        "All rights reserved, Example Ltd",
        "```",
        "\u001a"
      })
  void aNoteIsNeitherARecordNorADeadLetter(String note) {
    assertThat(read("", "# Export/# Sales, January/" + TABLE + note)).isEqualTo(RECORDS);
  }

  @Test
  void aHeadingAmongTheRecordsIsADeadLetter() {
    assertThat(read("", TABLE + "Second half,,/2026-02-01,Cy,1").get(2))
        .startsWith("4: the row looks like a heading");
  }

  @Test
  void aStatisticsOfficesTableLoads() {
    String notes = "__________/\"Ab 2011:/Zensus.\"/© Amt, 2026/Stand: 01.02.2026";
    assertThat(
            read(
                "",
                "Tabelle: 1/Bevölkerung: Land, Stichtag;/Deutschland;/;Stand/;Anzahl/"
                    + "31.12.2023;83/31.12.2024;84/"
                    + notes))
        .containsExactly("column_1=2023-12-31 stand=83", "column_1=2024-12-31 stand=84");
    assertThat(read("", "Preise;;/Land;;/;2023;2024/;in (%);in (%)/Nord;1,5;2/Süd;3;4/" + notes))
        .containsExactly("2023=1.5 2024=2 column_1=\"Nord\"", "2023=3 2024=4 column_1=\"Süd\"");
  }

  @Test
  void aQuoteThatSwallowsRowsIsRefusedUntilQuoteIsSet() {
    String sample = "id,title/1,\"Open/2,Plain/3,Single 12\"/4,Last";
    assertRefused(sample, "t.csv:2", "quote: none", "quote: '\"'");
    assertRefused("id,a,b/1,\"Open,x/2,y,12\"/3,y,z", "t.csv:2", "quote: none");
    assertThat(read("quote: none", sample)).hasSize(4).startsWith("id=1 title=\"\\\"Open\"");
    assertThat(read("quote: '\"'", sample)).hasSize(2);
  }

  @Test
  void otherQuotesAndEscapesAreReadWhenTold() {
    String single = "'id','name'/1,'O''Neil, Jo'";
    assertRefused(single, "quote: \"'\"");
    assertThat(read("quote: \"'\"", single)).containsExactly("id=1 name=\"O'Neil, Jo\"");
    String escaped = "id,name/1,\"a \\\"b\\\" C:\\d\\\\\"/2,x\\,y\\/z/3,\\N/4,5,6";
    assertRefused(escaped, "escape: '\\'");
    assertThat(read("escape: '\\'", escaped))
        .containsExactly(
            "id=1 name=\"a \\\"b\\\" C:\\\\d\\\\\"",
            "id=2 name=\"x,y\\nz\"",
            "id=3 name=null",
            "6: the row has 3 fields where the header has 2");
    assertThat(read("escape: '\\', quote: none", "id,a/" + "1,\\t\\,x/".repeat(30_000)))
        .hasSize(30_000)
        .containsOnly("a=\"\\t,x\" id=1");
  }
}
