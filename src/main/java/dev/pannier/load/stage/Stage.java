package dev.pannier.load.stage;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.pannier.collect.ChangeKind;
import dev.pannier.collect.Redaction;
import dev.pannier.collect.StoredVersion;
import dev.pannier.collect.VersionSource;
import dev.pannier.config.SqlIdentifiers;
import dev.pannier.config.Target;
import dev.pannier.load.plan.LoadContext;
import dev.pannier.load.plan.LoadPlan;
import dev.pannier.load.plan.TargetFields;
import dev.pannier.record.Field;
import dev.pannier.record.RawRecord;
import dev.pannier.record.RecordParser;
import dev.pannier.record.TableName;
import dev.pannier.shape.Aliases;
import dev.pannier.shape.ColumnLimits;
import dev.pannier.shape.FieldCatalog;
import dev.pannier.shape.FieldRules;
import dev.pannier.shape.Shaper;
import dev.pannier.shape.Unnester;
import dev.pannier.state.ExtractStore;
import dev.pannier.values.ColumnType;
import dev.pannier.values.Spelling;
import dev.pannier.warehouse.BulkWriter;
import dev.pannier.warehouse.Column;
import dev.pannier.warehouse.Session;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Types a target's pending versions, and writes them to a temporary table. */
public final class Stage {
  /**
   * What every staged row says about its version, before its fields. `_filterable` marks a dead
   * letter whose good values are enough for `where` to tell whether it is wanted at all.
   */
  public static final List<Column> VERSION =
      List.of(
          new Column("_seq", ColumnType.BIGINT),
          new Column("_key", ColumnType.TEXT),
          new Column("_first_seq", ColumnType.BIGINT),
          new Column("_change", ColumnType.TEXT),
          new Column("_version_at", ColumnType.TIMESTAMP),
          new Column("_cursor_at", ColumnType.TIMESTAMP),
          new Column("_extract", ColumnType.BIGINT),
          new Column("_index", ColumnType.BIGINT),
          new Column("_deleted", ColumnType.BOOLEAN),
          new Column(Verdict.DEAD.column(), ColumnType.TEXT),
          new Column("_filterable", ColumnType.BOOLEAN));

  /** A first look at this many records usually finds every type, and spares a whole second pass. */
  private static final int FIRST_LOOK = 2000;

  private static final int BYTES_BETWEEN_REPORTS = 512 << 10;

  /** Stands for the row of a key that has none: it is deleted, or its array is empty. */
  private static final Shaper.Shaped NO_ROW =
      new Shaper.Shaped(new Object[0], null, null, List.of());

  /**
   * What was staged.
   *
   * @param liveRows how many rows have values, where `rows` counts versions
   * @param onlyNewKeys whether every row is its key's first version, so none replaces another
   * @param outerIndexes those of {@link OuterIndexes} that the table is to have
   */
  public record Staged(
      String table,
      FieldCatalog catalog,
      List<FieldCatalog.Slot> slots,
      long rows,
      long liveRows,
      boolean onlyNewKeys,
      boolean anyProblem,
      List<Column> outerIndexes) {}

  private final LoadContext load;
  private final LoadPlan plan;
  private final Session writer;
  private final FieldCatalog catalog;

  /** For versions that were stored before the route had an alias. */
  private final Aliases aliases;

  /** For versions that were stored before the route dropped or masked a field. */
  private final Redaction redaction;

  private final VersionSource versions;

  public Stage(LoadContext load, ColumnLimits limits, VersionSource versions) {
    this.versions = versions;
    this.load = load;
    this.plan = load.plan();
    this.writer = load.session();
    this.redaction = Redaction.of(plan.route());
    FieldRules rules = TargetFields.of(load.project(), plan, writer);
    this.catalog = new FieldCatalog(rules, plan.knownFields(), plan.refill(), limits);
    this.aliases =
        new Aliases(
            plan.route().config().aliases(), plan.knownFields().stream().map(Field::path).toList());
  }

  /** The columns of a staged row. A type that Pannier only passes through is staged as text. */
  public static List<Column> columns(Target target, List<FieldCatalog.Slot> slots) {
    List<Column> columns = new ArrayList<>(VERSION);
    columns.addAll(new OuterIndexes(target).staged());
    for (FieldCatalog.Slot slot : slots) {
      boolean isNative = slot.type().kind() == ColumnType.Kind.NATIVE;
      columns.add(new Column(slot.name(), isNative ? ColumnType.TEXT : slot.type().stored()));
    }
    return columns;
  }

  /** Where the rows of a pass go. */
  public interface Destination {
    Destination TEMPORARY_TABLE = (shape, temporary) -> temporary.get();

    /** Comes before each pass, whose rows take the place of any earlier ones. */
    default void clear() {}

    /**
     * Begins a pass.
     *
     * @param shape that of the rows, with nothing counted yet
     * @param temporary opens the temporary table
     */
    BulkWriter open(Staged shape, Supplier<BulkWriter> temporary);
  }

  public Staged fill(Destination destination) {
    if (plan.awaitsRecords() && plan.target().config().unnest() == null) {
      learnAnnouncedColumns();
    }
    long start = System.nanoTime();
    if (plan.afterSeq() == 0 && plan.upTo().lastSeq() > FIRST_LOOK) {
      new Pass().over(FIRST_LOOK, Destination.TEMPORARY_TABLE);
    }
    Pass pass;
    do {
      pass = new Pass();
      pass.over(plan.upTo().lastSeq(), destination);
    } while (pass.isStale());
    writer.analyze(writer.dialect().temporary(load.stageTable()));
    load.log("type values", pass.rows, start, null);
    return pass.staged();
  }

  /** Those that a source has named without giving a record, as an empty table does. */
  private void learnAnnouncedColumns() {
    long extract = plan.upTo().lastExtract();
    Spelling spelling =
        new ExtractStore(writer, plan.route().name()).lastSpellingUpTo(extract).orElse(null);
    if (spelling != null) {
      List<JsonNode> nulls = Collections.nCopies(spelling.fields().size(), NullNode.instance);
      RawRecord record = new RawRecord(spelling.fields(), nulls);
      Shaper shaper = new Shaper(catalog, text -> null);
      shaper.enter(extract, redaction.apply(spelling));
      shaper.shape(redaction.apply(record, () -> spelling));
    }
  }

  /** No fewer than a pass will write, or 0 if there is no telling. */
  private long expectedRows(long lastSeq) {
    return plan.target().config().unnest() == null && plan.retried() == null
        ? lastSeq - plan.afterSeq()
        : 0;
  }

  private Spelling spelling(long extract) {
    Spelling stored = aliases.apply(versions.spellingOf(extract));
    return stored.isXml()
        ? stored.withLayout(stored.layout().withRepeatsOf(versions.latestLayout()))
        : stored;
  }

  /** One reading of the rows. Once the columns change under it, it only goes on learning. */
  private final class Pass {
    private final List<FieldCatalog.Slot> slots = catalog.slots();
    private final long revision = catalog.revision();
    private final ColumnBounds bounds = new ColumnBounds(plan, slots);
    private final RecordParser parser = new RecordParser();
    private final Shaper shaper = new Shaper(catalog, writer.dialect()::objectionTo);
    private final OuterIndexes indexes = new OuterIndexes(plan.target());
    private final List<Column> columns = columns(plan.target(), slots);
    private final @Nullable Object[] staged = new Object[columns.size()];
    private Supplier<Spelling> spelling = () -> spelling(plan.upTo().lastExtract());
    private long extract;
    private long rows;
    private long liveRows;
    private long unreportedBytes;
    private boolean onlyNewKeys = true;
    private boolean anyProblem;

    boolean isStale() {
      return catalog.revision() != revision;
    }

    Staged staged() {
      return new Staged(
          load.stageTable(),
          catalog,
          slots,
          rows,
          liveRows,
          onlyNewKeys,
          anyProblem,
          indexes.needed(plan));
    }

    void over(long lastSeq, Destination destination) {
      destination.clear();
      TableName table = writer.createTemporary(load.stageTable(), columns);
      try (BulkWriter bulk =
          destination.open(staged(), () -> writer.bulk(table, expectedRows(lastSeq)))) {
        versions.read(lastSeq, version -> take(version, bulk));
        bulk.finish();
      }
    }

    private void take(StoredVersion version, BulkWriter bulk) {
      rows++;
      unreportedBytes += version.size();
      if (unreportedBytes > BYTES_BETWEEN_REPORTS) {
        unreportedBytes = 0;
        load.report().progress("loading " + plan.target().name(), rows);
      }
      onlyNewKeys &= version.change() == ChangeKind.NEW;
      if (version.extract() != extract) {
        extract = version.extract();
        Spelling stored = spelling(extract);
        spelling = () -> stored;
        shaper.enter(extract, redaction.apply(stored));
      }

      RecordParser.Parsed parsed = version.deleted() ? null : parser.parse(version.recordAndKey());
      List<Shaper.Shaped> shaped =
          parsed == null
              ? List.of()
              : shaper.shape(redaction.apply(aliases.apply(parsed.record()), spelling));
      byte[] key = version.keyAfter(parsed == null ? 0 : parsed.length());
      if (isStale()) {
        return;
      }
      if (shaped.isEmpty()) {
        write(version, key, NO_ROW, true, bulk);
      }
      for (Shaper.Shaped each : shaped) {
        write(version, key, each, false, bulk);
      }
    }

    private void write(
        StoredVersion version, byte[] key, Shaper.Shaped shaped, boolean deleted, BulkWriter bulk) {
      @Nullable Object[] values = shaped.values();
      String unstorable = writer.dialect().objectionTo(values);
      String problem =
          shaped.problem() != null || deleted
              ? shaped.problem()
              : unstorable != null ? unstorable : bounds.objectionTo(values);
      anyProblem |= problem != null;
      liveRows += deleted ? 0 : 1;
      Arrays.fill(staged, null);
      Unnester.Position position = shaped.position();
      int column = 0;
      staged[column++] = version.seq();
      staged[column++] = key;
      staged[column++] = version.firstSeq();
      staged[column++] = version.change().stored();
      staged[column++] = version.versionAt();
      staged[column++] = plan.needsCursorTimes() ? version.cursorAt() : null;
      staged[column++] = version.extract();
      staged[column++] = position == null ? null : Long.valueOf(position.index());
      staged[column++] = deleted;
      staged[column++] = problem == null ? null : problem.replace('\0', ' ');
      staged[column++] =
          problem != null
              && unstorable == null
              && values.length > 0
              && shaped.misfits().stream().noneMatch(this::decidesWhere);
      column = indexes.stage(position, staged, column);
      if (unstorable == null) {
        System.arraycopy(values, 0, staged, column, values.length);
      }
      bulk.row(staged);
    }

    private boolean decidesWhere(Field field) {
      return SqlIdentifiers.in(plan.target().config().where()).stream().anyMatch(field::isCalled);
    }
  }
}
