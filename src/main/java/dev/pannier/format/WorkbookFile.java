package dev.pannier.format;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.pannier.collect.Entry;
import dev.pannier.common.Limits;
import dev.pannier.shape.Spelling;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;

/** One worksheet of an XLSX workbook. */
final class WorkbookFile {
  private WorkbookFile() {}

  static Spelling read(Path path, Reading reading, Consumer<Entry> entries) throws IOException {
    WorkbookLimits.check(path);
    Table table = new Table(reading, Table.GRID, entries);
    try (ReadableWorkbook workbook = guarded(() -> open(path))) {
      WorkbookCells cells = new WorkbookCells(workbook.isDate1904());
      Sheet sheet = guarded(() -> sheet(workbook, reading, cells));
      try (var rows = guarded(sheet::openStream)) {
        var remaining = rows.iterator();
        while (guarded(remaining::hasNext)) {
          Row row = guarded(() -> row(remaining.next(), cells));
          if (row.size() > 0) {
            table.add(row);
          }
        }
      }
    }
    return table.finish();
  }

  private static ReadableWorkbook open(Path path) throws IOException {
    // Without styles there are no date formats, and the library fails if it is asked for them.
    return new ReadableWorkbook(
        path.toFile(), new ReadingOptions(WorkbookLimits.hasStyles(path), false));
  }

  /** The library meets a damaged workbook with all sorts of exceptions. */
  private static <T> T guarded(Callable<T> step) {
    try {
      return step.call();
    } catch (Malformed e) {
      throw e;
    } catch (Exception e) {
      throw new Malformed(0, "this is not a workbook that can be read; save it again as .xlsx", e);
    }
  }

  private static Sheet sheet(ReadableWorkbook workbook, Reading reading, WorkbookCells cells)
      throws IOException {
    String wanted = reading.options().sheet();
    String names = workbook.getSheets().map(Sheet::getName).collect(joining(", "));
    if (wanted != null) {
      return workbook
          .getSheets()
          .filter(sheet -> sheet.getName().strip().equalsIgnoreCase(wanted.strip()))
          .findFirst()
          .orElseThrow(
              () ->
                  new Malformed(
                      0, "it has no sheet '" + wanted + "'. Set sheet to one of: " + names));
    }
    List<Sheet> filled = new ArrayList<>();
    List<Sheet> keyed = new ArrayList<>();
    for (Sheet sheet :
        workbook
            .getSheets()
            .filter(sheet -> sheet.getVisibility() == SheetVisibility.VISIBLE)
            .toList()) {
      try (var rows = sheet.openStream()) {
        List<Row> first =
            rows.map(row -> row(row, cells)).filter(row -> row.size() > 0).limit(10).toList();
        if (!first.isEmpty()) {
          filled.add(sheet);
          if (mayHoldRecords(first, reading)) {
            keyed.add(sheet);
          }
        }
      }
    }
    if (filled.isEmpty()) {
      throw Malformed.empty();
    }
    if (filled.size() > 1 && keyed.size() != 1) {
      throw new Malformed(0, "several sheets hold data. Set sheet to one of: " + names);
    }
    return filled.size() == 1 ? filled.get(0) : keyed.get(0);
  }

  /** A sheet of notes has no key column, or for a route without a key, only one column. */
  private static boolean mayHoldRecords(List<Row> rows, Reading reading) {
    HeaderSearch search = new HeaderSearch(rows, reading);
    return rows.stream()
        .anyMatch(
            row ->
                reading.keyFields().isEmpty() ? row.filled() > 1 : search.missingKey(row) == null);
  }

  private static Row row(org.dhatim.fastexcel.reader.Row written, WorkbookCells cells) {
    List<JsonNode> values = new ArrayList<>(written.getCellCount());
    long line = written.getRowNum();
    for (Cell cell : written) {
      values.add(cell == null ? NullNode.instance : cells.value(cell));
      // A row need not state its number, and the library then counts from 0.
      line = cell == null ? line : Math.max(line, cell.getAddress().getRow() + 1L);
    }
    Row row = new Row(line, values);
    values.subList(row.width(), values.size()).clear();
    if (row.size() > Limits.COLUMNS) {
      throw Malformed.tooWide(line);
    }
    return row;
  }
}
