package dev.pannier.status;

import static java.util.Objects.requireNonNullElse;

import dev.pannier.alert.Condition;
import dev.pannier.alert.Finding;
import dev.pannier.config.Expect;
import dev.pannier.config.Route;
import dev.pannier.io.Times;
import dev.pannier.values.Durations;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * When a route last had news. An extract counts from the end of its run, however long that took.
 *
 * @param knownSince what stands in for an extract or a change that there never was
 * @param waitingSince when the record that has waited longest was first held
 */
public record Freshness(
    Instant knownSince,
    @Nullable Instant arrivedAt,
    @Nullable Instant changedAt,
    @Nullable Instant waitingSince) {
  private static final String LAST_EXTRACT =
      """
      (select case when e.run_id = %d then %s else greatest(e.started_at, r.finished_at) end
       from (select run_id, started_at from pannier.extracts where route = %s and %s order by extract_id desc limit 1) e
       left join pannier.runs r on r.route = %3$s and r.run_id = e.run_id)\
      """;

  /**
   * Reads a route's times.
   *
   * @param currentRun the run that is asking, whose extracts are of this moment, or 0
   * @param watchedSince since when the caller has known the route
   */
  public static Freshness read(
      Session session, String route, long currentRun, Instant watchedSince) {
    String name = Sql.literal(route);
    String now = Sql.literal(Times.now());
    return session
        .first(
            """
            select least(%s, (select started_at from pannier.runs where route = %s order by run_id limit 1)), %s, %s,
              (select min(held_at) from pannier.held where route = %2$s and state = 'waiting')\
            """
                .formatted(
                    Sql.literal(watchedSince),
                    name,
                    LAST_EXTRACT.formatted(currentRun, now, name, "kind <> 'keys'"),
                    LAST_EXTRACT.formatted(currentRun, now, name, "changed + deleted > 0")),
            row ->
                new Freshness(row.time(1), row.timeOrNull(2), row.timeOrNull(3), row.timeOrNull(4)))
        .orElseThrow();
  }

  /** How `arrives`, `fresh` and `waiting` stand at an instant. */
  public List<Finding> judge(Route route, Instant now) {
    Expect expect = route.config().expect();
    return Stream.of(
            judge(
                Condition.ARRIVES,
                expect.arrives(),
                arrivedAt,
                now,
                "no extract has arrived for %s",
                "Check the source."),
            judge(
                Condition.FRESH,
                expect.fresh(),
                changedAt,
                now,
                "no record has changed for %s",
                "Check the source."),
            judge(
                Condition.WAITING,
                expect.waiting(),
                requireNonNullElse(waitingSince, now),
                now,
                "a record has waited for %s",
                "pannier queue list " + route.name() + " says for what."))
        .flatMap(Optional::stream)
        .toList();
  }

  private Optional<Finding> judge(
      Condition condition,
      @Nullable Duration limit,
      @Nullable Instant last,
      Instant now,
      String fact,
      String advice) {
    Duration age = Duration.between(requireNonNullElse(last, knownSince), now);
    if (limit == null || age.compareTo(limit) <= 0) {
      // A restart begins the count anew, which is no recovery while there has never been any news.
      return limit != null && last == null
          ? Optional.empty()
          : Optional.of(Finding.of(condition, null, now));
    }
    String problem =
        "%s, and expect.%s is %s. %s"
            .formatted(
                fact.formatted(Durations.format(age)),
                condition.written(),
                Durations.format(limit),
                advice);
    return Optional.of(Finding.of(condition, problem, now));
  }
}
