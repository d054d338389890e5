package dev.pannier.load.table;

import static java.util.stream.Collectors.joining;

import dev.pannier.config.Strategy;
import dev.pannier.error.Failure;
import dev.pannier.load.plan.Columns;
import dev.pannier.load.plan.LoadContext;
import dev.pannier.load.plan.LoadPlan;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** Carries on a table that was there before Pannier, with the rows that it came with. */
public final class TableAdoption {
  private static final Set<Strategy> UPDATING =
      EnumSet.of(Strategy.UPSERT, Strategy.MIRROR, Strategy.APPEND_NEW, Strategy.SCD2);

  private TableAdoption() {}

  public static void check(LoadPlan plan, Session session) {
    boolean first = plan.before().model() == null && !plan.refill() && plan.adopted();
    if (first
        && plan.target().config().surrogateKey() != null
        && session.number("select count(*) from " + plan.table()) > 0) {
      throw new Failure(
          "the table already has rows, whose keys would clash with those of surrogate_key. Load into another table, or run pannier rebuild %s to replace them."
              .formatted(plan.target().name()));
    }
  }

  /**
   * Finds such rows by their key's columns and gives them a `_key`. Returns whether there were any.
   */
  public static boolean matchRows(
      LoadContext load, String changes, TableLayout layout, List<String> keyColumns) {
    LoadPlan plan = load.plan();
    List<TableLayout.Filled> key =
        layout.data().stream()
            .filter(filled -> keyColumns.contains(filled.column().name()))
            .toList();
    if (!plan.adopted()
        || !UPDATING.contains(plan.target().strategy())
        || key.isEmpty()
        || key.size() < keyColumns.size()) {
      return false;
    }
    String equal =
        key.stream()
            .map(filled -> "t." + filled.name() + " = " + filled.value())
            .collect(joining(" and "));
    String match = "update %s as t set _key = s._key from %s s where t._key is null and %s";
    return load.run("match existing rows", match, plan.table(), changes, equal) > 0;
  }

  /** A refill that nobody asked for must not lose what only the table has. */
  public static void requireNoOwnValues(LoadPlan plan, Session session, TableLayout layout) {
    for (String column : plan.foreignColumns().keySet()) {
      if (Columns.find(layout.columns(), column).isEmpty()
          && session.exists(
              "select 1 from %s where _run_id is not null and %s is not null"
                  .formatted(plan.table(), Sql.quote(column)))) {
        throw new Failure(
            "its history has been mended, and loading its rows again would lose their values in your own column %s. Save those, and run pannier rebuild %s to replace all of its rows from the PSA."
                .formatted(column, plan.target().name()));
      }
    }
  }
}
