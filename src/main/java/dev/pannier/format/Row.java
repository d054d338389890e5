package dev.pannier.format;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pannier.shape.Numbers;
import dev.pannier.shape.Style;
import dev.pannier.shape.Words;
import dev.pannier.shape.WrittenDate;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A row of a table, before it is known whether it is a title, the header or data.
 *
 * @param cells a JSON null where a cell is empty
 */
record Row(long line, List<JsonNode> cells) {
  /** An unquoted NULL, which is a null among data and a name in the header. */
  static final JsonNode NULL_WORD = new TextNode("NULL");

  int size() {
    return cells.size();
  }

  /** The cell's text; empty past the end of the row. */
  String text(int column) {
    return column >= size() || cells.get(column).isNull()
        ? ""
        : Words.trim(cells.get(column).asText());
  }

  /** The number of cells up to the last that is not empty. */
  int width() {
    int width = size();
    while (width > 0 && cells.get(width - 1).isNull()) {
      width--;
    }
    return width;
  }

  int filled() {
    return (int) cells.stream().filter(cell -> !cell.isNull()).count();
  }

  /** Whether the cell looks like a number, a date or a boolean under some spelling. */
  boolean isTyped(int column) {
    String text = text(column);
    return Numbers.read(text, Style.DecimalMark.POINT) != null
        || Numbers.read(text, Style.DecimalMark.COMMA) != null
        || WrittenDate.scan(text) != null
        || Words.isFlag(text);
  }

  int typed() {
    return (int) IntStream.range(0, size()).filter(this::isTyped).count();
  }

  long characters() {
    return size() + cells.stream().mapToLong(cell -> cell.asText().length()).sum();
  }

  /** The row written out again, for the queue. */
  String written(String delimiter) {
    return cells.stream()
        .map(cell -> cell.isNull() ? "" : cell.asText())
        .map(
            text ->
                text.contains(delimiter) || text.contains("\"") || text.contains("\n")
                    ? '"' + text.replace("\"", "\"\"") + '"'
                    : text)
        .collect(joining(delimiter));
  }
}
