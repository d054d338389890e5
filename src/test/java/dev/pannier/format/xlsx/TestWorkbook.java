package dev.pannier.format.xlsx;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** A workbook written part by part, for what no library's writer would produce. */
final class TestWorkbook {
  static final String SHEET = "xl/worksheets/sheet1.xml";
  static final String STYLES = "xl/styles.xml";
  static final String BOOK = "xl/workbook.xml";

  private static final String MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main";
  private static final String RELATED =
      "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

  final Map<String, String> parts = new TreeMap<>();

  /** Each row has its cells between bars: a number, text, nothing, or a `c` element as it is. */
  TestWorkbook(String... rows) {
    parts.put("_rels/.rels", relationships("officeDocument", BOOK));
    parts.put("xl/_rels/workbook.xml.rels", relationships("worksheet", "worksheets/sheet1.xml"));
    parts.put(
        BOOK,
        "<workbook xmlns='%s' xmlns:r='%s'><workbookPr/><sheets><sheet name='a' r:id='r1'/></sheets></workbook>"
            .formatted(MAIN, RELATED));
    parts.put(
        SHEET,
        "<worksheet xmlns='%s'><sheetData>%s</sheetData></worksheet>"
            .formatted(MAIN, Arrays.stream(rows).map(TestWorkbook::row).collect(joining())));
  }

  private static String relationships(String kind, String target) {
    return "<Relationships><Relationship Id='r1' Type='%s/%s' Target='%s'/></Relationships>"
        .formatted(RELATED, kind, target);
  }

  private static String row(String cells) {
    return Arrays.stream(cells.split("\\|", -1))
        .map(TestWorkbook::cell)
        .collect(joining("", "<row>", "</row>"));
  }

  private static String cell(String cell) {
    if (cell.startsWith("<c")) {
      return cell;
    }
    return cell.matches("[-\\d.]*")
        ? "<c><v>" + cell + "</v></c>"
        : "<c t='inlineStr'><is><t>" + cell + "</t></is></c>";
  }

  /** Makes style 1 show a built-in format, given by its number, or a format code. */
  TestWorkbook format(String format) {
    boolean builtIn = format.matches("[1-9]\\d*");
    parts.put(
        STYLES,
        "<styleSheet><numFmts><numFmt numFmtId='164' formatCode='%s'/></numFmts><cellXfs><xf numFmtId='0'/><xf numFmtId='%s'/></cellXfs></styleSheet>"
            .formatted(format, builtIn ? format : "164"));
    return this;
  }

  TestWorkbook merge(String... ranges) {
    return replace(
        SHEET,
        "</sheetData>",
        Arrays.stream(ranges)
            .map(range -> "<mergeCell ref='" + range + "'/>")
            .collect(joining("", "</sheetData><mergeCells>", "</mergeCells>")));
  }

  TestWorkbook strict() {
    parts.replaceAll(
        (name, xml) ->
            xml.replace(MAIN, "http://purl.oclc.org/ooxml/spreadsheetml/main")
                .replace(RELATED, "http://purl.oclc.org/ooxml/officeDocument/relationships"));
    return this;
  }

  TestWorkbook replace(String part, String text, String replacement) {
    if (!parts.get(part).contains(text)) {
      throw new IllegalArgumentException(part + " has no " + text);
    }
    parts.put(part, parts.get(part).replace(text, replacement));
    return this;
  }

  byte[] bytes() {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      for (Map.Entry<String, String> part : parts.entrySet()) {
        zip.putNextEntry(new ZipEntry(part.getKey()));
        zip.write(part.getValue().getBytes(UTF_8));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }
}
