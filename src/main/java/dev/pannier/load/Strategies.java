package dev.pannier.load;

import dev.pannier.config.TargetConfig;
import dev.pannier.shape.NewColumns;
import dev.pannier.warehouse.Sql;

/** Each strategy as a short list of set-based statements, which all warehouses share. */
final class Strategies {
  private Strategies() {}

  static void apply(StrategyContext apply) {
    switch (apply.plan().target().strategy()) {
      case APPEND -> append(apply);
      case APPEND_NEW -> {
        apply.keepOnly("min", "not _deleted");
        apply.insertMissingKeys();
      }
      case UPSERT -> upsert(apply);
      case MIRROR -> mirror(apply);
      case REPLACE -> replace(apply, "delete from");
      case TRUNCATE -> replace(apply, "truncate table");
      case SNAPSHOT -> SnapshotStrategy.apply(apply);
      case SCD2 -> Scd2Strategy.apply(apply);
    }
  }

  private static void append(StrategyContext apply) {
    TargetConfig config = apply.plan().target().config();
    boolean showsWholeRecord =
        config.select().isEmpty()
            && config.exclude().isEmpty()
            && config.unnest() == null
            && config.newColumns() != NewColumns.IGNORE;
    if (!apply.onlyNewKeys()
        && showsWholeRecord
        && apply.plan().route().config().source().mayRespell()) {
      skipRespelled(apply);
    }
    apply.insert("true");
    if (EmptiedArrays.matter(apply.plan())) {
      EmptiedArrays.mark(apply);
    }
  }

  /** A file saved another way has other text, and so other hashes, but no new version. */
  private static void skipRespelled(StrategyContext apply) {
    if (!apply.plan().route().hasKey()) {
      return;
    }
    apply
        .statements()
        .run(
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
            apply.changes(),
            apply.table(),
            apply.layout().sameAsPrevious(apply.statements().session()),
            apply.layout().tracked(true),
            apply.layout().tracked(false),
            Sql.quote(apply.plan().route().psa()));
  }

  private static void upsert(StrategyContext apply) {
    apply.keepOnly("max", "not _deleted");
    if (apply.updatesInPlace()) {
      update(apply, "_deleted_at = null, ");
      apply.insertMissingKeys();
    } else {
      delete(apply, "not _deleted");
      apply.insert("true");
    }
    if (!apply.onlyNewKeys()) {
      apply
          .statements()
          .run(
              "mark deleted",
              """
              update %1$s as t set _deleted_at = d.deleted_at, %2$s
              from (select _key, min(_version_at) as deleted_at from %3$s s
                where _deleted and not exists (select 1 from %3$s live where live._key = s._key and live._seq > s._seq and not live._deleted)
                group by _key) d
              where t._key = d._key and t._deleted_at is null\
              """,
              apply.table(),
              apply.restamp(),
              apply.changes());
    }
  }

  private static void mirror(StrategyContext apply) {
    apply.keepOnly("max", "true");
    if (apply.updatesInPlace()) {
      delete(apply, "_deleted");
      update(apply, "");
      apply.insertMissingKeys();
    } else {
      delete(apply, "true");
      apply.insert("true");
    }
  }

  private static void delete(StrategyContext apply, String condition) {
    if (!apply.onlyNewKeys()) {
      apply
          .statements()
          .run(
              "delete",
              "delete from %s where _key in (select _key from %s where %s)",
              apply.table(),
              apply.changes(),
              condition);
    }
  }

  private static void update(StrategyContext apply, String more) {
    if (!apply.onlyNewKeys()) {
      apply
          .statements()
          .run(
              "update",
              "update %s as t set %s%s%s\nfrom %s s where t._key = s._key and not s._deleted",
              apply.table(),
              apply.layout().assignments(),
              more,
              apply.restamp(),
              apply.changes());
    }
  }

  private static void replace(StrategyContext apply, String emptying) {
    apply.keepOnly("max", "true");
    String names = apply.layout().names();
    apply
        .statements()
        .create(
            "keep unchanged rows",
            "pannier_kept",
            "select %s from %s t where _key is not null and not exists (select 1 from %s s where s._key = t._key)"
                .formatted(names, apply.table(), apply.changes()));
    apply.statements().run("empty", "%s %s", emptying, apply.table());
    apply
        .statements()
        .run(
            "insert unchanged rows",
            "insert into %s (%s, _loaded_at, _run_id) select *, %s from pannier_kept",
            apply.table(),
            names,
            apply.stamp());
    apply.insert("true");
  }
}
