package dev.pannier.source.fanout;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pannier.collect.Collector;
import dev.pannier.collect.Extract;
import dev.pannier.error.Failure;
import dev.pannier.error.Plural;
import dev.pannier.io.Json;
import dev.pannier.io.JsonSpool;
import dev.pannier.record.RunReport;
import dev.pannier.state.FailedFetches;
import dev.pannier.state.FetchOutcome;
import dev.pannier.state.MarkerStore;
import dev.pannier.state.NotFoundStore;
import dev.pannier.values.ColumnType;
import dev.pannier.warehouse.BulkWriter;
import dev.pannier.warehouse.Column;
import dev.pannier.warehouse.Session;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What became of each ID or parent of one extract. Failed fetches are held as dead letters, those
 * that found nothing are noted to be asked again, and `changed_field` values are kept, all in the
 * extract's transaction.
 */
final class FetchOutcomes implements AutoCloseable {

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

  /** Where the extract covers all IDs or parents, what is kept about any other is forgotten. */
  FetchOutcomes(Collector collector, boolean coversAll) {
    this.collector = collector;
    this.coversAll = coversAll;
    this.outcomes = new JsonSpool(collector.scratch());
  }

  void unchanged(String scope) {
    if (coversAll) {
      add(scope, FetchOutcome.UNCHANGED, null, null, null);
    }
  }

  void deleted(String scope) {
    add(scope, FetchOutcome.FETCHED, null, null, null);
  }

  /** What is listed but not found keeps no marker, since it may only be late. */
  void fetched(FetchKey key, Extract.Evidence evidence) {
    succeeded++;
    anyAnswered |= evidence == Extract.Evidence.ANSWERED;
    if (evidence == Extract.Evidence.NOT_FOUND) {
      gone++;
      add(key.scope(), FetchOutcome.NOT_FOUND, null, null, key.values().toString());
    } else {
      add(key.scope(), FetchOutcome.FETCHED, key.marker(), null, null);
    }
  }

  void failed(FetchKey key, String reason) {
    failed++;
    if (firstNewFailure == null && key.failures() == 0) {
      firstNewFailure = reason;
    }
    ObjectNode shown = key.gains().isEmpty() ? key.values() : key.gains();
    add(key.scope(), FetchOutcome.FAILED, null, reason, shown.toString());
  }

  private void add(
      String scope,
      FetchOutcome outcome,
      @Nullable String marker,
      @Nullable String reason,
      @Nullable String record) {
    outcomes.add(
        Json.array().add(scope).add(outcome.written()).add(marker).add(reason).add(record));
  }

  /** Dead letters that only fail again say nothing new about the source. */
  void requireAnySuccess() {
    if (succeeded == 0 && firstNewFailure != null) {
      throw new Failure("every fetch failed (" + failed + "). " + firstNewFailure);
    }
  }

  void store(Session session) {
    String fetches = session.createTemporary("pannier_fetches", COLUMNS, this::writeTo).table();
    String route = collector.route().name();
    FailedFetches queue = new FailedFetches(session, route);
    newDeadLetters = queue.update(fetches, coversAll, failed > 0, collector.report());
    new MarkerStore(session, route).update(fetches, coversAll);
    NotFoundStore notFound = new NotFoundStore(session, route);
    notFound.release(fetches, coversAll);
    if (gone > 0) {
      notFound.add(fetches);
      if (anyAnswered || collector.options().allowDeletes()) {
        notFound.confirm(fetches, collector.options().allowDeletes());
      }
    }
  }

  private void writeTo(BulkWriter writer) {
    outcomes.forEach(row -> writer.row(row.valueStream().map(JsonNode::textValue).toArray()));
  }

  /** Reports what was stored, once it has committed. */
  void tell(String name) {
    RunReport report = collector.report();
    report.add(RunReport.Count.NEW_DEAD_LETTERS, newDeadLetters);
    if (failed > 0) {
      report.note(
          "%s failed, which later runs try again; see pannier queue. %s"
              .formatted(
                  Plural.count(failed, "fetch", "fetches"), requireNonNullElse(firstNewFailure, ""))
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
