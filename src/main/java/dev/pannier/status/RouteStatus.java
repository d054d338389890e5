package dev.pannier.status;

import dev.pannier.warehouse.Session;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How a route stands.
 *
 * @param status of its last run; null before the first
 * @param pending the PSA rows that its targets have yet to take, added up
 */
public record RouteStatus(
    String route,
    @Nullable String status,
    @Nullable Instant lastRun,
    @Nullable String error,
    @Nullable String watermark,
    long pending,
    long waiting,
    long dead) {
  public static RouteStatus read(Session session, String route) {
    return session
        .first(
            """
            select r.status, r.started_at, r.error,
              (select value from pannier.marks m where m.route = given.route and name = 'watermark'),
              (select cast(sum(pending) as bigint) from pannier.load_status s where s.route = given.route),
              (select count(*) from pannier.held h where h.route = given.route and state = 'waiting'),
              (select count(*) from pannier.held h where h.route = given.route and state = 'dead')
            from (select cast(? as text) as route) given
            left join pannier.runs r on r.run_id = (select max(run_id) from pannier.runs l where l.route = given.route)\
            """,
            row ->
                new RouteStatus(
                    route,
                    row.textOrNull(1),
                    row.timeOrNull(2),
                    row.textOrNull(3),
                    row.textOrNull(4),
                    row.number(5),
                    row.number(6),
                    row.number(7)),
            route)
        .orElseThrow();
  }
}
