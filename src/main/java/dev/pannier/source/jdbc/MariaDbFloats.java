package dev.pannier.source.jdbc;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * MariaDB and MySQL print a FLOAT with six digits, so each is selected once more, as a double. The
 * driver's binary protocol has the digits, but misreads years and the fractions of times.
 */
final class MariaDbFloats {
  private static final Pattern ORDER = Pattern.compile("(?i)\\border\\s+by\\b");
  private static final Pattern LAST_CLAUSE =
      Pattern.compile("(?i)\\b(limit|fetch|for\\s+update|share)\\b");

  private MariaDbFloats() {}

  static List<Integer> positionsIn(List<SourceColumn> columns) {
    return IntStream.range(0, columns.size())
        .filter(position -> columns.get(position).kind() == SourceColumn.Kind.ROUNDED_FLOAT)
        .boxed()
        .toList();
  }

  /** The statement with its columns, followed by the exact value of each FLOAT among them. */
  static BoundSql withExactValues(BoundSql sql, List<SourceColumn> columns, SourceConnection source)
      throws SQLException {
    // A subquery's columns must have distinct names. Only MySQL 8 and later can rename them.
    boolean renamed =
        columns.stream()
                .map(column -> column.label().toLowerCase(Locale.ROOT))
                .filter(label -> label.matches("(?U).{0,63}\\S"))
                .distinct()
                .count()
            < columns.size();
    List<String> names = new ArrayList<>();
    List<String> selected = new ArrayList<>();
    for (SourceColumn column : columns) {
      String label = source.quote(column.label());
      String name = renamed ? "c" + names.size() : label;
      names.add(name);
      selected.add(name + " as " + label);
    }
    for (int position : positionsIn(columns)) {
      selected.add(names.get(position) + " + 0e0 as pannier_exact_" + position);
    }
    String select = "select " + String.join(", ", selected) + " from ";
    String inner =
        "(" + keepingOrder(new QueryText(sql.text()).prepared("?", source.vendor())) + ")";
    String text =
        renamed
            ? "with pannier_rows (%s) as %s %s".formatted(String.join(", ", names), inner, select)
            : select + inner + " ";
    return new BoundSql(text + "pannier_rows", sql.values());
  }

  /** MariaDB ignores the order of a subquery that has no limit. */
  private static String keepingOrder(String query) {
    boolean unlimited = ORDER.matcher(query).find() && !LAST_CLAUSE.matcher(query).find();
    return query + (unlimited ? "\nlimit " + Long.MAX_VALUE : "\n");
  }
}
