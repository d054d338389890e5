package dev.pannier.values;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import org.jspecify.annotations.Nullable;

/** A cell written as ="00501": a way of quoting that keeps a spreadsheet from making a number. */
public final class TextFormula {
  private TextFormula() {}

  /** The value between the quotes, or null if the cell is not written that way. */
  public static @Nullable JsonNode unquoted(JsonNode cell) {
    String text = cell instanceof TextNode ? cell.textValue() : "";
    if (text.length() < 3 || !text.startsWith("=\"") || !text.endsWith("\"")) {
      return null;
    }
    String quoted = text.substring(2, text.length() - 1);
    if (quoted.replace("\"\"", "").contains("\"")) {
      return null;
    }
    return quoted.isEmpty() ? NullNode.instance : new TextNode(quoted.replace("\"\"", "\""));
  }
}
