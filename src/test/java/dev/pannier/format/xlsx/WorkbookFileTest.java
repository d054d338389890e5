package dev.pannier.format.xlsx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pannier.format.RouteReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WorkbookFileTest {
  @TempDir Path folder;

  @Test
  void cellsArriveAsTheirAuthorSeesThem() throws IOException {
    byte[] workbook =
        workbook(
            book -> {
              Worksheet sheet = book.newWorksheet("Sales");
              sheet.value(0, 1, "Sales export");
              List<String> names =
                  List.of("id", "amount", "day", "at", "clock", "zip", "paid", "name", "note");
              names.forEach(name -> sheet.value(2, 1 + names.indexOf(name), name));
              sheet.value(3, 1, 1);
              sheet.value(3, 2, new BigDecimal("1.1000000000000001"));
              formatted(sheet, 3, 46053, "dd/mm/yyyy");
              formatted(sheet, 4, 46053.427083333336, "[$-409]m/d/yy h:mm");
              formatted(sheet, 5, 0.5, "h:mm");
              formatted(sheet, 6, 501, "00000");
              sheet.value(3, 7, true);
              sheet.value(3, 8, " Zoë ");
              sheet.style(3, 2).format("0.00 \"days\"").set();
            });
    assertThat(new RouteReader(folder).read("t.XLSX", workbook))
        .containsExactly(
            "amount=1.1 at=2026-01-31T10:15:00Z clock=\"12:00:00\" day=2026-01-31 id=1 name=\"Zoë\""
                + " note=null paid=true zip=\"00501\"");
  }

  @Test
  void ofSeveralTablesTheRouteMustChoose() throws IOException {
    byte[] workbook =
        workbook(
            book -> {
              book.newWorksheet("Empty");
              book.newWorksheet("Summary").formula(0, 0, "1+1");
              table(book.newWorksheet("Orders"), "id", 1);
              table(book.newWorksheet("Codes"), "code", 2);
            });
    assertThatThrownBy(() -> new RouteReader(folder).read("t.xlsx", workbook))
        .hasMessageContainingAll("sheet", "Orders, Codes");
    assertThatThrownBy(() -> new RouteReader(folder).with("sheet: Ordres").read("t.xlsx", workbook))
        .hasMessageContaining("no sheet 'Ordres'");
    assertThat(new RouteReader(folder).with("sheet: Codes").read("t.xlsx", workbook))
        .containsExactly("code=2 v=null");
    assertThat(new RouteReader(folder).keyedBy("id").read("t.xlsx", workbook))
        .containsExactly("id=1 v=null");
  }

  @Test
  void refusesWhatCannotBeRead() throws IOException {
    byte[] inflating = workbook(book -> book.newWorksheet("a").value(0, 0, "x".repeat(17 << 20)));
    byte[] uncalculated = workbook(book -> book.newWorksheet("a").formula(1, 0, "1+1"));
    RouteReader reader = new RouteReader(folder);
    assertThatThrownBy(() -> reader.read("t.xlsx", inflating)).hasMessageContaining("16 MB");
    assertThatThrownBy(() -> reader.read("t.xlsx", uncalculated))
        .hasMessageContainingAll("t.xlsx:2", "no saved result");
    assertThatThrownBy(() -> reader.read("t.xlsx", Arrays.copyOf(uncalculated, 500)))
        .hasMessageContaining("not an XLSX workbook");
  }

  private static void formatted(Worksheet sheet, int column, Number value, String format) {
    sheet.value(3, column, value);
    sheet.style(3, column).format(format).set();
  }

  private static void table(Worksheet sheet, String key, int value) {
    sheet.value(0, 0, key);
    sheet.value(0, 1, "v");
    sheet.value(1, 0, value);
  }

  private static byte[] workbook(Consumer<Workbook> fill) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (Workbook book = new Workbook(bytes, "test", "1.0")) {
      fill.accept(book);
    }
    return bytes.toByteArray();
  }
}
