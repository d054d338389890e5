package dev.pannier.format.xlsx;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pannier.format.ReadContext;
import dev.pannier.format.table.CellRow;
import dev.pannier.values.ColumnStyle;
import dev.pannier.values.SerialDates;
import dev.pannier.values.WrittenDate;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;

/**
 * Turns into dates the serial numbers that have lost their format in a column of dates. Anywhere
 * else they would be counted from 1900, which in a workbook that counts from 1904 is four years
 * off.
 */
final class WorkbookSerials1904 implements Consumer<CellRow> {
  private static final WorkbookFormat DATE = new WorkbookFormat(WorkbookFormat.Kind.DATE, 0);

  private final WorkbookCells cells;
  private final ReadContext context;
  private final Consumer<CellRow> table;
  private final BitSet dateColumns = new BitSet();
  private int mostNames;

  WorkbookSerials1904(Workbook workbook, ReadContext context, Consumer<CellRow> table) {
    this.cells = new WorkbookCells(workbook);
    this.context = context;
    this.table = table;
  }

  @Override
  public void accept(CellRow row) {
    List<JsonNode> values = row.cells();
    // The header is the fullest row of words, and overrules what the titles above it showed.
    if (row.filled() > mostNames
        && values.stream().noneMatch(JsonNode::isNumber)
        && row.typed() == 0) {
      mostNames = row.filled();
      dateColumns.clear();
      for (int column = 0; column < row.size(); column++) {
        String name = context.aliases().fieldOf(row.text(column));
        dateColumns.set(column, context.expected(name) == ColumnStyle.Content.DATES);
      }
    }
    for (int column = 0; column < row.size(); column++) {
      JsonNode value = values.get(column);
      if (!dateColumns.get(column)) {
        boolean text = mostNames > 1 && value.isTextual();
        dateColumns.set(column, text && WrittenDate.scan(value.textValue()) != null);
      } else if (value.isNumber() && SerialDates.read(value) != null) {
        values.set(column, cells.value("n", value.asText(), DATE));
      }
    }
    table.accept(row);
  }
}
