package dev.pannier.collect;

import dev.pannier.config.ExtractMode;
import dev.pannier.config.Route;
import dev.pannier.record.RunReport;
import dev.pannier.record.TableName;
import dev.pannier.state.ExtractKind;
import dev.pannier.state.RouteStore;
import dev.pannier.values.ColumnType;
import dev.pannier.warehouse.BulkWriter;
import dev.pannier.warehouse.Column;
import dev.pannier.warehouse.Session;
import java.util.List;
import java.util.function.Consumer;

/**
 * An extract's keys and hashes, in a temporary table. Its records are never sent to be compared.
 *
 * @param table empty where no statement will need one
 * @param translated whether the table's keys and hashes may be others than the spool's
 */
record StagedKeys(
    Session session,
    Route route,
    ExtractSummary extract,
    ExtractSpool spool,
    RouteStore.Position stored,
    String table,
    boolean translated) {
  private static final List<Column> COLUMNS =
      List.of(
          new Column("place", ColumnType.BIGINT),
          new Column("_key", ColumnType.TEXT),
          new Column("_hash", ColumnType.BIGINT),
          new Column("_cursor", Cursor.TYPE),
          new Column("_scope", ColumnType.TEXT),
          new Column("kind", ColumnType.BIGINT),
          new Column("page", ColumnType.BIGINT));

  static StagedKeys stage(
      Session session,
      Collector collector,
      ExtractSummary extract,
      ExtractSpool spool,
      RouteStore.Position stored) {
    StagedKeys none = new StagedKeys(session, collector.route(), extract, spool, stored, "", false);
    return none.allNew() || (none.isFirst() && !spool.mayRepeatKey())
        ? none
        : none.write(collector.report());
  }

  /** The same, whether or not a comparison would need the table. */
  static StagedKeys stageAll(
      Session session,
      Collector collector,
      ExtractSummary extract,
      ExtractSpool spool,
      RouteStore.Position stored) {
    return new StagedKeys(session, collector.route(), extract, spool, stored, "", false)
        .write(collector.report());
  }

  private StagedKeys write(RunReport report) {
    long start = System.nanoTime();
    TableName rows = session.createTemporary("pannier_incoming", COLUMNS, this::writeRows);
    boolean changed =
        stored.lastSeq() > 0 && new Format1Identities(session, route).translate(rows.table());
    if (stored.lastSeq() > 0 && !extract.listedAsText().isEmpty()) {
      changed |= new ListedKeyTypes(this, rows.table()).match();
    }
    report.step("stage keys", extract.received(), start);
    String keyed = route.hasKey() ? rows.table() : numberIdenticalRows(report);
    return new StagedKeys(session, route, extract, spool, stored, keyed, changed);
  }

  private void writeRows(BulkWriter writer) {
    eachSpooled(
        (place, entry) -> {
          if (entry.kind() != EncodedEntry.Kind.REJECTED) {
            // Identical keyless rows are numbered within their pass, which stands for the page.
            writer.row(
                place,
                entry.key().isEmpty() ? null : entry.key(),
                entry.hash(),
                entry.cursor(),
                entry.scope().isEmpty() ? null : entry.scope(),
                (long) entry.kind().ordinal(),
                (long) (route.hasKey() ? entry.page() : entry.pass()));
          }
        });
  }

  private String numberIdenticalRows(RunReport report) {
    String create =
        "create temporary table pannier_numbered as select place, _key || '#' || row_number() over"
            + " (partition by _key, page order by place) as _key, _hash, _cursor, _scope, kind,"
            + " page from pannier_incoming";
    session.step(report, "number identical rows", null, create);
    session.analyze(session.dialect().temporary("pannier_numbered"));
    return "pannier_numbered";
  }

  /** The condition for the staged rows of a kind. */
  static String is(EncodedEntry.Kind kind) {
    return "kind = " + kind.ordinal();
  }

  /** Without a key, nothing says that a delta file's row or a message was seen before. */
  boolean allNew() {
    return allNew(route, extract.plan());
  }

  static boolean allNew(Route route, ExtractPlan plan) {
    return !route.hasKey() && plan.mode() == ExtractMode.DELTA && plan.kind() != ExtractKind.PASS;
  }

  /** With nothing stored, a comparison can only find keys that came twice. */
  boolean isFirst() {
    return route.hasKey() && stored.lastSeq() == 0;
  }

  boolean anyKeyTwice() {
    return anyRepeatedKeyHas("count(*) > 1");
  }

  /** Whether some key came several times, and its entries together meet a condition. */
  private boolean anyRepeatedKeyHas(String condition) {
    String keys = "select 1 from pannier_incoming where _key is not null group by _key having ";
    return spool.mayRepeatKey() && session.exists(keys + condition);
  }

  void eachSpooled(ExtractSpool.Reader reader) {
    if (!extract.kinds().isEmpty()) {
      spool.each(reader);
    }
  }

  boolean hasKeyOnTwoPages() {
    // Identical keyless rows may be a row that shifted, or really be two.
    return route.hasKey() ? anyRepeatedKeyHas("min(page) < max(page)") : anyKeyTwice();
  }

  void eachRejected(Consumer<EncodedEntry> action) {
    if (extract.kinds().contains(EncodedEntry.Kind.REJECTED)) {
      spool.stream().filter(entry -> entry.kind() == EncodedEntry.Kind.REJECTED).forEach(action);
    }
  }
}
