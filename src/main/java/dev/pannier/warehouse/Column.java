package dev.pannier.warehouse;

import dev.pannier.shape.ColumnType;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A column of a table.
 *
 * @param bound the longest text or largest whole number that it takes, or 0 for any of its type
 * @param required whether it refuses null
 */
public record Column(String name, ColumnType type, long bound, boolean required) {
  public Column(String name, ColumnType type) {
    this(name, type, 0, false);
  }

  /** The bound that a standard SQL type name implies. */
  public static long boundOf(String typeName) {
    Matcher text = Pattern.compile("character(?: varying)?\\((\\d+)\\)").matcher(typeName);
    return switch (typeName.toLowerCase(Locale.ROOT)) {
      case "tinyint" -> Byte.MAX_VALUE;
      case "smallint" -> Short.MAX_VALUE;
      case "integer" -> Integer.MAX_VALUE;
      default -> text.matches() ? Long.parseLong(text.group(1)) : 0;
    };
  }
}
