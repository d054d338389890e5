package dev.pannier.load.strategy;

import dev.pannier.config.TargetConfig;
import dev.pannier.warehouse.Sql;

/** Each strategy as a short list of set-based statements, which all warehouses share. */
public final class Strategies {
  private Strategies() {}

  public static void apply(StrategyContext context) {
    switch (context.plan().target().strategy()) {
      case APPEND -> append(context);
      case APPEND_NEW -> {
        context.keepOnly("min", "not _deleted");
        context.insertMissingKeys();
      }
      case UPSERT -> upsert(context);
      case MIRROR -> mirror(context);
      case REPLACE -> replace(context, "delete from");
      case TRUNCATE -> replace(context, "truncate table");
      case SNAPSHOT -> SnapshotStrategy.apply(context);
      case SCD2 -> Scd2Strategy.apply(context);
    }
  }

  private static void append(StrategyContext context) {
    TargetConfig config = context.plan().target().config();
    boolean showsWholeRecord =
        config.select().isEmpty()
            && config.exclude().isEmpty()
            && config.unnest() == null
            && !config.ignoresNewColumns();
    if (!context.onlyNewKeys()
        && showsWholeRecord
        && context.plan().route().hasKey()
        && context.plan().route().config().source().mayRespell()) {
      skipRespelled(context);
    }
    context.insert("true");
    if (context.plan().marksEmptiedArrays()) {
      EmptiedArrays.mark(context);
    }
  }

  /** A file saved another way has other text, and so other hashes, but no new version. */
  private static void skipRespelled(StrategyContext context) {

    context.run(
        "skip respelled versions",
        """
        delete from %1$s where _seq in (
          select v._seq from (
            select _seq, _change, lag(_seq) over w as previous, %3$s as same from (
              select _key, _seq, _change%4$s from %1$s s where not _deleted and _change <> 'older'
              union all
              select _key, _seq, 'loaded'%5$s from %2$s t where _change <> 'older' and _key in (select _key from %1$s where _change = 'changed')) u
            window w as (partition by _key order by _seq)) v
          join %6$s p on p._seq = v._seq join %6$s q on q._seq = v.previous
          where v.same and v._change = 'changed' and p._hash <> q._hash and p._cursor is not distinct from q._cursor)\
        """,
        context.changes(),
        context.table(),
        context.layout().sameAsPrevious(context.load().session()),
        context.layout().tracked(true),
        context.layout().tracked(false),
        Sql.quote(context.plan().route().psa()));
  }

  private static void upsert(StrategyContext context) {
    context.keepOnly("max", "not _deleted");
    if (context.updatesInPlace()) {
      update(context, "_deleted_at = null, ");
      context.insertMissingKeys();
    } else {
      delete(context, "not _deleted");
      context.insert("true");
    }
    context.runUnlessAllNew(
        "mark deleted",
        """
        update %1$s as t set _deleted_at = d.deleted_at, %2$s
        from (select _key, min(_version_at) as deleted_at from %3$s s
          where _deleted and not exists (select 1 from %3$s live where live._key = s._key and live._seq > s._seq and not live._deleted)
          group by _key) d
        where t._key = d._key and t._deleted_at is null\
        """,
        context.table(),
        context.restamp(),
        context.changes());
  }

  private static void mirror(StrategyContext context) {
    context.keepOnly("max", "true");
    if (context.updatesInPlace()) {
      delete(context, "_deleted");
      update(context, "");
      context.insertMissingKeys();
    } else {
      delete(context, "true");
      context.insert("true");
    }
  }

  private static void delete(StrategyContext context, String condition) {
    context.runUnlessAllNew(
        "delete",
        "delete from %s where _key in (select _key from %s where %s)",
        context.table(),
        context.changes(),
        condition);
  }

  private static void update(StrategyContext context, String more) {
    context.runUnlessAllNew(
        "update",
        "update %s as t set %s%s%s\nfrom %s s where t._key = s._key and not s._deleted",
        context.table(),
        context.layout().assignments(),
        more,
        context.restamp(),
        context.changes());
  }

  private static void replace(StrategyContext context, String emptying) {
    context.keepOnly("max", "true");
    String names = context.layout().names();
    context
        .load()
        .create(
            "keep unchanged rows",
            "pannier_kept",
            "select %s from %s t where _key is not null and not exists (select 1 from %s s where s._key = t._key)"
                .formatted(names, context.table(), context.changes()));
    context.run("empty", "%s %s", emptying, context.table());
    context.run(
        "insert unchanged rows",
        "insert into %s (%s, _loaded_at, _run_id) select *, %s from pannier_kept",
        context.table(),
        names,
        context.stamp());
    context.insert("true");
  }
}
