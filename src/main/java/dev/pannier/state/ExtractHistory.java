package dev.pannier.state;

import dev.pannier.config.ExtractMode;
import dev.pannier.config.HttpConfig;
import dev.pannier.config.Route;
import dev.pannier.values.Spelling;
import dev.pannier.warehouse.ResultRow;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** `pannier.extracts` and `pannier.files`, for the rewriting of a route's history. */
public record ExtractHistory(Session session, Route route) {
  public List<StoredExtract> named(String file) {
    return select("e.kind = 'file' and e.name = ?", file);
  }

  public List<StoredExtract> ofRun(long runId) {
    return select("e.run_id = ?", runId);
  }

  public List<StoredExtract> from(long extractId) {
    return select("e.extract_id >= ?", extractId);
  }

  public List<StoredExtract> filesBefore(long extractId) {
    return select("e.kind = 'file' and e.extract_id < ?", extractId);
  }

  /** Where the route stood before an extract. */
  public RouteStore.Position before(long extractId) {
    String query =
        "select max(last_seq), max(extract_id) from pannier.extracts where route = ? and extract_id"
            + " < ?";
    return session
        .first(
            query,
            row -> new RouteStore.Position(row.number(1), row.number(2)),
            route.name(),
            extractId)
        .orElseThrow();
  }

  /** The extract that stored a PSA row. */
  public long storing(long seq) {
    return session.number(
        "select min(extract_id) from pannier.extracts where route = ? and last_seq >= ?",
        route.name(),
        seq);
  }

  public Spelling spelling(long extractId) {
    String query = "select spelling from pannier.extracts where route = ? and extract_id = ?";
    return session
        .first(query, row -> Spelling.fromJson(row.text(1)), route.name(), extractId)
        .orElseThrow();
  }

  public void respell(long extractId, Spelling spelling) {
    session.execute(
        "update pannier.extracts set spelling = ? where route = ? and extract_id = ?",
        spelling.toJson(),
        route.name(),
        extractId);
  }

  /** Has these extracts, and those of their kind between them, count as read from here. */
  public void beginFrom(@Nullable String position, List<StoredExtract> extracts) {
    session.execute(
        "update pannier.extracts set began_from = cast(? as text) where route = ? and kind = ? and"
            + " extract_id >= ?",
        position,
        route.name(),
        extracts.get(0).kind().written(),
        extracts.get(0).id());
  }

  /**
   * Replaces the extracts from one on.
   *
   * @param ends a table of those that stay: each one's `former` number, and its new `extract_id`,
   *     `last_seq`, `changed` and `deleted`
   * @param largestRecord the bytes of any record that they may now have
   */
  public void renumber(long first, String ends, long largestRecord) {
    String ours = "t.route = " + Sql.literal(route.name());
    for (String table : List.of("pannier.files", "pannier.extracts")) {
      session.execute(
          "delete from %s t where %s and extract_id >= %d and not exists (select 1 from %s n where n.former = t.extract_id)"
              .formatted(table, ours, first, ends));
    }
    session.execute(
        "update pannier.files as t set extract_id = n.extract_id from %s n where %s and t.extract_id = n.former"
            .formatted(ends, ours));
    session.execute(
        """
        update pannier.extracts as t set extract_id = n.extract_id, last_seq = n.last_seq, changed = n.changed, deleted = n.deleted,
          largest_record = case when n.changed + n.deleted > 0 then greatest(t.largest_record, %d) else t.largest_record end
        from %s n where %s and t.extract_id = n.former\
        """
            .formatted(largestRecord, ends, ours));
  }

  private List<StoredExtract> select(String condition, Object parameter) {
    return session.list(
        """
        select e.extract_id, e.last_seq, e.run_id, e.kind, e.name, e.started_at, e.dated_at, coalesce(f.arrived_at, e.started_at),
          e.received, e.changed, e.deleted, e.whole, e.coverage, e.covers_from, e.began_from
        from pannier.extracts e left join pannier.files f on f.route = e.route and f.extract_id = e.extract_id
        where e.route = ? and %s order by e.extract_id\
        """
            .formatted(condition),
        this::extract,
        route.name(),
        parameter);
  }

  private StoredExtract extract(ResultRow row) {
    ExtractKind kind = ExtractKind.valueOf(row.text(4).toUpperCase(Locale.ROOT));
    ExtractStore.Counts counts =
        new ExtractStore.Counts(row.number(9), row.number(10), row.number(11));
    String coverage = row.textOrNull(13);
    return new StoredExtract(
        row.number(1),
        row.number(2),
        row.number(3),
        kind,
        row.text(5),
        row.time(6),
        row.time(7),
        row.time(8),
        counts,
        row.flag(12),
        coverage == null
            ? coverageInFormat1(kind, row.text(5), counts)
            : decided(Coverage.valueOf(coverage.toUpperCase(Locale.ROOT))),
        row.decimalOrNull(14),
        row.textOrNull(15));
  }

  private Coverage decided(Coverage stored) {
    return stored == Coverage.UNDECIDED && !route.isUndecided()
        ? Coverage.of(route.extract())
        : stored;
  }

  /** Format 1 did not keep it, so the route's configuration has to tell. */
  private Coverage coverageInFormat1(ExtractKind kind, String name, ExtractStore.Counts counts) {
    if (kind == ExtractKind.KEYS) {
      return name.startsWith("deletes.keys") ? Coverage.FULL : Coverage.DELTA;
    }
    if (kind == ExtractKind.FILE && counts.received() + counts.deleted() == 0) {
      return Coverage.REPEAT;
    }
    boolean listsIds = route.config().source() instanceof HttpConfig http && http.each() != null;
    return listsIds && route.extract() == ExtractMode.FULL
        ? Coverage.FULL_BUT_UNFETCHED
        : Coverage.of(route.extract());
  }

  /**
   * Sets what an extract says of the records that it lacks. It then covers every cursor, if
   * `anyCursor`.
   */
  public void cover(long extractId, Coverage coverage, boolean anyCursor) {
    session.execute(
        "update pannier.extracts set coverage = ?%s where route = ? and extract_id = ?"
            .formatted(anyCursor ? ", covers_from = null" : ""),
        coverage.written(),
        route.name(),
        extractId);
  }

  /** Sets whether all of an extract's keys could be read. */
  public void setWhole(long extractId, boolean whole) {
    session.execute(
        "update pannier.extracts set whole = ? where route = ? and extract_id = ?",
        whole,
        route.name(),
        extractId);
  }

  /** Has every extract count as read from the source's beginning. */
  public void forgetBeginnings() {
    session.execute("update pannier.extracts set began_from = null where route = ?", route.name());
  }
}
