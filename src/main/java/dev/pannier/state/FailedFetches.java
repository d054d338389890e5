package dev.pannier.state;

import dev.pannier.io.Times;
import dev.pannier.record.RunReport;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;

/** The dead letters that stand for a route's IDs or parents whose fetch failed. */
public record FailedFetches(Session session, String route) {
  /** Begins such an entry's fingerprint; its scope follows. */
  private static final String PREFIX = "fetch:";

  /** Whether some of the selected dead letters can be tried again only by collecting. */
  public boolean anyIn(QueueStore.Selection selection) {
    return session.exists(
        "select 1 from %s and state = 'dead' and %s".formatted(entries(), selection.condition()));
  }

  /** A subquery of the `scope`, `record` and `attempts` of those that have not been dropped. */
  public String toRetry() {
    return "(select substr(fingerprint, %d) as scope, cast(record as text) as record, attempts from %s and state <> 'dropped')"
        .formatted(PREFIX.length() + 1, entries());
  }

  /** A left join that gives `q.attempts`: how often a scope has failed, even if it was dropped. */
  public String joinAttempts(String scope) {
    return "left join (select fingerprint, attempts from pannier.held where route = %s) q on q.fingerprint = '%s' || %s"
        .formatted(Sql.literal(route), PREFIX, scope);
  }

  /**
   * Releases what an extract has fetched, and holds what has failed. Returns how many are new.
   *
   * @param fetches a table of `scope`, `outcome`, `reason` and `record`; see {@link FetchOutcome}
   * @param coversAll whether a scope that is not in that table is gone from the source
   */
  public long update(String fetches, boolean coversAll, boolean anyFailed, RunReport report) {
    String failures =
        "(select '%s' || scope as fingerprint, min(reason) as reason, min(cast(record as text)) as record from %s where outcome = 'failed' group by scope)"
            .formatted(PREFIX, fetches);
    session.execute(
        """
        delete from %s and not exists (select 1 from %s f where f.fingerprint = h.fingerprint)
          and (%s or fingerprint in (select '%s' || scope from %s))\
        """
            .formatted(entries(), failures, coversAll, PREFIX, fetches));
    if (!anyFailed) {
      return 0;
    }
    String same = "h.route = " + Sql.literal(route) + " and h.fingerprint = f.fingerprint";
    session.execute(
        "update pannier.held h set attempts = attempts + 1, reason = f.reason from %s f where %s"
            .formatted(failures, same));
    String fresh =
        "select * from %s f where not exists (select 1 from pannier.held h where %s)"
            .formatted(failures, same);
    return new QueueStore(session)
        .addDeadLetters("queue failed fetches", route, fresh, report.runId(), Times.now(), report);
  }

  private String entries() {
    return "pannier.held h where route = %s and fingerprint like '%s%%'"
        .formatted(Sql.literal(route), PREFIX);
  }

  /** Forgets those of a subquery of `scope`. */
  public void forget(String scopes) {
    session.execute(
        "delete from %s and fingerprint in (select '%s' || scope from %s s)"
            .formatted(entries(), PREFIX, scopes));
  }
}
