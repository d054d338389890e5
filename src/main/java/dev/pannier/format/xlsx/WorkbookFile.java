package dev.pannier.format.xlsx;

import static java.util.stream.Collectors.joining;

import dev.pannier.config.ReadOptions.Format;
import dev.pannier.format.MalformedInput;
import dev.pannier.format.ReadContext;
import dev.pannier.format.table.CellRow;
import dev.pannier.format.table.HeaderSearch;
import dev.pannier.format.table.TableReader;
import dev.pannier.format.xlsx.Workbook.Sheet;
import dev.pannier.record.Entry;
import dev.pannier.values.Spelling;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.zip.ZipException;

/** One worksheet of an XLSX or XLS workbook. */
public final class WorkbookFile {
  private static final int ROWS_TO_CHOOSE_BY = 10;

  private WorkbookFile() {}

  public static Spelling read(
      Path path, Format format, ReadContext context, Consumer<Entry> entries) throws IOException {
    TableReader table = new TableReader(context, TableReader.GRID, entries);
    try (WorkbookStorage storage = open(path, format)) {
      Workbook workbook = storage.workbook();
      Sheet sheet = sheet(storage, context);
      Consumer<CellRow> sink =
          workbook.from1904() ? new WorkbookSerials1904(workbook, context, table::add) : table::add;
      WorkbookMerges merges = storage.merges(sheet);
      try (SheetRows rows = storage.rows(sheet, true)) {
        if (merges != null) {
          new WorkbookMergedTable(rows, merges, context, sink).read();
        } else {
          for (CellRow row = rows.next(); row != null; row = rows.next()) {
            sink.accept(row);
          }
        }
      }
    } catch (ZipException | EOFException e) {
      throw WorkbookXml.damaged(e);
    }
    return table.finish();
  }

  private static WorkbookStorage open(Path path, Format format) throws IOException {
    return format == Format.XLS ? XlsStorage.open(path) : XlsxStorage.open(path);
  }

  private static boolean isCalled(Sheet sheet, String name) {
    return sheet.name().strip().equalsIgnoreCase(name.strip());
  }

  private static Sheet sheet(WorkbookStorage storage, ReadContext context) throws IOException {
    Workbook workbook = storage.workbook();
    String wanted = context.options().sheet();
    String names = workbook.sheets().stream().map(Sheet::name).collect(joining(", "));
    if (wanted != null) {
      for (Sheet sheet : workbook.sheets()) {
        if (isCalled(sheet, wanted)) {
          return sheet;
        }
      }
      throw new MalformedInput("it has no sheet '" + wanted + "'. Set sheet to one of: " + names)
          .settledBy("sheet");
    }
    List<Sheet> filled = new ArrayList<>();
    List<Sheet> keyed = new ArrayList<>();
    for (Sheet sheet : workbook.sheets()) {
      List<CellRow> first = sheet.visible() ? firstRows(storage, sheet) : List.of();
      if (!first.isEmpty()) {
        filled.add(sheet);
        if (mayHoldRecords(first, context)) {
          keyed.add(sheet);
        }
      }
    }
    if (filled.isEmpty()) {
      throw MalformedInput.empty();
    }
    if (filled.size() > 1 && keyed.size() != 1) {
      throw new MalformedInput("several sheets hold data. Set sheet to one of: " + names)
          .settledBy("sheet");
    }
    return filled.size() == 1 ? filled.get(0) : keyed.get(0);
  }

  /** A formula without a result may be on a sheet that is not chosen. */
  private static List<CellRow> firstRows(WorkbookStorage storage, Sheet sheet) throws IOException {
    List<CellRow> first = new ArrayList<>();
    try (SheetRows rows = storage.rows(sheet, false)) {
      for (CellRow row = rows.next();
          row != null;
          row = first.size() < ROWS_TO_CHOOSE_BY ? rows.next() : null) {
        first.add(row);
      }
    }
    return first;
  }

  /** A sheet of notes has no key column, or for a route without a key, only one column. */
  private static boolean mayHoldRecords(List<CellRow> rows, ReadContext context) {
    HeaderSearch search = new HeaderSearch(rows, context);
    boolean keyed = !context.keyFields().isEmpty();
    return rows.stream().anyMatch(row -> keyed ? search.missingKey(row) == null : row.filled() > 1);
  }
}
