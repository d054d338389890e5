package dev.pannier.load.rules;

import dev.pannier.values.ColumnType;
import dev.pannier.warehouse.Column;
import dev.pannier.warehouse.Dialect;
import dev.pannier.warehouse.Sql;

/**
 * Compares a column of our rows, called `s`, with one of another target's, called `d`, whatever
 * their types.
 */
final class ColumnEquality {
  private ColumnEquality() {}

  /** No value makes this fail. */
  static String of(Dialect dialect, Column our, Column their) {
    String exact = equal(our, their);
    return dialect
        .indexCondition(
            "d." + Sql.quote(their.name()), their.type(), "s." + Sql.quote(our.name()), our.type())
        .map(near -> near + " and " + exact)
        .orElse(exact);
  }

  private static String equal(Column our, Column their) {
    String left = "d." + Sql.quote(their.name());
    String right = "s." + Sql.quote(our.name());
    boolean numbers = our.type().isNumber() && their.type().isNumber();
    if (numbers && !shareAType(our.type(), their.type())) {
      return digits(left) + " = " + digits(right);
    }
    return comparesTexts(our.type(), their.type())
        ? "cast(" + left + " as text) = cast(" + right + " as text)"
        : left + " = " + right;
  }

  /** Whether the types are so unlike that only their values' texts can be equal. */
  static boolean comparesTexts(ColumnType one, ColumnType other) {
    return !one.equals(other)
        && !(one.isNumber() && other.isNumber())
        && !(one.isTime() && other.isTime());
  }

  /** DuckDB compares two numbers as one decimal type, and fails on a value that overflows it. */
  private static boolean shareAType(ColumnType one, ColumnType other) {
    return one.equals(ColumnType.DOUBLE)
        || other.equals(ColumnType.DOUBLE)
        || Math.max(wholeDigits(one), wholeDigits(other)) + Math.max(one.scale(), other.scale())
            <= ColumnType.MAX_PRECISION;
  }

  private static int wholeDigits(ColumnType number) {
    return number.equals(ColumnType.BIGINT)
        ? ColumnType.LONG_DIGITS + 1
        : number.precision() - number.scale();
  }

  /** A number as text, without the zeros that end its fraction. */
  private static String digits(String number) {
    return "regexp_replace(cast(%s as text), '([.][0-9]*[1-9])0+$|[.]0+$', '\\1')"
        .formatted(number);
  }
}
