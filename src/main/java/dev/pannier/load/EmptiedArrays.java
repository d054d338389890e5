package dev.pannier.load;

import dev.pannier.config.Strategy;
import dev.pannier.state.HeldVersions;
import dev.pannier.values.ColumnType;
import dev.pannier.warehouse.Column;
import dev.pannier.warehouse.Sql;
import java.util.stream.Stream;

/**
 * Under `unnest` into `append`, a version without elements adds no row to take the place of the
 * earlier ones in `_latest`. So it marks them.
 */
final class EmptiedArrays {
  private static final Column MARK = new Column("_emptied_at", ColumnType.TIMESTAMP);

  private EmptiedArrays() {}

  static boolean matter(LoadPlan plan) {
    return plan.target().strategy() == Strategy.APPEND
        && plan.target().config().unnest() != null
        && plan.route().hasKey();
  }

  /** Whether the table was loaded without the mark. */
  static boolean areUnmarked(LoadPlan plan) {
    return matter(plan) && TableLayout.find(plan.existing(), MARK.name()).isEmpty();
  }

  static TableLayout withMark(LoadPlan plan, TableLayout layout) {
    return matter(plan)
        ? new TableLayout(
            layout.data(), Stream.concat(Stream.of(MARK), layout.system().stream()).toList())
        : layout;
  }

  static void mark(StrategyContext apply) {
    LoadPlan plan = apply.plan();
    String versions = "select _key, _seq, _version_at, _change from ";
    if (areUnmarked(plan) && plan.afterSeq() > 0) {
      mark(
          apply,
          versions
              + "%s p where _seq <= %d and not exists (select 1 from %s t where t._seq = p._seq) and not exists (select 1 from %s h where h.seq = p._seq)"
                  .formatted(
                      Sql.quote(plan.route().psa()),
                      plan.afterSeq(),
                      plan.table(),
                      new HeldVersions(apply.statements().session(), plan.target().name()).all()));
    }
    if (!apply.onlyNewKeys()) {
      mark(apply, versions + apply.changes() + " group by 1, 2, 3, 4 having bool_and(_deleted)");
    }
  }

  /** A deleted record stays in `append`, and so do its elements. */
  private static void mark(StrategyContext apply, String emptyVersions) {
    apply
        .statements()
        .run(
            "mark emptied arrays",
            """
            update %1$s as t set _emptied_at = e.emptied_at
            from (select r._key, r._seq, min(v._version_at) as emptied_at
              from (%2$s) v join %1$s r on r._key = v._key and r._seq < v._seq
              where v._change not in ('older', 'deleted') and r._emptied_at is null group by 1, 2) e
            where t._key = e._key and t._seq = e._seq\
            """,
            apply.table(),
            emptyVersions);
  }
}
