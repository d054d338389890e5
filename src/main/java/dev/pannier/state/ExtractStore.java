package dev.pannier.state;

import dev.pannier.values.Spelling;
import dev.pannier.warehouse.ResultRow;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** `pannier.extracts`: a row for each extract that a route has committed. */
public record ExtractStore(Session session, String route) {
  /** Each commit removes the empty poll before it, so only the last few rows need a look. */
  private static final int POLLS_LOOKED_AT = 20;

  /** Where an extract stands in its route's PSA, and in time. */
  public record Dated(RouteStore.Position end, Instant datedAt, Instant runStartedAt) {}

  /** How many records an extract had, and how many versions it added to the PSA. */
  public record Counts(long received, long changed, long deleted) {}

  /**
   * All that is kept of an extract.
   *
   * @param largestRecord in bytes
   * @param whole whether every key could be read
   * @param position the mark from which it was read, whose value is kept
   */
  public record Row(
      Dated dated,
      long runId,
      ExtractKind kind,
      String name,
      Instant startedAt,
      Counts counts,
      Spelling spelling,
      long largestRecord,
      boolean whole,
      Coverage coverage,
      @Nullable BigDecimal coversFrom,
      Mark position) {}

  public void add(Row row) {
    session.execute(
        """
        insert into pannier.extracts (route, extract_id, last_seq, dated_at, run_started_at, run_id, kind, name,
          started_at, received, changed, deleted, spelling, largest_record, whole,
          coverage, covers_from, began_from)
        values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, cast(? as decimal(38,9)),
          (select value from pannier.marks where route = ? and name = ?))\
        """,
        route,
        row.dated.end.lastExtract(),
        row.dated.end.lastSeq(),
        row.dated.datedAt,
        row.dated.runStartedAt,
        row.runId,
        row.kind.written(),
        row.name,
        row.startedAt,
        row.counts.received,
        row.counts.changed,
        row.counts.deleted,
        row.spelling.toJson(),
        row.largestRecord,
        row.whole,
        row.coverage.written(),
        row.coversFrom,
        route,
        row.position.name());
  }

  /**
   * Removes recent extracts of the next one's kind that stored nothing, but no target's checkpoint.
   */
  public void removeEmptyBefore(Row next, Instant datedSince, Instant runsSince) {
    session.execute(
        """
        delete from pannier.extracts where route = ? and extract_id > ? and kind = ? and changed + deleted = 0
          and dated_at between ? and ? and run_started_at >= ?
          and extract_id not in (select coalesce(last_extract, 0) from pannier.targets where route = ?)\
        """,
        route,
        Math.max(1, next.dated.end.lastExtract() - POLLS_LOOKED_AT),
        next.kind.written(),
        datedSince,
        next.dated.datedAt,
        runsSince,
        route);
  }

  /** The bytes of the largest record in the extracts that end after a PSA row. */
  public long largestRecordAfter(long seq) {
    return session.number("select max(largest_record)" + where("last_seq > ?"), seq);
  }

  public Optional<Dated> dated(long extractId) {
    return session.first(selectDated("extract_id = ?"), ExtractStore::dated, extractId);
  }

  /** In order, the extracts from one of this number or with this PSA row, whichever is earlier. */
  public void eachFrom(long extractId, long seq, long lastExtract, Consumer<Dated> action) {
    String range = "(extract_id >= ? or last_seq >= ?) and extract_id <= ? order by extract_id";
    session.stream(
        selectDated(range), row -> action.accept(dated(row)), extractId, seq, lastExtract);
  }

  public Optional<Instant> lastStartOf(ExtractKind kind) {
    return session.first(
        "select started_at" + last("kind = ?"), row -> row.time(1), kind.written());
  }

  /** The spellings of a range of extracts, as JSON, by their numbers. */
  public Map<Long, String> spellingsBetween(long first, long last) {
    Map<Long, String> spellings = new HashMap<>();
    String query = "select extract_id, spelling" + where("extract_id between ? and ?");
    session.stream(query, row -> spellings.put(row.number(1), row.text(2)), first, last);
    return spellings;
  }

  /** The spelling of the last extract of records up to this one. */
  public Optional<Spelling> lastSpellingUpTo(long extractId) {
    String query = "select spelling" + last("extract_id <= ? and kind <> 'keys'");
    return session.first(query, row -> Spelling.fromJson(row.text(1)), extractId);
  }

  /** The last PSA row that format 1 stored, or 0. Its spellings name no edition. */
  public long lastSeqOfFormat1() {
    return session.number("select max(last_seq)" + where("strpos(spelling, '\"edition\":') = 0"));
  }

  /** The last PSA row of a query that format 1 stored, or 0. Its spellings list no fields. */
  public long lastSeqOfFormat1Query() {
    return session.number(
        "select max(last_seq)"
            + where("received > 0 and kind = 'pass' and strpos(spelling, '\"fields\":[') = 0"));
  }

  /** A subquery of each `extract_id` with its `spelling`, `dated_at`, and `file` if it is one. */
  public String origins() {
    return "(select extract_id, spelling, dated_at, case when kind = 'file' then name end as file"
        + where("true)");
  }

  private String selectDated(String condition) {
    return "select last_seq, extract_id, dated_at, run_started_at" + where(condition);
  }

  private static Dated dated(ResultRow row) {
    return new Dated(
        new RouteStore.Position(row.number(1), row.number(2)), row.time(3), row.time(4));
  }

  private String last(String condition) {
    return where(condition) + " order by extract_id desc limit 1";
  }

  private String where(String condition) {
    return " from pannier.extracts where route = " + Sql.literal(route) + " and " + condition;
  }
}
