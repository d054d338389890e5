package dev.pannier.state;

import static java.util.Objects.requireNonNullElse;

import dev.pannier.record.RunReport;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A row of `pannier.runs`.
 *
 * @param collectFailed whether that half failed, as `loadFailed` says of the other
 */
public record LoggedRun(
    long id,
    String route,
    String status,
    Instant startedAt,
    @Nullable Instant finishedAt,
    long received,
    long changed,
    long deleted,
    long loaded,
    @Nullable String error,
    boolean collectFailed,
    boolean loadFailed) {

  /** A route's latest runs, the newest first. */
  public static List<LoggedRun> latest(Session session, String route, int limit) {
    return read(session, "route = " + Sql.literal(route), limit);
  }

  public static Optional<LoggedRun> withId(Session session, long id) {
    return read(session, "run_id = " + id, 1).stream().findFirst();
  }

  /** The last finished run in which a half, `collect` or `load`, had a part. */
  public static Optional<LoggedRun> lastTo(Session session, String route, String half) {
    return read(
            session, "route = " + Sql.literal(route) + " and " + half + "_failed is not null", 1)
        .stream()
        .findFirst();
  }

  private static List<LoggedRun> read(Session session, String condition, int limit) {
    return session.list(
        "select run_id, route, status, started_at, finished_at, received, changed, deleted, loaded,"
            + " error, collect_failed, load_failed from pannier.runs where "
            + condition
            + " order by run_id desc limit "
            + limit,
        row ->
            new LoggedRun(
                row.number(1),
                row.text(2),
                row.text(3),
                row.time(4),
                row.timeOrNull(5),
                row.number(6),
                row.number(7),
                row.number(8),
                row.number(9),
                row.textOrNull(10),
                row.flag(11),
                row.flag(12)));
  }

  public List<RunReport.Step> steps(Session session, int limit) {
    return session.list(
        "select step, target, affected, millis, statement from pannier.steps where run_id = "
            + id
            + " order by position limit "
            + limit,
        row ->
            new RunReport.Step(
                row.text(1), row.textOrNull(2), row.number(3), row.number(4), row.textOrNull(5)));
  }

  /** Zero for a run that did not finish. */
  public Duration took() {
    return Duration.between(startedAt, requireNonNullElse(finishedAt, startedAt));
  }
}
