package dev.pannier.format.xlsx;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.pannier.format.MalformedInput;
import dev.pannier.format.table.CellRow;
import dev.pannier.io.Limits;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Streams the rows of a worksheet. A merged range has its value in its first cell alone. */
final class WorkbookRows {
  private final WorkbookXml xml;
  private final Workbook workbook;
  private final WorkbookCells cells;
  private final int[] columnStyles = new int[Limits.COLUMNS];
  private boolean needsResults = true;
  private boolean inData;
  private long line;

  WorkbookRows(WorkbookXml xml, Workbook workbook) throws IOException {
    this.xml = xml;
    this.workbook = workbook;
    this.cells = new WorkbookCells(workbook);
    while (!inData && xml.nextChild(1)) {
      inData = xml.name().equals("sheetData");
      if (xml.name().equals("cols") && workbook.inheritsStyles()) {
        readColumnStyles();
      }
    }
  }

  private void readColumnStyles() throws IOException {
    while (xml.nextChild(2, "col")) {
      int end = Math.min(xml.number("max", 0), columnStyles.length);
      int start = Math.min(Math.max(xml.number("min", 1) - 1, 0), end);
      Arrays.fill(columnStyles, start, end, xml.number("style", 0));
    }
  }

  /** The first rows, to choose a sheet by. A formula without a result may be on another sheet. */
  List<CellRow> preview(int count) throws IOException {
    needsResults = false;
    List<CellRow> first = new ArrayList<>();
    for (CellRow row = next(); row != null; row = first.size() < count ? next() : null) {
      first.add(row);
    }
    return first;
  }

  /** The next row that is not blank, up to its last value; null after the last. */
  @Nullable CellRow next() throws IOException {
    while (inData && xml.nextChild(2, "row")) {
      CellRow row = row();
      if (row.size() > 0) {
        return row;
      }
    }
    inData = false;
    return null;
  }

  private CellRow row() throws IOException {
    int stated = xml.number("r", 0);
    line = stated > 0 ? stated : line + 1;
    int rowStyle = workbook.inheritsStyles() && xml.flag("customFormat") ? xml.number("s", 0) : -1;
    List<JsonNode> values = new ArrayList<>();
    long characters = 0;
    for (int column = 0; xml.nextChild(3, "c"); column++) {
      String address = xml.attribute("r");
      if (address != null) {
        column = WorkbookRange.column(address);
        line = stated > 0 ? line : WorkbookRange.line(address);
      }
      int inherited = rowStyle >= 0 ? rowStyle : columnStyles[Math.min(column, Limits.COLUMNS - 1)];
      JsonNode value = cell(workbook.format(xml.number("s", inherited)), column);
      if (!value.isNull()) {
        characters += value.isTextual() ? value.textValue().length() : 0;
        put(values, column, value, line);
      }
    }
    if (characters > Limits.RECORD_BYTES) {
      throw MalformedInput.tooLarge(line);
    }
    return new CellRow(line, values);
  }

  /** Sets a cell of a row, which grows to hold it. */
  static void put(List<JsonNode> values, int column, JsonNode value, long line) {
    if (column >= Limits.COLUMNS) {
      throw MalformedInput.tooWide(line);
    }
    while (values.size() <= column) {
      values.add(NullNode.instance);
    }
    values.set(column, value);
  }

  private JsonNode cell(WorkbookFormat format, int column) throws IOException {
    String type = xml.attribute("t", "n");
    JsonNode value = NullNode.instance;
    boolean formula = false;
    boolean saved = false;
    while (xml.nextChild(4)) {
      switch (xml.name()) {
        case "f" -> formula = true;
        case "is" -> {
          value = WorkbookCells.text(xml.richText());
          saved = true;
        }
        case "v" -> {
          String stored = xml.text();
          value = stored.isEmpty() ? value : cells.value(type, stored, format);
          saved |= !stored.isEmpty() || !type.equals("n");
        }
        default -> {}
      }
    }
    if (formula && !saved) {
      if (!needsResults) {
        return WorkbookCells.text("=");
      }
      throw new MalformedInput(
          line,
          "the formula in %s%s has no saved result. Open the workbook in a spreadsheet program and save it"
              .formatted(WorkbookRange.letters(column), line));
    }
    return value;
  }
}
