package dev.pannier.state;

import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** `pannier.runs`: the run log, with a row for each run of a route. */
public record RunStore(Session session) {
  private static final String INTERRUPT =
      "update pannier.runs set status = 'interrupted' where status = 'running' and ";

  /** Enters a run, and returns its ID. The caller holds the route's lock. */
  public long begin(String route, Instant startedAt) {
    // With the lock in hand, any run of this route that still looks alive was killed.
    session.execute(INTERRUPT + "route = ?", route);
    long id = session.number("select nextval('pannier.run_ids')");
    session.execute(
        """
        insert into pannier.runs (run_id, route, status, started_at, received, changed, deleted, loaded)
        values (?, ?, 'running', ?, 0, 0, 0, 0)\
        """,
        id,
        route,
        startedAt);
    return id;
  }

  /** Stores how a run stands. Whether a half failed stays null unless the run has finished it. */
  public void update(LoggedRun run, Set<Half> finished) {
    Function<Half, String> failed =
        half -> finished.contains(half) ? "" + run.failed(half) : "null";
    session.execute(
        """
        update pannier.runs set status = ?, finished_at = ?, received = ?, changed = ?, deleted = ?, loaded = ?,
          error = ?, collect_failed = %s, load_failed = %s where run_id = ?\
        """
            .formatted(failed.apply(Half.COLLECT), failed.apply(Half.LOAD)),
        run.status().written(),
        run.finishedAt(),
        run.received(),
        run.changed(),
        run.deleted(),
        run.loaded(),
        run.error(),
        run.id());
  }

  public void interrupt(long id) {
    session.execute(INTERRUPT + "run_id = ?", id);
  }

  /** A route's latest runs, the newest first. */
  public List<LoggedRun> latest(String route, int limit) {
    return read("route = ?", route, limit);
  }

  public Optional<LoggedRun> withId(long id) {
    return read("run_id = ?", id, 1).stream().findFirst();
  }

  /** The last finished run in which a half had a part. */
  public Optional<LoggedRun> lastWith(String route, Half half) {
    return read("route = ? and " + half.written() + "_failed is not null", route, 1).stream()
        .findFirst();
  }

  private List<LoggedRun> read(String condition, Object parameter, int limit) {
    return session.list(
        """
        select run_id, route, status, started_at, finished_at, received, changed, deleted, loaded, error,
          collect_failed, load_failed from pannier.runs where %s order by run_id desc limit %d\
        """
            .formatted(condition, limit),
        row ->
            new LoggedRun(
                row.number(1),
                row.text(2),
                RunStatus.valueOf(row.text(3).toUpperCase(Locale.ROOT)),
                row.time(4),
                row.timeOrNull(5),
                row.number(6),
                row.number(7),
                row.number(8),
                row.number(9),
                row.textOrNull(10),
                Stream.of(Half.values())
                    .filter(half -> row.flag(half == Half.COLLECT ? 11 : 12))
                    .collect(Collectors.toUnmodifiableSet())),
        parameter);
  }

  public boolean hasEndedBefore(Instant time) {
    return session.number("select count(*) " + endedBefore(time)) > 0;
  }

  /** Deletes the runs that ended before a time, with their steps, and returns how many. */
  public long deleteEndedBefore(Instant time) {
    AtomicLong deleted = new AtomicLong();
    session.transaction(
        () -> {
          new StepStore(session).deleteOf("select run_id " + endedBefore(time));
          deleted.set(session.execute("delete " + endedBefore(time)));
        });
    return deleted.get();
  }

  private static String endedBefore(Instant time) {
    return "from pannier.runs where status <> 'running' and coalesce(finished_at, started_at) < "
        + Sql.literal(time);
  }
}
