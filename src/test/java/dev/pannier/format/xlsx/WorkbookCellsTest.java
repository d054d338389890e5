package dev.pannier.format.xlsx;

import static dev.pannier.format.xlsx.TestWorkbook.BOOK;
import static dev.pannier.format.xlsx.TestWorkbook.SHEET;
import static dev.pannier.format.xlsx.TestWorkbook.STYLES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.pannier.error.Failure;
import dev.pannier.format.RouteReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WorkbookCellsTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          59.970000000000006      | 0.00      | 59.97
          0.33333333333333331     | General   | 0.333333333333333
          1234567890123456789     | General   | 1234567890123456789
          1.234567890123456E+15   | 1         | 1234567890123456
          5.5511151231257827E-17  | #,##0.00  | 0
          -5.55111512312578E-17   | General   | 0
          6.6058269965196817E-17  | 4         | 0
          2.384185791015625E-7    | 0.00      | 0
          1.5E-17                 | 11        | 0.000000000000000015
          1.4999999999999999E-17  | General   | 0.000000000000000015
          1.5E-17                 | 0.00      | 0.000000000000000015
          5.5511151231257827E-17  | 0.00E+00  | 0.0000000000000000555111512312578
          1.2345678901234567E-12  | General   | 0.00000000000123456789012346
          """)
  void aNumberIsWhatExcelShows(String stored, String format, String shown) {
    assertThat(read(cell("n", stored).format(format))).isEqualTo(shown);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          46037    | 14                       | 2026-01-15
          46037    | 31                       | 2026-01-15
          46037    | 81                       | 2026-01-15
          46037    | [$-F800]dddd\\,\\ mmmm   | 2026-01-15
          46037    | [$-411]ggge"年"          | 2026-01-15
          46037    | [=0]0;dd/mm/yyyy;@       | 2026-01-15
          46037.5  | yyyy-mm-dd hh:mm:ss.000  | 2026-01-15T12:00:00Z
          46037.5  | h:mm                     | 2026-01-15T12:00:00Z
          -18260   | yyyy-mm-dd               | 1850-01-01
          59       | 14                       | 1900-02-28
          1.5      | [h]:mm                   | "36:00:00"
          -0.0625  | 46                       | "-01:30:00"
          46037    | #,##0.00 USD             | 46037
          46037    | Standard                 | 46037
          46037    | General;[Red]-General    | 46037
          """)
  void aFormatTellsDatesFromNumbers(String stored, String format, String shown) {
    assertThat(read(cell("n", stored).format(format))).isEqualTo(shown);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          2026-01-15                             | 14      | 2026-01-15
          2026-01-15T00:00:00.000Z               | 14      | 2026-01-15
          2026-01-15T00:00:00                    | General | 2026-01-15
          2026-01-15T10:14:59.99999979045242400  | 22      | 2026-01-15T10:15:00Z
          2026-01-15T10:15:00+01:00              | 22      | 2026-01-15T09:15:00Z
          10:15:00.000                           | 20      | "10:15:00"
          1899-12-31T10:15:00                    | 20      | "10:15:00"
          PT36H                                  | 46      | "36:00:00"
          2026-13-45                             | 14      | "2026-13-45"
          """)
  void aStrictWorkbookSpellsItsDatesOut(String stored, String format, String shown) {
    assertThat(read(cell("d", stored).format(format).strict())).isEqualTo(shown);
  }

  @Test
  void aConditionalFormatDoesNotRedefineTheFormatOfItsId() {
    String conditional = "<dxfs><dxf><numFmt numFmtId='14' formatCode='0.00%'/></dxf></dxfs>";
    assertThat(
            read(
                cell("n", "46037")
                    .format("14")
                    .replace(STYLES, "</cellXfs>", "</cellXfs>" + conditional)))
        .isEqualTo("2026-01-15");
  }

  @Test
  void aStyleMayBeGivenInTwoForms() {
    String style = "<xf numFmtId='14'/>";
    String both =
        "<AlternateContent><Choice>%s</Choice><Fallback>%1$s</Fallback></AlternateContent>";
    assertThat(read(cell("n", "46037").format("14").replace(STYLES, style, both.formatted(style))))
        .isEqualTo("2026-01-15");
  }

  @Test
  void daysMayCountFrom1904() {
    assertThat(
            read(
                cell("n", "44575")
                    .format("14")
                    .replace(BOOK, "<workbookPr", "<workbookPr date1904='true'")))
        .isEqualTo("2026-01-15");
  }

  @Test
  void aSerialNumberAmongDatesCountsFrom1904Too() {
    TestWorkbook first =
        new TestWorkbook("day|n", "<c s='1'><v>44575</v></c>|44575", "44576|44576");
    TestWorkbook later = new TestWorkbook("day|n", "44577|44577");
    RouteReader reader = new RouteReader(folder);
    assertThat(
            Stream.of(first, later)
                .map(
                    book ->
                        book.format("14").replace(BOOK, "<workbookPr", "<workbookPr date1904='1'"))
                .flatMap(book -> reader.read("t.xlsx", book.bytes()).stream()))
        .containsExactly(
            "day=2026-01-15 n=44575", "day=2026-01-16 n=44576", "day=2026-01-17 n=44577");
  }

  @Test
  void aCellWithoutAStyleHasItsRowsOrColumnsUnlessExcelWroteIt() {
    TestWorkbook byRow = new TestWorkbook("v", "46037").format("14");
    assertThat(read(byRow.replace(SHEET, "<row>", "<row s='1' customFormat='1'>")))
        .isEqualTo("2026-01-15");
    TestWorkbook byColumn =
        new TestWorkbook("v", "46037")
            .format("14")
            .replace(
                SHEET,
                "<sheetData>",
                "<cols><col min='1' max='16384' style='1'/></cols><sheetData>");
    assertThat(read(byColumn)).isEqualTo("2026-01-15");
    assertThat(
            read(byColumn.replace(BOOK, "<workbookPr", "<fileVersion appName='xl'/><workbookPr")))
        .isEqualTo("46037");
  }

  @Test
  void textIsItsRunsWithoutThePhoneticGuide() {
    TestWorkbook book = cell("s", "0");
    book.parts.put(
        "xl/sharedStrings.xml",
        "<sst><si><r><rPr><b/></rPr><t>東</t></r><r><t>京 &amp;<![CDATA[ <]]>_x005F_x000D_</t></r>"
            + "<rPh><t>トウキョウ</t></rPh></si></sst>");
    assertThat(read(book)).isEqualTo("\"東京 & <_x000D_\"");
  }

  @Test
  void aFormulaWithAnEmptyResultIsNullOnlyAsText() {
    assertThat(read(new TestWorkbook("v|w", "<c t='str'><f>A9</f><v/></c>|1")))
        .isEqualTo("null w=1");
    assertThatThrownBy(() -> read(new TestWorkbook("v|w", "1|<c><f>A9</f><v/></c>")))
        .hasMessageContaining("the formula in B2 has no saved result");
  }

  @Test
  void anEntityIsNotResolved() throws IOException {
    Path other = Files.writeString(folder.resolve("other.txt"), "other");
    TestWorkbook book =
        new TestWorkbook("v", "&e;")
            .replace(
                SHEET,
                "<worksheet",
                "<!DOCTYPE worksheet [<!ENTITY e SYSTEM '" + other.toUri() + "'>]><worksheet");
    assertThatThrownBy(() -> read(book)).hasMessageContaining("not a workbook that can be read");
  }

  @Test
  void damageAnywhereIsTheFilesFault() {
    Random random = new Random(1);
    RouteReader reader = new RouteReader(folder);
    for (int round = 0; round < 400; round++) {
      TestWorkbook book =
          new TestWorkbook(
                  "v|w", "<c r='A2' s='1'><v>4.6E4</v></c>|x", "|<c t='d'><v>10:15</v></c>")
              .format("d/m/yy")
              .merge("A2:A3");
      boolean inArchive = round % 2 == 0;
      if (!inArchive) {
        String part = List.copyOf(book.parts.keySet()).get(random.nextInt(book.parts.size()));
        StringBuilder xml = new StringBuilder(book.parts.get(part));
        xml.setCharAt(random.nextInt(xml.length()), "0-9:<'/A\0".charAt(random.nextInt(9)));
        book.parts.put(part, xml.toString());
      }
      byte[] bytes = book.bytes();
      if (inArchive) {
        bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
      }
      Throwable thrown = catchThrowable(() -> reader.read("t.xlsx", bytes));
      if (thrown != null) {
        assertThat(thrown).isInstanceOf(Failure.class).hasMessageStartingWith("t.xlsx");
      }
    }
  }

  private static TestWorkbook cell(String type, String stored) {
    return new TestWorkbook("v", "<c t='%s' s='1'><v>%s</v></c>".formatted(type, stored));
  }

  private String read(TestWorkbook book) {
    List<String> records = new RouteReader(folder).read("t.xlsx", book.bytes());
    assertThat(records).singleElement().asString().startsWith("v=");
    return records.get(0).substring(2);
  }
}
