package dev.pannier.load.table;

import static java.util.stream.Collectors.joining;

import dev.pannier.config.Strategy;
import dev.pannier.error.Failure;
import dev.pannier.load.plan.Columns;
import dev.pannier.load.plan.LoadContext;
import dev.pannier.load.plan.LoadPlan;
import dev.pannier.state.RouteTables;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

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
    if (plan.target().strategy() == Strategy.SCD2 && hasCarriedOnVersions(plan, session)) {
      throw new Failure(
          "its rows must be loaded again, after a change to its history or to drop or mask, and that would lose versions that the table had before Pannier. Save those, and run pannier rebuild %s to replace all of its rows from the PSA."
              .formatted(plan.target().name()));
    }
    for (String column : plan.foreignColumns().keySet()) {
      if (Columns.find(layout.columns(), column).isEmpty()
          && session.exists(
              "select 1 from %s where _run_id is not null and %s is not null"
                  .formatted(plan.table(), Sql.quote(column)))) {
        throw new Failure(
            "its rows must be loaded again, after a change to its history or to drop or mask, and that would lose their values in your own column %s. Save those, and run pannier rebuild %s to replace all of its rows from the PSA."
                .formatted(column, plan.target().name()));
      }
    }
  }

  /**
   * Whether Pannier has closed or updated a version that began before any in the PSA. A row whose
   * key the PSA has since changed is compared with all records.
   */
  private static boolean hasCarriedOnVersions(LoadPlan plan, Session session) {
    String versions =
        Stream.concat(
                Stream.of(plan.route().psa()),
                RouteTables.undone(session, plan.route().name()).stream())
            .map(table -> "select _key, _version_at, _cursor_at from " + Sql.quote(table))
            .collect(joining(" union all "));
    return session.exists(
        """
        select 1 from %1$s t
          left join (select _key, min(%3$s) as began from (%2$s) v group by _key) p on p._key = t._key
        where t._run_id is not null and (t._valid_from is null
          or t._valid_from < coalesce(p.began, (select min(%3$s) from (%2$s) v)))\
        """
            .formatted(plan.table(), versions, "least(_version_at, _cursor_at)"));
  }
}
