package dev.pannier.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.pannier.collect.Change;
import dev.pannier.common.RunReport;
import dev.pannier.common.Times;
import dev.pannier.config.Strategy;
import dev.pannier.shape.ColumnType;
import dev.pannier.shape.Field;
import dev.pannier.shape.FieldCatalog;
import dev.pannier.shape.RecordParser;
import dev.pannier.shape.Shaper;
import dev.pannier.shape.Spelling;
import dev.pannier.warehouse.BulkWriter;
import dev.pannier.warehouse.Column;
import dev.pannier.warehouse.Dialect;
import dev.pannier.warehouse.Row;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import dev.pannier.warehouse.Warehouse;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads a target's pending PSA rows, types them, and writes them to a temporary table. */
final class Stage {
  /** What every staged row says about its version, before its fields. */
  static final List<Column> VERSION =
      List.of(
          new Column("_seq", ColumnType.BIGINT),
          new Column("_key", ColumnType.TEXT),
          new Column("_first_seq", ColumnType.BIGINT),
          new Column("_change", ColumnType.TEXT),
          new Column("_version_at", ColumnType.TIMESTAMP),
          new Column("_extract", ColumnType.BIGINT),
          new Column("_index", ColumnType.BIGINT),
          new Column("_deleted", ColumnType.BOOLEAN),
          new Column("_verdict", ColumnType.TEXT),
          new Column("_cursor_at", ColumnType.TIMESTAMP),
          new Column("_filterable", ColumnType.BOOLEAN));

  /** A first look at this many records usually finds every type, and spares a whole second pass. */
  private static final int FIRST_LOOK = 2000;

  /** A driver holds some two thousand rows of a stream, which must fit in a small heap. */
  private static final int SMALL_RECORD = 16 << 10;

  private static final int BYTES_AT_ONCE = 16 << 20;
  private static final int ROWS_AT_ONCE = 250_000;

  private static final int SPELLINGS_AT_ONCE = 500;
  private static final Object[] NO_VALUES = {};
  private static final byte[] NEW = Change.NEW.stored().getBytes(UTF_8);

  /**
   * What was staged.
   *
   * @param onlyNewKeys whether every row is its key's first version, so none replaces another
   */
  record Staged(
      String table,
      List<FieldCatalog.Slot> slots,
      long rows,
      boolean onlyNewKeys,
      boolean anyProblem) {}

  private final LoadPlan plan;
  private final FieldCatalog catalog;
  private final Warehouse warehouse;
  private final RunReport report;
  private final Map<Long, String> spellings = new HashMap<>();
  private long largestRecord;

  Stage(LoadPlan plan, FieldCatalog catalog, Warehouse warehouse, RunReport report) {
    this.plan = plan;
    this.catalog = catalog;
    this.warehouse = warehouse;
    this.report = report;
  }

  Staged fill(Session writer, String table) {
    long start = System.nanoTime();
    largestRecord =
        writer.number(
            "select max(largest_record) from pannier.extracts where route = ? and last_seq > ?",
            plan.route().name(),
            plan.retried() == null ? plan.afterSeq() : 0);
    writer.dialect().makeRoomFor(writer, largestRecord);
    try (Session reader = warehouse.open()) {
      if (plan.afterSeq() == 0 && plan.upTo().lastSeq() > FIRST_LOOK) {
        new Pass(writer, table).over(reader, FIRST_LOOK);
      }
      Pass pass;
      do {
        pass = new Pass(writer, table);
        pass.over(reader, plan.upTo().lastSeq());
      } while (pass.isStale());
      writer.analyze(writer.dialect().temporary(table));
      report.step(
          new RunReport.Step(
              "type values", plan.target().name(), pass.rows, Times.millisSince(start), null));
      return new Staged(table, pass.slots, pass.rows, pass.onlyNewKeys, pass.anyProblem);
    }
  }

  private String query(Dialect dialect, String condition) {
    String taken = plan.target().strategy() == Strategy.APPEND ? "" : " and _change <> 'older'";
    return "select _seq, %s, _first_seq, %s, _version_at, _extract, _deleted, %s, _cursor_at from %s where %s%s order by _seq"
        .formatted(
            dialect.asUtf8("_key"),
            dialect.asUtf8("_change"),
            dialect.asUtf8("_record"),
            Sql.quote(plan.route().psa()),
            condition,
            taken);
  }

  /**
   * Cuts PSA rows into parts that are cheap to sort and fit in memory, and gives each one's end.
   */
  private List<Long> ends(Session reader, String condition) {
    String part =
        largestRecord <= SMALL_RECORD
            ? "_seq / " + ROWS_AT_ONCE
            : "sum(coalesce(bit_length(cast(_record as text)) / 8, 0)) over (order by _seq) / "
                + BYTES_AT_ONCE;
    return reader.list(
        "select max(_seq) from (select _seq, floor(%s) as part from %s where %s) parts group by part order by 1"
            .formatted(part, Sql.quote(plan.route().psa()), condition),
        row -> row.number(1));
  }

  private Spelling spelling(long extract) {
    if (!spellings.containsKey(extract)) {
      spellings.clear();
      try (Session session = warehouse.open()) {
        session.stream(
            "select extract_id, spelling from pannier.extracts where route = ? and extract_id"
                + " between ? and ?",
            row -> spellings.put(row.number(1), row.text(2)),
            plan.route().name(),
            extract,
            extract + SPELLINGS_AT_ONCE);
      }
    }
    return Spelling.fromJson(requireNonNull(spellings.get(extract)));
  }

  /** One reading of the rows. Once the columns change under it, it only goes on learning. */
  private final class Pass {
    private final Session writer;
    private final String table;
    private final List<FieldCatalog.Slot> slots = catalog.slots();
    private final long revision = catalog.revision();
    private final Bounds bounds = new Bounds(plan, slots);
    private final RecordParser parser = new RecordParser();
    private final Shaper shaper;
    private final @Nullable Object[] staged = new Object[VERSION.size() + slots.size()];
    private long extract;
    private long rows;
    private boolean onlyNewKeys = true;
    private boolean anyProblem;

    Pass(Session writer, String table) {
      this.writer = writer;
      this.table = table;
      this.shaper = new Shaper(catalog, writer.dialect()::objectionTo);
    }

    boolean isStale() {
      return catalog.revision() != revision;
    }

    void over(Session reader, long lastSeq) {
      List<Column> columns = new ArrayList<>(VERSION);
      slots.forEach(
          slot ->
              columns.add(
                  new Column(
                      slot.name(),
                      slot.type().kind() == ColumnType.Kind.NATIVE
                          ? ColumnType.TEXT
                          : slot.type().stored())));
      try (BulkWriter bulk = writer.bulk(writer.createTemporary(table, columns))) {
        if (plan.retried() != null) {
          read(reader, "_seq in (" + plan.retried() + ")", bulk);
        }
        if (lastSeq > plan.afterSeq()) {
          read(reader, "_seq between " + (plan.afterSeq() + 1) + " and " + lastSeq, bulk);
        }
        bulk.finish();
      }
    }

    private void read(Session reader, String condition, BulkWriter bulk) {
      long after = 0;
      for (long last : ends(reader, condition)) {
        reader.stream(
            query(reader.dialect(), condition + " and _seq > " + after + " and _seq <= " + last),
            row -> take(row, bulk));
        after = last;
      }
    }

    private void take(Row row, BulkWriter bulk) {
      byte[] change = row.utf8(4);
      onlyNewKeys &= Arrays.equals(change, NEW);
      if (row.number(6) != extract) {
        extract = row.number(6);
        shaper.enter(extract, spelling(extract));
      }
      List<Shaper.Shaped> shaped =
          row.flag(7) ? List.of() : shaper.shape(parser.parse(row.utf8(8)));
      if (++rows % 4096 == 0) {
        report.progress("loading " + plan.target().name(), rows);
      }
      if (isStale()) {
        return;
      }
      staged[0] = row.number(1);
      staged[1] = row.utf8(2);
      staged[2] = row.number(3);
      staged[3] = change;
      staged[4] = row.time(5);
      staged[5] = extract;
      staged[9] = row.timeOrNull(9);
      if (shaped.isEmpty()) {
        write(null, bulk);
      }
      for (Shaper.Shaped each : shaped) {
        write(each, bulk);
      }
    }

    /** Without a shaped row the key has none: it is deleted, or its array is empty. */
    private void write(Shaper.@Nullable Shaped shaped, BulkWriter bulk) {
      @Nullable Object[] values = shaped == null ? NO_VALUES : shaped.values();
      String unstorable = writer.dialect().objectionTo(values);
      String problem =
          shaped == null
              ? null
              : shaped.problem() != null
                  ? shaped.problem()
                  : unstorable != null ? unstorable : bounds.objectionTo(values);
      anyProblem |= problem != null;
      staged[6] = shaped == null || shaped.index() < 0 ? null : (Object) (long) shaped.index();
      staged[7] = shaped == null;
      staged[8] =
          problem == null
              ? null
              : Verdicts.DEAD + UTF_8.decode(UTF_8.encode(problem.replace('\0', ' ')));
      Arrays.fill(staged, VERSION.size(), staged.length, null);
      if (unstorable == null) {
        System.arraycopy(values, 0, staged, VERSION.size(), values.length);
      }
      // A record that `where` leaves out need not fit, if its good values are enough to tell.
      staged[10] =
          problem == null
              ? null
              : (Object)
                  (unstorable == null
                      && values.length > 0
                      && requireNonNull(shaped).misfits().stream().noneMatch(this::decidesWhere));
      bulk.row(staged);
    }

    private boolean decidesWhere(Field field) {
      return Mentions.in(plan.target().config().where()).stream().anyMatch(field::isCalled);
    }
  }
}
