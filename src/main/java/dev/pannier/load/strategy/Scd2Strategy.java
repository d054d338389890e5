package dev.pannier.load.strategy;

import dev.pannier.load.table.TableLayout;

/**
 * The `scd2` strategy. Each key's current row and its staged versions are laid end to end and cut
 * into spans in which nothing tracked changes. A live span is a row of the table.
 */
record Scd2Strategy(StrategyContext context) {
  void apply() {
    TableLayout layout = context.layout();
    // A key's current row, or the end of its last, takes the place 0, before any staged version.
    context
        .load()
        .create(
            "find versions",
            "pannier_spans",
            """
            with pannier_events as (
              select _key, _seq, _deleted, _version_at, _cursor_at%4$s from %1$s s
              union all
              select _key, 0, false, _valid_from, null%5$s from %2$s t where _is_current and _key in (select _key from %1$s)
              union all
              select _key, 0, true, max(_valid_to), null%6$s from %2$s t where _key in (select _key from %1$s) group by _key having not bool_or(_is_current)),
            pannier_marked as (
              select _key, _seq, _deleted, _version_at, _cursor_at,
                case when lag(_deleted) over w is not distinct from _deleted and (_deleted or (%3$s)) then 0 else 1 end as opens
              from pannier_events window w as (partition by _key order by _seq)),
            pannier_runs as (
              select _key, _deleted, min(_seq) as first_seq, max(_seq) as last_seq,
                max(_version_at) filter (where opens = 1) as valid_from, max(_cursor_at) filter (where opens = 1) as cursor_at
              from (select *, sum(opens) over (partition by _key order by _seq) as span from pannier_marked) numbered
              group by _key, span, _deleted)
            select *, lead(valid_from) over w as valid_to,
              count(*) filter (where not _deleted and first_seq > 0) over w as later_versions
            from pannier_runs window w as (partition by _key order by first_seq)\
            """
                .formatted(
                    context.changes(),
                    context.table(),
                    layout.sameAsPrevious(context.load().session()),
                    layout.tracked(true),
                    layout.tracked(false),
                    layout.trackedAsNull()));
    if (!context.onlyNewKeys() && context.plan().route().cursorField() != null) {
      dateByCursors();
    }
    if (!context.onlyNewKeys()) {
      context.run(
          "update current rows",
          """
          update %s as t set %s%s
          from pannier_spans v join %s s on s._seq = v.last_seq where t._key = v._key and t._is_current and v.first_seq = 0\
          """,
          context.table(),
          layout.assignments(),
          context.restamp(),
          context.changes());
      context.run(
          "close versions",
          """
          update %s as t set _valid_to = v.valid_to, _is_current = false, %s
          from pannier_spans v where t._key = v._key and t._is_current and v.first_seq = 0 and v.valid_to is not null\
          """,
          context.table(),
          context.restamp());
    }
    context.run(
        "open versions",
        """
        insert into %1$s (%2$s, _valid_from, _valid_to, _is_current, _version, _loaded_at, _run_id)
        select %3$s, v.valid_from, v.valid_to, v.valid_to is null, coalesce(earlier.versions, 0) + v.later_versions, %4$s
        from pannier_spans v join %5$s s on s._seq = v.last_seq join %5$s opening on opening._seq = v.first_seq
        left join (select _key, max(_version) as versions from %1$s where _key in (select _key from %5$s) group by _key) earlier on earlier._key = v._key
        where not v._deleted and v.first_seq > 0\
        """,
        context.table(),
        layout.names(),
        layout.values(),
        context.stamp(),
        context.changes());
    if (context.plan().route().cursorField() != null) {
      endFutureVersions();
    }
  }

  /**
   * A version that is dated in the future ends before it begins when it is corrected. It was never
   * valid, and the one before it lasted until the correction.
   */
  private void endFutureVersions() {
    context.run(
        "end future versions",
        """
        update %s as t set _valid_from = least(t._valid_from, v.valid_to), _valid_to = v.valid_to, %s
        from pannier_spans v where v.valid_to < v.valid_from and t._key = v._key
          and not t._is_current and greatest(t._valid_from, t._valid_to) >= v.valid_from\
        """,
        context.table(),
        context.restamp());
  }

  /**
   * The PSA dates a version by its extract where its cursor is no later than the key's last change.
   * If that change opened no version here, the cursor counts after all, and then so may the next.
   * So a run of rising cursors counts from the first that is later than the span before it began.
   */
  private void dateByCursors() {
    // The deletion of a record that the table never had is no change of it.
    long dated =
        context.run(
            "date by cursor",
            """
            update pannier_spans as v set valid_from = cursor_at from (
              select _key, first_seq,
                max(first_seq) filter (where may_move and after_previous) over w >= max(first_seq) filter (where (may_move and rises) is not true) over w as moves
              from (
                select _key, first_seq, cursor_at > lag(valid_from) over w as after_previous, cursor_at > lag(cursor_at) over w as rises,
                  cursor_at < valid_from and not (lag(_deleted and first_seq > 0) over w and lag(first_seq, 2) over w is null) as may_move
                from pannier_spans window w as (partition by _key order by first_seq)) compared
              window w as (partition by _key order by first_seq)) n
            where n._key = v._key and n.first_seq = v.first_seq and n.moves\
            """);
    if (dated > 0) {
      context.run(
          "end by cursor",
          """
          update pannier_spans as v set valid_to = following
          from (select _key, first_seq, lead(valid_from) over (partition by _key order by first_seq) as following from pannier_spans) n
          where n._key = v._key and n.first_seq = v.first_seq and valid_to <> following\
          """);
    }
  }
}
