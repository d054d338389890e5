package dev.pannier.source.fanout;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pannier.collect.Collector;
import dev.pannier.collect.Extract;
import dev.pannier.config.Route;
import dev.pannier.error.Failure;
import dev.pannier.io.Json;
import dev.pannier.io.JsonSpool;
import dev.pannier.io.Times;
import dev.pannier.record.RunReport;
import dev.pannier.values.ColumnType;
import dev.pannier.warehouse.BulkWriter;
import dev.pannier.warehouse.Column;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What became of each ID or parent of one extract. Failed fetches are held as dead letters, those
 * that found nothing are noted to be asked again, and `changed_field` values are kept, all in the
 * extract's transaction.
 */
final class FetchOutcomes implements AutoCloseable {
  /** Begins the fingerprint of a failed fetch in `pannier.held`; the scope follows. */
  private static final String PREFIX = "fetch:";

  /**
   * An API in trouble answers 404 too. So that answer is final only once it has come so many times
   * in extracts in which other fetches succeeded.
   */
  private static final int CONFIRMATIONS = 3;

  private static final List<Column> COLUMNS =
      List.of(
          new Column("scope", ColumnType.TEXT),
          new Column("outcome", ColumnType.TEXT),
          new Column("marker", ColumnType.TEXT),
          new Column("reason", ColumnType.TEXT),
          new Column("record", ColumnType.JSON));

  private final Collector collector;
  private final boolean coversAll;
  private final JsonSpool outcomes;
  private long succeeded;
  private long gone;
  private boolean anyAnswered;
  private long failed;
  private long newDeadLetters;
  private @Nullable String firstNewFailure;

  /** Where the extract covers all subjects, what is kept about any other is forgotten. */
  FetchOutcomes(Collector collector, boolean coversAll) {
    this.collector = collector;
    this.coversAll = coversAll;
    this.outcomes = new JsonSpool(collector.scratch());
  }

  /** SQL that joins a route's failed fetches, dropped ones too, to a scope as `q`. */
  static String joinHeld(Route route, String scope) {
    return "join pannier.held q on q.route = %s and q.fingerprint = '%s' || %s"
        .formatted(Sql.literal(route.name()), PREFIX, scope);
  }

  /** A subquery of the `scope`, `record` and `attempts` of each subject that a run asks again. */
  static String toAskAgain(Route route) {
    return """
    (select substr(fingerprint, %2$d) as scope, cast(record as text) as record, attempts from pannier.held
      where route = %1$s and state <> 'dropped' and fingerprint like '%3$s%%'
    union all select scope, record, 0 from pannier.not_found where route = %1$s)\
    """
        .formatted(Sql.literal(route.name()), PREFIX.length() + 1, PREFIX);
  }

  void unchanged(String scope) {
    if (coversAll) {
      add(scope, "unchanged", null, null, null);
    }
  }

  void deleted(String scope) {
    add(scope, "fetched", null, null, null);
  }

  /** What is listed but not found keeps no marker, since it may only be late. */
  void fetched(FetchKey subject, Extract.Evidence evidence) {
    succeeded++;
    anyAnswered |= evidence == Extract.Evidence.ANSWERED;
    if (evidence == Extract.Evidence.NOT_FOUND) {
      gone++;
      add(subject.scope(), "not found", null, null, subject.values().toString());
    } else {
      add(subject.scope(), "fetched", subject.marker(), null, null);
    }
  }

  void failed(FetchKey subject, String reason) {
    failed++;
    if (firstNewFailure == null && subject.failures() == 0) {
      firstNewFailure = reason;
    }
    ObjectNode shown = subject.gains().isEmpty() ? subject.values() : subject.gains();
    add(subject.scope(), "failed", null, reason, shown.toString());
  }

  private void add(
      String scope,
      String outcome,
      @Nullable String marker,
      @Nullable String reason,
      @Nullable String record) {
    outcomes.add(Json.array().add(scope).add(outcome).add(marker).add(reason).add(record));
  }

  /** Dead letters that only fail again say nothing new about the source. */
  void requireAnySuccess() {
    if (succeeded == 0 && firstNewFailure != null) {
      throw new Failure("every fetch failed (" + failed + "). " + firstNewFailure);
    }
  }

  void store(Session session) {
    try (BulkWriter writer = session.bulk(session.createTemporary("pannier_fetches", COLUMNS))) {
      for (JsonNode outcome : outcomes) {
        writer.row(outcome.valueStream().map(JsonNode::textValue).toArray());
      }
      writer.finish();
    }
    session.analyze(session.dialect().temporary("pannier_fetches"));
    String route = Sql.literal(collector.route().name());
    storeHeld(session, route);
    storeMarkers(session, route);
    storeNotFound(session, route);
  }

  private void storeNotFound(Session session, String route) {
    session.execute(
        "delete from pannier.not_found where route = %s and %s (select scope from pannier_fetches where outcome %s 'not found')"
            .formatted(route, coversAll ? "scope not in" : "scope in", coversAll ? "=" : "<>"));
    if (gone == 0) {
      return;
    }
    session.execute(
        """
        insert into pannier.not_found (route, scope, record, confirmations)
        select %1$s, scope, cast(record as text), 0 from pannier_fetches f where outcome = 'not found'
          and not exists (select 1 from pannier.not_found n where n.route = %1$s and n.scope = f.scope)\
        """
            .formatted(route));
    if (anyAnswered || collector.options().allowDeletes()) {
      session.execute(
          "update pannier.not_found set confirmations = confirmations + %d where route = %s and scope in (select scope from pannier_fetches)"
              .formatted(collector.options().allowDeletes() ? CONFIRMATIONS : 1, route));
      session.execute(
          "delete from pannier.not_found where route = %s and confirmations >= %d"
              .formatted(route, CONFIRMATIONS));
    }
  }

  private void storeHeld(Session session, String route) {
    String failures =
        "(select '%s' || scope as fingerprint, min(reason) as reason, min(cast(record as text)) as record from pannier_fetches where outcome = 'failed' group by scope)"
            .formatted(PREFIX);
    session.execute(
        """
        delete from pannier.held h where route = %1$s and fingerprint like '%2$s%%'
          and not exists (select 1 from %3$s f where f.fingerprint = h.fingerprint)
          and (%4$s or fingerprint in (select '%2$s' || scope from pannier_fetches))\
        """
            .formatted(route, PREFIX, failures, coversAll));
    if (failed == 0) {
      return;
    }
    session.execute(
        "update pannier.held h set attempts = attempts + 1, reason = f.reason from %s f where h.route = %s and h.fingerprint = f.fingerprint"
            .formatted(failures, route));
    newDeadLetters =
        session.step(
            collector.report(),
            "queue failed fetches",
            null,
            """
            insert into pannier.held (id, route, state, reason, attempts, record, fingerprint, held_at, run_id)
            select nextval('pannier.queue_ids'), %1$s, 'dead', reason, 1, cast(record as json), fingerprint, %2$s, %3$d
            from %4$s f
            where not exists (select 1 from pannier.held h where h.route = %1$s and h.fingerprint = f.fingerprint)\
            """
                .formatted(route, Sql.literal(Times.now()), collector.report().runId(), failures));
  }

  private void storeMarkers(Session session, String route) {
    session.execute(
        "delete from pannier.markers m where route = %s and %s (select 1 from pannier_fetches f where f.scope = m.scope%s)"
            .formatted(
                route,
                coversAll ? "not exists" : "exists",
                coversAll ? " and outcome = 'unchanged'" : ""));
    session.execute(
        "insert into pannier.markers select %s, scope, marker from pannier_fetches where marker is not null"
            .formatted(route));
  }

  /** Reports what was stored, once it has committed. */
  void tell(String name) {
    RunReport report = collector.report();
    report.add(RunReport.Count.NEW_DEAD_LETTERS, newDeadLetters);
    if (failed > 0) {
      report.note(
          "%d fetch(es) failed, and later runs try them again; see pannier queue. %s"
              .formatted(failed, requireNonNullElse(firstNewFailure, ""))
              .strip());
    }
    if (gone > 0) {
      report.note(
          "%s: %d of %d were not found (HTTP 404 or 410), and count as deleted. Later runs ask again."
              .formatted(name, gone, succeeded + failed));
    }
  }

  @Override
  public void close() {
    outcomes.close();
  }
}
