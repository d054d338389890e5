package dev.pannier.load;

/**
 * The `scd2` strategy. Each key's current row and its staged versions are laid end to end and cut
 * into spans in which nothing tracked changes. A live span is a row of the table.
 */
final class History {
  private History() {}

  static void apply(Apply apply) {
    TableLayout layout = apply.layout();
    Statements statements = apply.statements();
    // The current row takes the place 0, before any staged version.
    statements.create(
        "find versions",
        "pannier_spans",
        """
        with events as (
          select _key, _seq, _deleted, _version_at%4$s from %1$s s
          union all
          select _key, 0, false, _valid_from%5$s from %2$s t where _is_current and _key in (select _key from %1$s)),
        marked as (
          select _key, _seq, _deleted, _version_at,
            case when lag(_deleted) over w = _deleted and (_deleted or (%3$s)) then 0 else 1 end as opens
          from events window w as (partition by _key order by _seq)),
        spans as (
          select _key, _deleted, min(_seq) as first_seq, max(_seq) as last_seq, min(_version_at) as valid_from
          from (select *, sum(opens) over (partition by _key order by _seq) as span from marked) numbered
          group by _key, span, _deleted)
        select *, lead(valid_from) over w as valid_to, count(*) filter (where not _deleted and first_seq > 0) over w as later_versions
        from spans window w as (partition by _key order by first_seq)\
        """
            .formatted(
                apply.changes(),
                apply.table(),
                layout.sameAsPrevious(),
                layout.tracked(true),
                layout.tracked(false)));
    if (!apply.onlyNewKeys()) {
      statements.run(
          "update current rows",
          """
          update %s as t set %s%s
          from pannier_spans v join %s s on s._seq = v.last_seq where t._key = v._key and t._is_current and v.first_seq = 0\
          """,
          apply.table(),
          layout.assignments(),
          apply.restamp(),
          apply.changes());
      statements.run(
          "close versions",
          """
          update %s as t set _valid_to = v.valid_to, _is_current = false, %s
          from pannier_spans v where t._key = v._key and t._is_current and v.first_seq = 0 and v.valid_to is not null\
          """,
          apply.table(),
          apply.restamp());
    }
    statements.run(
        "open versions",
        """
        insert into %1$s (%2$s, _valid_from, _valid_to, _is_current, _version, _loaded_at, _run_id)
        select %3$s, v.valid_from, v.valid_to, v.valid_to is null, coalesce(earlier.versions, 0) + v.later_versions, %4$s
        from pannier_spans v join %5$s s on s._seq = v.last_seq join %5$s opening on opening._seq = v.first_seq
        left join (select _key, max(_version) as versions from %1$s where _key in (select _key from %5$s) group by _key) earlier on earlier._key = v._key
        where not v._deleted and v.first_seq > 0\
        """,
        apply.table(),
        layout.names(),
        layout.values(),
        apply.stamp(),
        apply.changes());
  }
}
