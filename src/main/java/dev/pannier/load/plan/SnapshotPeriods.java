package dev.pannier.load.plan;

import dev.pannier.config.Route;
import dev.pannier.config.Target;
import dev.pannier.state.ExtractStore;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Set;

/** The periods of a `snapshot` target, each known by its start. */
public record SnapshotPeriods(Session session, Route route, Target target) {

  public Instant of(ExtractStore.Dated extract) {
    ZoneId zone = route.zone();
    LocalDate day = LocalDate.ofInstant(extract.datedAt(), zone);
    return switch (target.period()) {
      case RUN -> extract.runStartedAt();
      case HOUR -> extract.datedAt().atZone(zone).truncatedTo(ChronoUnit.HOURS).toInstant();
      case DAY -> day.atStartOfDay(zone).toInstant();
      case MONTH -> day.withDayOfMonth(1).atStartOfDay(zone).toInstant();
      case YEAR -> day.withDayOfYear(1).atStartOfDay(zone).toInstant();
    };
  }

  /** Those that the table has rows for. */
  Set<Instant> loaded() {
    String query = "select distinct _snapshot_at from %s where _snapshot_at is not null";
    return Set.copyOf(session.list(query.formatted(Sql.quote(target.table())), row -> row.time(1)));
  }

  /** Whether the table has no row in the period of this extract. */
  public boolean endsEmpty(long lastExtract) {
    String query = "select 1 from " + Sql.quote(target.table()) + " where _snapshot_at = ";
    return new ExtractStore(session, route.name())
        .dated(lastExtract)
        .filter(extract -> session.number(query + Sql.literal(of(extract)) + " limit 1") == 0)
        .isPresent();
  }
}
