package dev.pannier.format.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pannier.format.RouteReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class CsvFileTest {
  private static final String CLEAN =
      "id,name,amount,sold\n1,Zoë,1234.5,2026-01-31\n2,Bo,20,2026-02-03\n";
  private static final List<String> RECORDS =
      List.of(
          "amount=1234.5 id=1 name=\"Zoë\" sold=2026-01-31",
          "amount=20 id=2 name=\"Bo\" sold=2026-02-03");

  @TempDir Path folder;
  private RouteReader reader;

  @BeforeEach
  void begin() {
    reader = new RouteReader(folder);
  }

  static Stream<String> savings() {
    return Stream.of(
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r").strip(),
        CLEAN.replace(",", "\t"),
        "sep=|\n" + CLEAN.replace(",", "|"),
        CLEAN.replace(",", " , ").replace("\n", " \n \n,,,\n"),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("\n", ",\n").replace("sold,", "sold"),
        CLEAN.replace("sold", "sold,"),
        CLEAN.replaceAll("[^,\n]+", "\"$0\""),
        "Sales, January\n\n" + CLEAN,
        "Sales export,,,\n,,,\n" + CLEAN,
        "Exported:,2026-02-04\nID,4711\nBy,Ann\n\n" + CLEAN,
        "Sales, January\n" + CLEAN.replace(",", ";"),
        "SOLD;Amount;NAME;ID\n31.01.2026;1.234,5;Zoë;1\n03.02.2026;20;Bo;2\n",
        "id;name;amount;sold\n1,0;Zoë;1\u00a0234,50;31/01/26\n2,0;Bo;2,0E1;03/02/26\n",
        "id, name, amount, sold\n1, Zoë, \"1,234.5\", 1/31/2026\n2, Bo, 20.0, 2/3/2026",
        "id,name,amount,sold\n1,Zoë,1.2345e+03,31 Jan 2026\n2,Bo,2e+01,\"Feb 3, 2026\"\n");
  }

  @ParameterizedTest
  @MethodSource("savings")
  void anotherSavingGivesTheCleanRecords(String saved) {
    assertThat(new RouteReader(folder).csv(saved)).as("first, without a key").isEqualTo(RECORDS);
    assertThat(new RouteReader(folder).keyedBy("id").csv(saved)).as("first").isEqualTo(RECORDS);
    reader.csv(CLEAN);
    assertThat(reader.csv(saved)).as("later").isEqualTo(RECORDS);
  }

  @Test
  void readsOtherEncodingsOnlyWhenTold() throws IOException {
    assertThat(reader.read("t.TSV", CLEAN.replace(",", "\t").getBytes(StandardCharsets.UTF_16)))
        .isEqualTo(RECORDS);
    assertThat(reader.read("t.csv.gz", gzip(CLEAN))).isEqualTo(RECORDS);
    byte[] latin = CLEAN.getBytes(StandardCharsets.ISO_8859_1);
    assertThatThrownBy(() -> reader.read("t.csv", latin))
        .hasMessageContainingAll("t.csv:2", "encoding");
    assertThat(reader.with("encoding: windows-1252").read("t.csv", latin)).isEqualTo(RECORDS);
  }

  @Test
  void onlyQuotesKeepSpacesAndTheWordNull() {
    assertThat(
            reader
                .with("null_values: ['-']")
                .csv("a,b,c,d,e\n\" x\n\"\"y\"\" \",NULL,\"NULL\",\"\",-\n"))
        .containsExactly("a=\" x\\n\\\"y\\\" \" b=null c=\"NULL\" d=null e=null");
  }

  @Test
  void blankAndRepeatedHeadersKeepTheirValues() {
    assertThat(reader.csv("id,,v,v,v_2\n1,2,3,4,5\n"))
        .containsExactly("column_2=2 id=1 v=3 v_2=5 v_3=4");
    assertThat(reader.csv("id,\n" + "1,\n".repeat(200) + "2,late\n"))
        .startsWith("id=1")
        .endsWith("column_2=\"late\" id=2");
  }

  @Test
  void aRowOfAnotherWidthIsSetAside() {
    assertThat(reader.csv("id,name,note\n1,Ann,\n2,Bo, Jr,\n3\n4,Di,x\nid,name,note\n"))
        .containsExactly(
            "id=1 name=\"Ann\" note=null",
            "3: the row has 4 fields where the header has 3",
            "4: the row has 1 fields where the header has 3",
            "id=4 name=\"Di\" note=\"x\"",
            "6: the row repeats the header");
  }

  @Test
  void aSingleColumnMayHoldSeparators() {
    assertThat(reader.keyedBy("tags").csv("tags\na;b\nc;d\n"))
        .containsExactly("tags=\"a;b\"", "tags=\"c;d\"");
  }

  @Test
  void aTotalsRowIsRefusedUntilTheRouteSpeaksOfIt() {
    String totalled = CLEAN + "Total,,1254.5,\n";
    assertThatThrownBy(() -> reader.csv(totalled))
        .hasMessageContainingAll("t.csv:4", "skip_footer");
    assertThatThrownBy(() -> reader.csv(CLEAN + ",,1254.5,\n"))
        .hasMessageContainingAll("t.csv:4", "skip_footer");
    assertThat(reader.with("skip_footer: 1").csv(totalled)).isEqualTo(RECORDS);
    assertThat(reader.with("skip_footer: 0").csv(totalled)).hasSize(3);
  }

  @Test
  void aSecondHeaderRowIsNeverData() {
    String units = CLEAN.replace("sold\n", "sold\n,full,gross,day\n");
    String grouped = "Who,,What,\n" + CLEAN;
    assertThatThrownBy(() -> reader.csv(units)).hasMessageContainingAll("t.csv:2", "header_row");
    assertThatThrownBy(() -> reader.csv(grouped)).hasMessageContainingAll("t.csv:2", "header_row");
    assertThat(reader.with("header_row: 2").csv(grouped)).isEqualTo(RECORDS);
    assertThat(reader.with("header_row: 1").csv(units))
        .hasSize(3)
        .containsAll(RECORDS)
        .first()
        .asString()
        .contains("2: ", "units");
  }

  @Test
  void aFileOfAnotherShapeIsRefused() {
    assertThatThrownBy(() -> reader.csv("1,2\n3,4\n")).hasMessageContaining("header_row");
    reader.csv(CLEAN);
    assertThatThrownBy(() -> reader.csv("x,y\n3,4\n")).hasMessageContaining("shares no column");
    assertThatThrownBy(() -> reader.keyedBy("id").csv("name,amount\n"))
        .hasMessageContainingAll("'id'", "primary_key");
    assertThatThrownBy(() -> reader.csv("1,Zoë,3,2026-01-31\n" + CLEAN))
        .hasMessageContaining("data above it");
  }

  @Test
  void anEmptyFileIsAFailedExportButAHeaderAloneIsNot() {
    assertThatThrownBy(() -> reader.csv("")).hasMessageContaining("empty");
    assertThatThrownBy(() -> reader.csv("\ufeff\n\n")).hasMessageContaining("empty");
    assertThat(reader.csv("id,name\n")).isEmpty();
  }

  @Test
  void brokenInputIsRefusedWithItsPlace() throws IOException {
    assertThatThrownBy(() -> reader.csv("id,name\n1,\"Ann\n2,Bo\n"))
        .hasMessageContainingAll("t.csv:2", "quote");
    assertThatThrownBy(() -> reader.csv("id,name\n1,\"Big\" Joe\n"))
        .hasMessageContainingAll("t.csv:2", "quote")
        .hasMessageNotContaining("Joe");
    byte[] packed = gzip(CLEAN);
    assertThatThrownBy(() -> reader.read("t.csv.gz", Arrays.copyOf(packed, packed.length - 12)))
        .hasMessageContaining("cut off");
    assertThatThrownBy(() -> reader.read("t.pdf", packed))
        .hasMessageContainingAll("format", "include");
  }

  @Test
  void limitsAreRefusedByName() throws IOException {
    byte[] unclosed = gzip("id,name\n1,\"" + "x\n".repeat(9 << 20));
    byte[] blank = gzip("id,name\n" + "\n".repeat(17 << 20));
    assertThatThrownBy(() -> reader.read("t.csv.gz", unclosed))
        .hasMessageContainingAll(":2", "16 MB", "quote");
    assertThatThrownBy(() -> reader.read("t.csv.gz", blank)).hasMessageContaining("16 MB");
    assertThatThrownBy(() -> reader.csv(header(1001))).hasMessageContaining("1,000 columns");
    assertThatThrownBy(() -> reader.csv(header(5000))).hasMessageContaining("1,000 columns");
    assertThat(reader.csv(header(1000))).isEmpty();
  }

  private static String header(int columns) {
    return IntStream.range(0, columns).mapToObj(column -> "c" + column).collect(joining(","));
  }

  private static byte[] gzip(String text) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream packed = new GZIPOutputStream(bytes)) {
      packed.write(text.getBytes(UTF_8));
    }
    return bytes.toByteArray();
  }
}
