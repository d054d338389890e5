package dev.pannier.format.xlsx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pannier.format.RouteReader;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.apache.poi.hssf.usermodel.HSSFWorkbook;
import org.apache.poi.poifs.filesystem.POIFSFileSystem;
import org.apache.poi.ss.usermodel.Cell;
import org.apache.poi.ss.usermodel.CellStyle;
import org.apache.poi.ss.usermodel.FormulaError;
import org.apache.poi.ss.usermodel.Row;
import org.apache.poi.ss.usermodel.Sheet;
import org.apache.poi.ss.util.CellRangeAddress;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class XlsTest {
  @TempDir Path folder;

  private final HSSFWorkbook workbook = new HSSFWorkbook();

  private static Row row(Sheet sheet, Object... values) {
    Row row = sheet.createRow(sheet.getLastRowNum() + 1);
    for (int column = 0; column < values.length; column++) {
      Cell cell = row.createCell(column);
      if (values[column] instanceof Number number) {
        cell.setCellValue(number.doubleValue());
      } else if (values[column] instanceof Boolean flag) {
        cell.setCellValue(flag);
      } else {
        cell.setCellValue(values[column].toString());
      }
    }
    return row;
  }

  private void format(Cell cell, String code) {
    CellStyle style = workbook.createCellStyle();
    style.setDataFormat(workbook.createDataFormat().getFormat(code));
    cell.setCellStyle(style);
  }

  private byte[] saved() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    workbook.write(bytes);
    return bytes.toByteArray();
  }

  private List<String> read(String options) throws IOException {
    return new RouteReader(folder).with(options).read("t.xls", saved());
  }

  @Test
  void cellsAreWhatTheirAuthorSees() throws IOException {
    Sheet sheet = workbook.createSheet();
    row(sheet, "day", "id", "name", "ok", "sum", "time", "zip");
    Row row = row(sheet, 46037, 4006381333931L, " Zoë 東京 ", true, 19.99 * 3, 46037.5, 501);
    format(row.getCell(0), "m/d/yy");
    format(row.getCell(5), "dd.mm.yyyy hh:mm");
    format(row.getCell(6), "00000");
    List<String> expected =
        List.of(
            "day=2026-01-15 id=4006381333931 name=\"Zoë 東京\" ok=true sum=59.97"
                + " time=2026-01-15T12:00:00Z zip=\"00501\"");
    assertThat(read("")).isEqualTo(expected);
    assertThat(new RouteReader(folder).read("misnamed.xlsx", saved())).isEqualTo(expected);
  }

  @Test
  void readsSharedTextsThatSpanRecords() throws IOException {
    Sheet sheet = workbook.createSheet();
    row(sheet, "id", "text");
    for (int id = 0; id < 2000; id++) {
      row(sheet, id, (id % 2 == 0 ? "é" : "東").repeat(id % 50) + "x" + id);
    }
    assertThat(read("")).hasSize(2000).endsWith("id=1999 text=\"" + "東".repeat(49) + "x1999\"");
  }

  @Test
  void aFormulaGivesItsSavedResult() throws IOException {
    Sheet sheet = workbook.createSheet();
    row(sheet, "a", "b", "c", "d", "e");
    Row row = row(sheet, 2);
    row.createCell(1).setCellFormula("A2*3");
    assertThatThrownBy(() -> read("")).hasMessageContaining("formula in B2 has no saved result");
    row.getCell(1).setCellValue(6);
    row.createCell(2).setCellFormula("\"x\"&A2");
    row.getCell(2).setCellValue("x2");
    row.createCell(3).setCellFormula("1/0");
    row.getCell(3).setCellErrorValue(FormulaError.DIV0.getCode());
    row.createCell(4).setCellFormula("A2>1");
    row.getCell(4).setCellValue(true);
    assertThat(read("")).containsExactly("a=2 b=6 c=\"x2\" d=\"#DIV/0!\" e=true");
  }

  @Test
  void aMergedValueIsInEachOfItsCells() throws IOException {
    Sheet sheet = workbook.createSheet();
    row(sheet, "region", "units");
    row(sheet, "North", 1);
    row(sheet, "", 2);
    sheet.addMergedRegion(CellRangeAddress.valueOf("A2:A3"));
    assertThat(read("")).containsExactly("region=\"North\" units=1", "region=\"North\" units=2");
  }

  @Test
  void choosesASheetAsInXlsx() throws IOException {
    for (String name : List.of("Old", "New")) {
      Sheet sheet = workbook.createSheet(name);
      row(sheet, "id", "name");
      row(sheet, 1, name);
    }
    assertThatThrownBy(() -> read("")).hasMessageContaining("Set sheet to one of: Old, New");
    assertThat(read("sheet: old")).containsExactly("id=1 name=\"Old\"");
    workbook.setSheetHidden(0, true);
    assertThat(read("")).containsExactly("id=1 name=\"New\"");
  }

  @Test
  void refusesWhatItCannotRead() throws IOException {
    Sheet sheet = workbook.createSheet();
    for (int id = 0; id < 500; id++) {
      row(sheet, id == 0 ? "id" : id);
    }
    byte[] whole = saved();
    assertThatThrownBy(
            () -> new RouteReader(folder).read("t.xls", Arrays.copyOf(whole, whole.length / 2)))
        .hasMessageContaining("not a workbook that can be read");
    assertRefusesStream("EncryptedPackage", "has a password");
    assertRefusesStream("Book", "Excel 95");
    assertRefusesStream("WordDocument", "not a workbook");
  }

  private void assertRefusesStream(String name, String words) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (POIFSFileSystem container = new POIFSFileSystem()) {
      container.createDocument(new ByteArrayInputStream(new byte[10]), name);
      container.writeFilesystem(bytes);
    }
    assertThatThrownBy(() -> new RouteReader(folder).read("t.xlsx", bytes.toByteArray()))
        .hasMessageContaining(words);
  }
}
