package dev.pannier.collect;

import com.dynatrace.hash4j.hashing.Hashing;
import dev.pannier.io.Times;
import dev.pannier.values.ColumnType;
import dev.pannier.warehouse.BulkWriter;
import dev.pannier.warehouse.Column;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import java.util.List;

/** An extract's dead letters: what never became a version. Each is recorded once, ever. */
final class RejectedEntries implements AutoCloseable {
  private static final List<Column> COLUMNS =
      List.of(
          new Column("place", ColumnType.BIGINT),
          new Column("fingerprint", ColumnType.TEXT),
          new Column("reason", ColumnType.TEXT),
          new Column("record", ColumnType.JSON));

  private final Collector collector;
  private final ExtractPlan plan;
  private final ExtractSpool extract;
  private final ExtractSpool rejected;

  RejectedEntries(Collector collector, ExtractPlan plan, ExtractSpool extract) {
    this.collector = collector;
    this.plan = plan;
    this.extract = extract;
    this.rejected = new ExtractSpool(collector.scratch());
  }

  void add(EncodedEntry entry, String reason) {
    // A record's hash leaves out its key.
    long fingerprint =
        entry.kind() == EncodedEntry.Kind.REJECTED
            ? entry.hash()
            : entry.hash() ^ Hashing.murmur3_128().hashCharsToLong(entry.key());
    String placed = Extract.place(plan, entry.line()) + ": " + reason;
    rejected.add(
        new EncodedEntry(
            EncodedEntry.Kind.REJECTED, placed, "", fingerprint, null, 0, 0, 0, entry.text()));
  }

  /** Adds them to the queue, and returns how many were new. */
  long store(Session session) {
    if (rejected.isEmpty()) {
      return 0;
    }
    try (BulkWriter writer = session.bulk(session.createTemporary("pannier_rejects", COLUMNS))) {
      rejected.each(
          (place, entry) ->
              writer.row(
                  place,
                  Long.toHexString(entry.hash()),
                  entry.key().replace('\0', ' '),
                  extract.text(entry)));
      writer.finish();
    }
    return session.step(
        collector.report(),
        "queue dead letters",
        null,
        """
        insert into pannier.held (id, route, state, reason, attempts, record, fingerprint, held_at, run_id)
        select nextval('pannier.queue_ids'), %1$s, 'dead', reason, 1, record, fingerprint, %2$s, %3$d from (
          select * from pannier_rejects r
          where place in (select min(place) from pannier_rejects group by fingerprint)
            and not exists (select 1 from pannier.held h where h.route = %1$s and h.fingerprint = r.fingerprint)
          order by place) fresh\
        """
            .formatted(
                Sql.literal(collector.route().name()),
                Sql.literal(Times.now()),
                collector.report().runId()));
  }

  @Override
  public void close() {
    rejected.close();
  }
}
