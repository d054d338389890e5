package dev.pannier.load.table;

import static java.util.stream.Collectors.joining;

import dev.pannier.config.Project;
import dev.pannier.config.Strategy;
import dev.pannier.config.Target;
import dev.pannier.load.plan.Columns;
import dev.pannier.load.plan.LoadContext;
import dev.pannier.load.plan.LoadPlan;
import dev.pannier.load.plan.TypeChange;
import dev.pannier.load.rules.Lookup;
import dev.pannier.record.Field;
import dev.pannier.record.TableName;
import dev.pannier.state.TargetModel;
import dev.pannier.state.TargetState;
import dev.pannier.state.TargetStore;
import dev.pannier.values.ColumnType;
import dev.pannier.values.Names;
import dev.pannier.warehouse.Alteration;
import dev.pannier.warehouse.Column;
import dev.pannier.warehouse.Dialect;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import dev.pannier.warehouse.View;
import dev.pannier.warehouse.WarehouseFailure;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Creates a target's table, or brings it to the columns that a load needs, without losing a value.
 */
public final class TargetTable {
  private final LoadPlan plan;
  private final LoadContext load;
  private final Session session;
  private final TableName name;
  private final FrozenColumns frozen;
  private Runnable afterRows = () -> {};

  public TargetTable(LoadContext load, FrozenColumns frozen) {
    this.frozen = frozen;
    this.load = load;
    this.plan = load.plan();
    this.session = load.session();
    this.name = plan.target().table();
  }

  static void create(LoadContext load, List<Column> columns) {
    load.run(
        "create table",
        "create table %s (%s)",
        load.plan().table(),
        load.session().definitions(columns));
  }

  /**
   * Returns the columns that are now Pannier's own.
   *
   * @param made whether this load has made the table already, as a {@link NewTable}
   */
  public List<String> reconcile(TableLayout layout, boolean made) {
    List<Column> wanted = layout.columns();
    if (plan.existing().isEmpty()) {
      if (!made) {
        create(load, wanted);
      }
      createLatestView();
      return wanted.stream().map(Column::name).toList();
    }
    load.runAll("alter table", session.dialect().allowChanges(session, name));
    List<String> own = new ArrayList<>(plan.existing().stream().map(Column::name).toList());
    own.removeIf(plan.foreignColumns()::containsKey);
    List<Column> added =
        wanted.stream().filter(column -> plan.column(column.name()).isEmpty()).toList();
    List<Alteration> alterations = new ArrayList<>();
    for (Column existing : plan.existing()) {
      Optional<Column> needed = Columns.find(wanted, existing.name());
      if (needed.isPresent() && !needed.get().type().equals(existing.type())) {
        alterations.add(retype(existing, needed.get().type()));
      } else if (needed.isEmpty() && plan.refill() && own.remove(existing.name())) {
        alterations.add(Alteration.drop(existing.name()));
      }
    }
    for (Column column : added) {
      String definition = session.definitions(List.of(column));
      load.run("add column", "alter table %s add column %s", plan.table(), definition);
      own.add(column.name());
    }
    if (!alterations.isEmpty()) {
      alter(alterations);
    }
    if (!added.isEmpty()
        || !alterations.isEmpty()
        || plan.refill()
        || plan.before().model() == null) {
      createLatestView();
    }
    return own;
  }

  /** Completes {@link #reconcile}, once the rows are in the table. */
  public void finish() {
    frozen.attempt(afterRows);
  }

  private void alter(List<Alteration> alterations) {
    long start = System.nanoTime();
    // Under another strategy, our view would name columns that are about to go.
    TargetModel model = plan.before().model();
    if (model != null
        && model.strategy() == Strategy.APPEND
        && plan.column("_change").isPresent()
        && latestView() == null) {
      session.execute("drop view if exists " + Sql.quote(name.withSuffix("_latest")));
    }
    frozen.attempt(
        () -> afterRows = session.dialect().alter(session, name, alterations, latestView()));
    String clauses = alterations.stream().map(Alteration::clause).collect(joining(", "));
    load.log("alter table", 0, start, "alter table " + plan.table() + " " + clauses);
  }

  private Alteration retype(Column column, ColumnType wanted) {
    String quoted = Sql.quote(column.name());
    String typeName = session.dialect().typeName(wanted);
    // Empty strings settle no type, and are null in any column that is not text.
    String filled = column.type().equals(ColumnType.TEXT) ? "nullif(" + quoted + ", '')" : quoted;
    // A refill needs no old value, but a user's own column may refuse null.
    boolean discard =
        (plan.refill() && !plan.foreignColumns().containsKey(column.name()))
            || session.number("select count(" + filled + ") from " + plan.table()) == 0;
    String value =
        discard
            ? "cast(null as " + typeName + ")"
            : TypeChange.cast(quoted, column.type(), wanted, typeName, plan.route().zone());
    boolean widensDate =
        column.type().equals(ColumnType.DATE) && wanted.equals(ColumnType.TIMESTAMP);
    if (!discard && !widensDate && !plan.refill()) {
      requireLossless(column, wanted, value);
    }
    return Alteration.retype(column.name(), typeName, value);
  }

  /** A change loses nothing if every value comes back from it unchanged. */
  private void requireLossless(Column column, ColumnType wanted, String value) {
    String differs =
        "cast(cast(%s as %s) as text) is distinct from cast(%s as text)"
            .formatted(value, session.dialect().typeName(column.type()), Sql.quote(column.name()));
    try {
      if (session.number("select count(*) from " + plan.table() + " where " + differs) > 0) {
        throw new TypeChange(column.name(), column.type(), wanted).refusal(plan.target(), null);
      }
    } catch (WarehouseFailure e) {
      throw new TypeChange(column.name(), column.type(), wanted).refusal(plan.target(), e);
    }
  }

  /** PostgreSQL fixes a view's columns when it is made, so it is made again as the table grows. */
  private void createLatestView() {
    View view = latestView();
    if (view != null) {
      load.runAll("create view", session.dialect().define(session, view));
    }
  }

  private @Nullable View latestView() {
    if (plan.target().strategy() != Strategy.APPEND || !plan.route().hasKey()) {
      return null;
    }
    return latestView(name, plan.marksEmptiedArrays());
  }

  /** The view of each key's newest row in an `append` table. */
  public static View latestView(TableName table, boolean marksEmptiedArrays) {
    String query =
        "select * from %s where %s_seq in (select max(_seq) from %1$s where _change <> 'older' group by _key)"
            .formatted(Sql.quote(table), marksEmptiedArrays ? "_emptied_at is null and " : "");
    return new View(table.withSuffix("_latest"), query);
  }

  /** Indexes what loads and lookups search by, and the key that users will. */
  public void index(TableLayout layout, List<String> keyColumns, List<Lookup> lookups) {
    List<List<String>> references = lookups.stream().map(Lookup::ours).toList();
    load.runAll(
        "index",
        indexes(
            session.dialect(),
            plan.target(),
            layout.columns(),
            keyColumns,
            references,
            plan.adopted()));
    session.analyze(name);
  }

  /**
   * The statements for those indexes, given the columns that each of the target's lookups reads.
   */
  public static List<String> indexes(
      Dialect dialect,
      Target target,
      List<Column> columns,
      List<String> keyColumns,
      List<List<String>> references,
      boolean adopted) {
    List<List<String>> wanted = new ArrayList<>();
    wanted.add(
        target.strategy() == Strategy.SNAPSHOT ? List.of("_snapshot_at", "_key") : List.of("_key"));
    // A user's query compares no prefix of a text, but can use the columns before it.
    List<String> key =
        indexable(columns, keyColumns).stream()
            .sorted(Comparator.comparing(column -> column.type().equals(ColumnType.TEXT)))
            .map(Column::name)
            .toList();
    boolean foundByTime =
        target.strategy() == Strategy.SCD2
            && target.config().surrogateKey() != null
            && !key.isEmpty();
    if (foundByTime) {
      wanted.add(Stream.concat(key.stream(), Stream.of("_valid_from")).toList());
    }
    if (!foundByTime
        || (key.size() == 1 && indexable(columns, key).get(0).type().equals(ColumnType.TEXT))) {
      wanted.add(key);
    }
    Stream.ofNullable(target.config().surrogateKey())
        .forEach(column -> wanted.add(List.of(Names.column(column))));
    boolean keyRepeats =
        target.config().unnest() != null
            || target.strategy().keepsEveryVersion()
            || target.strategy() == Strategy.SNAPSHOT;
    Stream<List<String>> ofRecords =
        present(columns, wanted)
            .map(
                index ->
                    keyRepeats
                        ? indexOfRepeats(dialect, target, index, adopted)
                        : dialect.index(target.table(), index, false));
    Stream<List<String>> ofReferences =
        present(columns, references).map(index -> dialect.indexReferences(target.table(), index));
    return Stream.concat(ofRecords, ofReferences).flatMap(List::stream).toList();
  }

  /** Indexes the columns of another target that a lookup matches on, where they are not its key. */
  public void indexMatchedColumns(Lookup lookup) {
    Target dimension = lookup.dimension();
    boolean adopted =
        new TargetStore(session)
            .read(dimension.name())
            .map(TargetState::model)
            .filter(TargetModel::adopted)
            .isPresent();
    load.runAll("index", indexOfRepeats(session.dialect(), dimension, lookup.theirs(), adopted));
  }

  /**
   * The statements that index columns whose values any number of rows may share. A user's own
   * column may have a type or a collation that only the index of a reference serves.
   */
  public static List<String> indexOfRepeats(
      Dialect dialect, Target target, List<Column> columns, boolean adopted) {
    return adopted
        ? dialect.indexReferences(target.table(), columns)
        : dialect.indexRepeatedKey(target.table(), columns);
  }

  private static Stream<List<Column>> present(List<Column> columns, List<List<String>> indexes) {
    return indexes.stream()
        .map(names -> indexable(columns, names))
        .filter(index -> !index.isEmpty());
  }

  /** Those of the named columns that a table has, and that an index can hold. */
  public static List<Column> indexable(List<Column> columns, List<String> names) {
    return names.stream()
        .flatMap(column -> Columns.lookupInput(columns, column).stream())
        .filter(column -> !column.type().equals(ColumnType.JSON))
        .toList();
  }

  /** The columns that hold the key of a target's records. */
  public static List<String> keyColumns(Project project, Target target, List<Field> fields) {
    return project.keyFields(project.route(target.route())).stream()
        .map(field -> target.config().unnest() == null ? field : Names.ofParent(field))
        .map(field -> Field.columnCalled(field, fields))
        .toList();
  }
}
