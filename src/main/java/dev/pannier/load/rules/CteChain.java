package dev.pannier.load.rules;

import static java.util.stream.Collectors.joining;

import dev.pannier.warehouse.Sql;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * A chain of queries over rows called `s`, each adding or replacing one column of the one before.
 */
final class CteChain {
  private final Set<String> columns;
  private final List<String> queries = new ArrayList<>();

  CteChain(String firstQuery, Collection<String> firstColumns) {
    columns = new LinkedHashSet<>(firstColumns);
    queries.add(firstQuery);
  }

  boolean has(String column) {
    return columns.contains(column);
  }

  void set(String column, String value) {
    String kept = columns.remove(column) ? Sql.quoteAll(columns) : "s.*";
    columns.add(column);
    queries.add(
        "select %s, %s as %s from layer_%d s"
            .formatted(kept, value, Sql.quote(column), queries.size() - 1));
  }

  /** Goes on from a table that holds the result so far. */
  void restartFrom(String table) {
    queries.clear();
    queries.add("select * from " + table);
  }

  String sql() {
    return IntStream.range(0, queries.size())
        .mapToObj(index -> "layer_" + index + " as (" + queries.get(index) + ")")
        .collect(joining(",\n", "with ", "\nselect * from layer_" + (queries.size() - 1)));
  }
}
