package dev.pannier.warehouse;

import dev.pannier.values.ColumnType;
import dev.pannier.values.Precision;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A column of a table.
 *
 * @param bound the longest text or largest whole number that it takes, or 0 for any of its type
 * @param required whether it refuses null
 * @param precision null unless it would round a value that its type lets through
 */
public record Column(
    String name, ColumnType type, long bound, boolean required, @Nullable Precision precision) {
  private static final Pattern LENGTH =
      Pattern.compile("(?:character|bit)(?: varying)?\\((\\d+)\\)");
  private static final Pattern DECIMALS =
      Pattern.compile("(?:(?:time|interval)[a-z ]*\\(|(?:numeric|decimal)\\(\\d+,)(-?\\d+)\\).*");

  public Column(String name, ColumnType type) {
    this(name, type, 0, false, null);
  }

  /** A column with the limits that the warehouse's name for its type implies. */
  public static Column of(String name, ColumnType type, String typeName, boolean required) {
    String lower = typeName.toLowerCase(Locale.ROOT);
    boolean exact = type.equals(ColumnType.BIGINT) || type.kind() == ColumnType.Kind.DECIMAL;
    return new Column(name, type, boundOf(lower), required, exact ? null : precisionOf(lower));
  }

  private static long boundOf(String typeName) {
    Matcher text = LENGTH.matcher(typeName);
    return switch (typeName) {
      case "tinyint" -> Byte.MAX_VALUE;
      case "smallint" -> Short.MAX_VALUE;
      case "integer" -> Integer.MAX_VALUE;
      case "\"char\"" -> 1;
      case "name" -> 63;
      default -> text.matches() ? Long.parseLong(text.group(1)) : 0;
    };
  }

  private static @Nullable Precision precisionOf(String typeName) {
    String element = typeName.replaceFirst("(\\[\\d*])+$", "");
    Matcher decimals = DECIMALS.matcher(element);
    if (decimals.matches()) {
      int digits = Integer.parseInt(decimals.group(1));
      // Every time is cut to microseconds, in any table.
      return digits == 6 && element.startsWith("time") ? null : new Precision.Decimals(digits);
    }
    return switch (element) {
      case "real", "float" -> Precision.Floating.SINGLE;
      case "double", "double precision" -> Precision.Floating.DOUBLE;
      case "timestamp_ms" -> new Precision.Decimals(3);
      case "money" -> new Precision.Decimals(2);
      default ->
          element.matches("timestamp_s|bignum|u?(tinyint|smallint|integer|bigint|hugeint)")
              ? new Precision.Decimals(0)
              : null;
    };
  }
}
