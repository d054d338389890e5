package dev.pannier.warehouse.postgres;

import dev.pannier.values.ColumnType;
import java.util.Optional;

/**
 * PostgreSQL runs a lookup's subquery for each row, and would scan the whole table each time if its
 * column had to be cast. These conditions cast the value instead, and compare a text as {@link
 * PostgresIndexes} has it.
 */
final class IndexConditions {
  private IndexConditions() {}

  static Optional<String> of(String column, ColumnType type, String value, ColumnType valueType) {
    String text = "cast(" + value + " as text)";
    if (type.equals(ColumnType.TEXT)) {
      return Optional.of(PostgresIndexes.prefix(column) + " = " + PostgresIndexes.prefix(text));
    }
    if (type.equals(valueType)) {
      return Optional.empty();
    }
    if (type.isTime() && !valueType.isTime()) {
      // Adding up takes any digits, where a cast would refuse a thirteenth month.
      String day =
          "case when %1$s ~ '^[0-9]{4}-[0-9]{2}-[0-9]{2}' then cast(date '2000-01-01' + make_interval(cast(substr(%1$s, 1, 4) as integer) - 2000, cast(substr(%1$s, 6, 2) as integer) - 1, 0, cast(substr(%1$s, 9, 2) as integer) - 1) as date) end"
              .formatted(text);
      return Optional.of("%1$s >= %2$s and %1$s < %2$s + 1".formatted(column, day));
    }
    if (type.equals(ColumnType.DOUBLE) && !valueType.isNumber()) {
      // In a user's own table the column may be a real, whose text is that of another double.
      return Optional.of(
          "%s in (%s, %s)"
              .formatted(
                  column,
                  floating(text, "double precision", Double.MIN_VALUE, Double.MAX_VALUE),
                  floating(text, "real", 1e-45, 3.4028235e38)));
    }
    if (!type.isNumber() || type.equals(ColumnType.DOUBLE)) {
      return Optional.empty();
    }
    if (valueType.equals(ColumnType.DOUBLE)) {
      return Optional.of(near(column, type, value));
    }
    String number =
        valueType.isNumber()
            ? value
            : "case when length(%1$s) < 512 and %1$s ~ '^-?[0-9]+([.][0-9]+)?$' then cast(%1$s as numeric) end"
                .formatted(text);
    return Optional.of(
        type.equals(ColumnType.BIGINT)
            ? "%s = case when %s between %d and %d then cast(%2$s as bigint) end"
                .formatted(column, number, Long.MIN_VALUE, Long.MAX_VALUE)
            : column + " = " + number);
  }

  /**
   * The number that is printed as this text, or null. A cast refuses one outside the type's range.
   */
  private static String floating(String text, String typeName, double least, double greatest) {
    return """
    cast(case when %1$s in ('0', '-0', 'NaN', 'Infinity', '-Infinity') then %1$s
      when %1$s ~ '^-?[0-9]{1,17}([.][0-9]{1,24})?(e[+-][0-9]{1,3})?$' then case when abs(cast(%1$s as numeric)) between %3$s and %4$s then %1$s end end as %2$s)\
    """
        .formatted(text, typeName, least, greatest);
  }

  /**
   * A number is compared with a double as a double, so all that round to its 15 digits may equal
   * it.
   */
  private static String near(String column, ColumnType type, String value) {
    String ends =
        "cast(%1$s as numeric) * (1 - 1e-14), cast(%1$s as numeric) * (1 + 1e-14)".formatted(value);
    String bound =
        type.equals(ColumnType.BIGINT)
            ? "cast(greatest(least(%%s, %d), %d) as bigint)"
                .formatted(Long.MAX_VALUE, Long.MIN_VALUE)
            : "%s";
    return "%s between %s and %s"
        .formatted(
            column,
            bound.formatted("least(" + ends + ")"),
            bound.formatted("greatest(" + ends + ")"));
  }
}
