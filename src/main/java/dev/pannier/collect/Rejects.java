package dev.pannier.collect;

import dev.pannier.common.Spool;
import dev.pannier.common.Times;
import dev.pannier.shape.ColumnType;
import dev.pannier.warehouse.BulkWriter;
import dev.pannier.warehouse.Column;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import java.util.List;

/** An extract's dead letters: what never became a version. Each is recorded once, ever. */
final class Rejects implements AutoCloseable {
  private static final List<Column> COLUMNS =
      List.of(
          new Column("place", ColumnType.BIGINT),
          new Column("fingerprint", ColumnType.TEXT),
          new Column("reason", ColumnType.TEXT),
          new Column("record", ColumnType.JSON));

  private final Intake intake;
  private final ExtractPlan plan;
  private final Spool spool;

  Rejects(Intake intake, ExtractPlan plan) {
    this.intake = intake;
    this.plan = plan;
    this.spool = new Spool(intake.scratch());
  }

  void add(Incoming entry, String reason) {
    String placed = Extract.place(plan, entry.line()) + ": " + reason;
    spool.append(
        new Incoming(Incoming.Kind.REJECTED, placed, "", entry.hash(), null, 0, 0, 0, entry.text())
            .encode());
  }

  /** Adds them to the queue, and returns how many were new. */
  long store(Session session) {
    if (spool.size() == 0) {
      return 0;
    }
    try (BulkWriter writer = session.bulk(session.createTemporary("pannier_rejects", COLUMNS))) {
      for (long place = 0; place < spool.size(); place = spool.next(place)) {
        Incoming entry = Incoming.decode(spool.read(place));
        writer.row(
            place, Long.toHexString(entry.hash()), entry.key().replace('\0', ' '), entry.json());
      }
      writer.finish();
    }
    return session.step(
        intake.report(),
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
                Sql.literal(intake.route().name()),
                Sql.literal(Times.now()),
                intake.report().runId()));
  }

  @Override
  public void close() {
    spool.close();
  }
}
