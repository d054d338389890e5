package dev.pannier.load.table;

import dev.pannier.collect.VersionSource;
import dev.pannier.config.Strategy;
import dev.pannier.config.TargetConfig;
import dev.pannier.load.plan.LoadContext;
import dev.pannier.load.plan.LoadPlan;
import dev.pannier.load.rules.Rules;
import dev.pannier.load.stage.Stage;
import dev.pannier.load.stage.Verdict;
import dev.pannier.values.ColumnType;
import dev.pannier.warehouse.BulkWriter;
import dev.pannier.warehouse.Column;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A table that its first load makes, and whose rows need no judging. They are written straight into
 * it, which spares copying them from the temporary table. From the first one that cannot load as it
 * is, the rest are staged as usual.
 */
public final class NewTable implements Stage.Destination {
  /** Those that only insert a key's first version, and leave other rows where they are. */
  private static final Set<Strategy> INSERTING =
      EnumSet.of(Strategy.APPEND, Strategy.APPEND_NEW, Strategy.UPSERT, Strategy.MIRROR);

  private static final int DELETED = placeOf("_deleted", Stage.VERSION);
  private static final int DEAD = placeOf(Verdict.DEAD.column(), Stage.VERSION);

  private final LoadContext load;
  private final Instant now;
  private boolean made;
  private long rows;

  /** Use it within the load's transaction, and for one attempt of that. */
  public NewTable(LoadContext load, Instant now) {
    this.load = load;
    this.now = now;
  }

  /** A key's later version would have to update its row, which costs more than staging both. */
  public static boolean suits(LoadContext load) {
    LoadPlan plan = load.plan();
    TargetConfig config = plan.target().config();
    return plan.isFirstOfNewTable()
        && INSERTING.contains(plan.target().strategy())
        && !Rules.areAny(config)
        && config.unnest() == null
        && config.surrogateKey() == null
        && !load.session()
            .exists("select 1 from " + Sql.quote(plan.route().psa()) + " where _seq <> _first_seq");
  }

  /** Types the versions, and indexes the table if it has taken them all. */
  public Stage.Staged fill(VersionSource versions) {
    FrozenColumns none = new FrozenColumns(load.plan());
    Stage.Staged staged = new Stage(load, none.limits(), versions).fill(this);
    if (rows > 0 && rows == staged.rows()) {
      List<String> key =
          TargetTable.keyColumns(load.project(), load.plan().target(), staged.catalog().fields());
      new TargetTable(load, none).index(layoutOf(staged), key, List.of());
    }
    return staged;
  }

  private TableLayout layoutOf(Stage.Staged staged) {
    return TableLayout.of(load, staged, List.of(), List.of(), 0);
  }

  /** How many rows the table has been given. With none, it has not been made. */
  public long rows() {
    return rows;
  }

  /**
   * Logical replication would send the rows of a table that was dropped, but not those rolled back.
   */
  @Override
  public void clear() {
    Session session = load.session();
    if (session.dialect().isServer()) {
      session.execute((made ? "rollback to " : "") + "savepoint pannier_pass");
    } else if (made) {
      session.execute("drop table " + load.plan().table());
    }
    made = false;
    rows = 0;
  }

  @Override
  public BulkWriter open(Stage.Staged shape, Supplier<BulkWriter> temporary) {
    boolean needsCast =
        shape.slots().stream().anyMatch(slot -> slot.type().kind() == ColumnType.Kind.NATIVE);
    return needsCast ? temporary.get() : new Writer(shape, temporary);
  }

  private static int placeOf(String name, List<Column> columns) {
    return columns.stream().map(Column::name).toList().indexOf(name);
  }

  /**
   * Takes staged rows. It makes the table for the first, since a pass that only learns has none.
   */
  private final class Writer implements BulkWriter {
    private final Supplier<BulkWriter> temporary;
    private final List<Column> columns;

    /** For each of the table's first columns, the staged one that fills it. */
    private final int[] sources;

    private final @Nullable Object[] row;
    private @Nullable BulkWriter current;
    private boolean staging;

    Writer(Stage.Staged shape, Supplier<BulkWriter> temporary) {
      TableLayout layout = layoutOf(shape);
      List<Column> staged = Stage.columns(load.plan().target(), shape.slots());
      this.temporary = temporary;
      this.columns = layout.columns();
      this.sources =
          layout.data().stream()
              .mapToInt(filled -> placeOf(filled.column().name(), staged))
              .toArray();
      this.row = new Object[columns.size()];
      row[placeOf("_loaded_at", columns)] = now;
      row[placeOf("_run_id", columns)] = load.report().runId();
    }

    @Override
    public void row(@Nullable Object... staged) {
      if (!staging && (staged[DEAD] != null || Boolean.TRUE.equals(staged[DELETED]))) {
        finish();
        close();
        staging = true;
        current = temporary.get();
      } else if (current == null) {
        TargetTable.create(load, columns);
        made = true;
        current = load.session().bulk(load.plan().target().table(), load.plan().upTo().lastSeq());
      }
      if (staging) {
        current.row(staged);
        return;
      }
      for (int column = 0; column < sources.length; column++) {
        row[column] = staged[sources[column]];
      }
      current.row(row);
      rows++;
    }

    @Override
    public void finish() {
      if (current != null) {
        current.finish();
      }
    }

    @Override
    public void close() {
      if (current != null) {
        current.close();
      }
    }
  }
}
