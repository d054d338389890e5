package dev.pannier.load.strategy;

import dev.pannier.load.plan.LoadPlan;
import dev.pannier.state.HeldVersions;
import dev.pannier.warehouse.Sql;

/**
 * Under `unnest` into `append`, a version without elements adds no row to take the place of the
 * earlier ones in `_latest`. So it marks them.
 */
record EmptiedArrays(StrategyContext context) {
  void mark() {
    LoadPlan plan = context.plan();
    String versions = "select _key, _seq, _version_at, _change from ";
    if (plan.lacksEmptiedMarks() && plan.afterSeq() > 0) {
      String held = new HeldVersions(context.load().session(), plan.target().name()).all();
      String rowless =
          "%s p where _seq <= %d and not exists (select 1 from %s t where t._seq = p._seq) and not exists (select 1 from %s h where h.seq = p._seq)"
              .formatted(Sql.quote(plan.route().psa()), plan.afterSeq(), plan.table(), held);
      mark(versions + rowless);
    }
    if (!context.onlyNewKeys()) {
      mark(versions + context.changes() + " group by 1, 2, 3, 4 having bool_and(_deleted)");
    }
  }

  /** A deleted record stays in `append`, and so do its elements. */
  private void mark(String emptyVersions) {
    context
        .change()
        .touch(
            "from %s where _emptied_at is null and _key in (select _key from (%s) v where _change not in ('older', 'deleted'))"
                .formatted(context.table(), emptyVersions));
    context.run(
        "mark emptied arrays",
        """
        with pannier_emptied as (select _key, _seq, _version_at from (%2$s) v where _change not in ('older', 'deleted'))
        update %1$s as t set _emptied_at = e.emptied_at
        from (select _key, _seq, has_rows, min(_version_at) over (partition by _key order by _seq desc, has_rows desc) as emptied_at
          from (select _key, _seq, false as has_rows, _version_at from pannier_emptied
            union all
            select distinct _key, _seq, true, cast(null as timestamptz) from %1$s where _emptied_at is null and _key in (select _key from pannier_emptied)) versions) e
        where e.has_rows and e.emptied_at is not null and t._key = e._key and t._seq = e._seq\
        """,
        context.table(),
        emptyVersions);
  }
}
