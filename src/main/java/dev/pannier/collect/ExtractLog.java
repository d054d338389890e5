package dev.pannier.collect;

import dev.pannier.config.Route;
import dev.pannier.config.TargetConfig;
import dev.pannier.record.RunReport;
import dev.pannier.warehouse.Session;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** A route's rows in `pannier.extracts`. */
record ExtractLog(Session session, Route route) {
  /** Each commit removes the empty poll before it, so only the last few rows need a look. */
  private static final int LOOKED_AT = 20;

  void add(
      long extractId,
      long lastSeq,
      ExtractSummary extract,
      Extract.Outcome outcome,
      long largestRecord,
      RunReport report) {
    ExtractPlan plan = extract.plan();
    String kind = plan.kind().name().toLowerCase(Locale.ROOT);
    if (plan.kind() != ExtractPlan.Kind.FILE) {
      removeEmptyPolls(extractId, kind, extract.datedAt(), report.startedAt());
    }
    session.execute(
        "insert into pannier.extracts values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        route.name(),
        extractId,
        report.runId(),
        report.startedAt(),
        kind,
        plan.name(),
        extract.startedAt(),
        extract.datedAt(),
        lastSeq,
        extract.received(),
        outcome.changed(),
        outcome.deleted(),
        extract.spelling().toJson(),
        largestRecord,
        extract.whole());
  }

  /**
   * An extract that stored nothing matters only as the last of its snapshot period, so one a day
   * stays, or more if a target's periods are shorter. So does one that is a target's checkpoint.
   */
  private void removeEmptyPolls(
      long extractId, String kind, Instant datedAt, Instant runStartedAt) {
    List<TargetConfig.Period> periods =
        route.targets().stream()
            .flatMap(target -> Stream.ofNullable(target.config().period()))
            .toList();
    Instant periodStart =
        datedAt
            .atZone(route.zone())
            .truncatedTo(
                periods.contains(TargetConfig.Period.HOUR) ? ChronoUnit.HOURS : ChronoUnit.DAYS)
            .toInstant();
    session.execute(
        """
        delete from pannier.extracts where route = ? and extract_id > ? and kind = ? and changed + deleted = 0
          and dated_at between ? and ? and run_started_at >= ?
          and extract_id not in (select coalesce(last_extract, 0) from pannier.targets where route = ?)\
        """,
        route.name(),
        Math.max(1, extractId - LOOKED_AT),
        kind,
        periodStart,
        datedAt,
        periods.contains(TargetConfig.Period.RUN) ? runStartedAt : Instant.EPOCH,
        route.name());
  }

  /** The bytes of the largest record that the route has stored. */
  long largestRecord() {
    return session.number(
        "select max(largest_record) from pannier.extracts where route = ?", route.name());
  }
}
