package dev.pannier.load;

import static java.util.Objects.requireNonNullElse;

import dev.pannier.config.Route;
import dev.pannier.config.Target;
import dev.pannier.config.TargetConfig;
import dev.pannier.record.TableName;
import dev.pannier.state.ExtractStore;
import dev.pannier.state.RouteStore;
import dev.pannier.values.ColumnType;
import dev.pannier.warehouse.BulkWriter;
import dev.pannier.warehouse.Column;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The `snapshot` strategy. A period holds what was live after its last extract: it starts as a copy
 * of the period loaded before it, and the staged versions are then laid over it.
 */
final class SnapshotStrategy {
  private SnapshotStrategy() {}

  /** The periods that the table has rows for. */
  static Set<Instant> periodsIn(Session session, Target target) {
    return Set.copyOf(
        session.list(
            "select distinct _snapshot_at from %s where _snapshot_at is not null"
                .formatted(Sql.quote(target.table())),
            row -> row.time(1)));
  }

  /** Whether the table has no row in the period of this extract. */
  static boolean endsEmpty(Session session, Route route, Target target, long lastExtract) {
    return new ExtractStore(session, route.name())
        .dated(lastExtract)
        .map(extract -> period(route, target, extract))
        .filter(
            period ->
                session.number(
                        "select 1 from %s where _snapshot_at = %s limit 1"
                            .formatted(Sql.quote(target.table()), Sql.literal(period)))
                    == 0)
        .isPresent();
  }

  static void apply(StrategyContext apply) {
    LoggedStatements statements = apply.statements();
    Instant base = stagePeriods(apply);
    String names = apply.layout().names();
    String fresh =
        "select period from pannier_periods where last_extract > " + apply.plan().afterExtract();
    if (base != null) {
      String others = fresh + " and period <> " + Sql.literal(base);
      statements.run(
          "clear periods", "delete from %s where _snapshot_at in (%s)", apply.table(), others);
      statements.run(
          "carry rows forward",
          "insert into %1$s (%2$s, _snapshot_at, _loaded_at, _run_id)\n"
              + "select t.*, p.period, %3$s from (select %2$s from %1$s where _snapshot_at = %4$s)"
              + " t, (%5$s) p",
          apply.table(),
          names,
          apply.stamp(),
          Sql.literal(base),
          others);
      statements.run(
          "delete",
          """
          delete from %s t using (select _key, min(_seq) as first_seq from %s group by _key) s, pannier_periods p
          where t._key = s._key and t._snapshot_at = p.period and p.last_seq >= s.first_seq\
          """,
          apply.table(),
          apply.changes());
    }
    statements.run(
        "insert",
        """
        insert into %1$s (%2$s, _snapshot_at, _loaded_at, _run_id)
        select %3$s, p.period, %4$s from %5$s s
        join (select _seq, lead(_seq) over (partition by _key order by _seq) as next_seq from (select distinct _key, _seq from %5$s) versions) v on v._seq = s._seq
        join pannier_periods p on p.last_seq >= v._seq and p.last_seq < coalesce(v.next_seq, %6$d)
        where not s._deleted\
        """,
        apply.table(),
        names,
        apply.layout().values(),
        apply.stamp(),
        apply.changes(),
        Long.MAX_VALUE);
  }

  /**
   * Lists the periods that this load can touch: those of new extracts, and any since the extract of
   * a record that has waited. Returns the period of the last extract loaded before.
   */
  private static @Nullable Instant stagePeriods(StrategyContext apply) {
    Session session = apply.statements().session();
    LoadPlan plan = apply.plan();
    long firstSeq =
        session.number(
            "select coalesce(min(_seq), " + Long.MAX_VALUE + ") from " + apply.changes());
    Map<Instant, RouteStore.Position> periods = new HashMap<>();
    AtomicReference<@Nullable Instant> base = new AtomicReference<>();
    new ExtractStore(session, plan.route().name())
        .eachFrom(
            plan.afterExtract(),
            firstSeq,
            plan.upTo().lastExtract(),
            extract -> {
              Instant period = period(plan.route(), plan.target(), extract);
              periods.put(period, extract.end());
              if (extract.end().lastExtract() == plan.afterExtract()) {
                base.set(period);
              }
            });
    Set<Instant> kept = plan.keptPeriods();
    if (kept != null) {
      periods
          .entrySet()
          .removeIf(
              period ->
                  period.getValue().lastExtract() < plan.before().lastExtract()
                      && !kept.contains(period.getKey()));
    }
    TableName table =
        session.createTemporary(
            "pannier_periods",
            List.of(
                new Column("period", ColumnType.TIMESTAMP),
                new Column("last_seq", ColumnType.BIGINT),
                new Column("last_extract", ColumnType.BIGINT)));
    try (BulkWriter writer = session.bulk(table)) {
      periods.forEach((period, end) -> writer.row(period, end.lastSeq(), end.lastExtract()));
      writer.finish();
    }
    session.analyze(table);
    return base.get();
  }

  static TargetConfig.Period periodOf(Target target) {
    return requireNonNullElse(target.config().period(), TargetConfig.Period.DAY);
  }

  private static Instant period(Route route, Target target, ExtractStore.Dated extract) {
    ZoneId zone = route.zone();
    LocalDate day = LocalDate.ofInstant(extract.datedAt(), zone);
    return switch (periodOf(target)) {
      case RUN -> extract.runStartedAt();
      case HOUR -> extract.datedAt().atZone(zone).truncatedTo(ChronoUnit.HOURS).toInstant();
      case DAY -> day.atStartOfDay(zone).toInstant();
      case MONTH -> day.withDayOfMonth(1).atStartOfDay(zone).toInstant();
      case YEAR -> day.withDayOfYear(1).atStartOfDay(zone).toInstant();
    };
  }
}
