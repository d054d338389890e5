package dev.pannier.load.plan;

import dev.pannier.config.Route;
import dev.pannier.config.Strategy;
import dev.pannier.config.Target;
import dev.pannier.error.Failure;
import dev.pannier.record.Field;
import dev.pannier.state.HeldVersions;
import dev.pannier.state.QueueStore;
import dev.pannier.state.RouteStore;
import dev.pannier.state.TargetModel;
import dev.pannier.state.TargetState;
import dev.pannier.state.TargetStore;
import dev.pannier.values.ColumnType;
import dev.pannier.warehouse.Column;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What one load of one target has to do. A first load, a delta, a retry and a rebuild differ only
 * in the PSA rows that they are given.
 *
 * @param existing the table's columns now; none if there is no table
 * @param refill whether the table is emptied and loaded from the PSA's beginning
 * @param mending whether that is because its PSA or a looked-up target's has been changed, so that
 *     a looked-up key in the table may be one that the row would not have found
 * @param keepsForeignRows whether the refill leaves the rows that Pannier never wrote
 * @param retried a subquery for the held PSA rows to try again, if there are any
 * @param deadLetters those that are tried again, or null for none
 * @param keptPeriods in a snapshot's refill, those of its old periods that it is to have; null for
 *     all
 */
public record LoadPlan(
    Route route,
    Target target,
    TargetState before,
    RouteStore.Position upTo,
    List<Column> existing,
    boolean refill,
    boolean mending,
    boolean keepsForeignRows,
    @Nullable String retried,
    List<TypeChange> typeChanges,
    QueueStore.@Nullable Selection deadLetters,
    @Nullable Set<Instant> keptPeriods) {
  public static LoadPlan of(
      Session session,
      Route route,
      Target target,
      TargetState before,
      boolean rebuild,
      QueueStore.@Nullable Selection deadLetters) {
    List<Column> existing = session.columns(target.table());
    TargetModel model = before.model();
    RouteStore.Position upTo = new RouteStore(session, route).position();
    if (rebuild
        && upTo.lastSeq() == 0
        && !existing.isEmpty()
        && session.number("select count(*) from " + Sql.quote(target.table())) > 0) {
      throw new Failure(
          "the route %s has collected nothing yet, so a rebuild would only empty the table. Run pannier collect %1$s first."
              .formatted(route.name()));
    }
    boolean redefined = rebuild || (model != null && needsRefill(target, before, model, existing));
    List<TypeChange> typeChanges =
        redefined || model == null ? List.of() : TypeChange.of(target, model);
    boolean mending =
        model != null
            && (before.stale() || dropsUndoneFields(before, upTo) || looksUpMended(session, model));
    boolean refill =
        redefined
            || mending
            || (model != null
                && !model.adopted()
                && (typeChanges.stream().anyMatch(TypeChange::needsOriginals)
                    || model.lacksConditionOf(target)
                    || model.mayLackNestedElements()))
            || (model != null && hasLostLastPeriod(session, route, target, before, model));
    boolean keepsPeriods =
        refill
            && !rebuild
            && !existing.isEmpty()
            && model != null
            && model.strategy() == Strategy.SNAPSHOT
            && model.defined().period() == target.period();
    QueueStore.Selection chosen = rebuild || mending ? QueueStore.Selection.ALL : deadLetters;
    String held = new HeldVersions(session, target.name()).toRetry(chosen);
    boolean anyHeld = !refill && session.number("select count(*) from " + held + " h") > 0;
    String retried = anyHeld ? held : null;
    Set<Instant> kept = keepsPeriods ? new SnapshotPeriods(session, route, target).loaded() : null;
    return new LoadPlan(
        route,
        target,
        before,
        upTo,
        existing,
        refill,
        mending,
        model != null && mending && !redefined && model.adopted(),
        retried,
        typeChanges,
        chosen,
        kept);
  }

  /** A plan that takes no rows, for trying a target's rules. */
  public static LoadPlan idle(Session session, Route route, Target target) {
    TargetState unloaded = new TargetState(route.name(), 0, 0, null, null, false, null);
    TargetState before = new TargetStore(session).read(target.name()).orElse(unloaded);
    RouteStore.Position upTo = new RouteStore(session, route).position();
    List<Column> existing = session.columns(target.table());
    return new LoadPlan(
        route, target, before, upTo, existing, false, false, false, null, List.of(), null, null);
  }

  /** Whether the table has kept the columns of an undone extract, and now records have come. */
  private static boolean dropsUndoneFields(TargetState before, RouteStore.Position upTo) {
    TargetModel model = before.model();
    return model != null
        && upTo.lastSeq() > before.lastSeq()
        && model.fields().stream().anyMatch(Field::wasTakenBack);
  }

  private static boolean looksUpMended(Session session, TargetModel model) {
    return model.dimensions().entrySet().stream()
        .anyMatch(
            seen ->
                new TargetStore(session)
                    .read(seen.getKey())
                    .map(TargetState::mendedAt)
                    .filter(seen.getValue()::isBefore)
                    .isPresent());
  }

  /** Each period of a snapshot starts as a copy of the last. */
  private static boolean hasLostLastPeriod(
      Session session, Route route, Target target, TargetState before, TargetModel model) {
    boolean lost =
        model.strategy() == Strategy.SNAPSHOT
            && before.lastSeq() > 0
            && !model.endsEmpty()
            && new SnapshotPeriods(session, route, target).endsEmpty(before.lastExtract());
    if (lost && model.adopted()) {
      throw new Failure(
          "its last period has been deleted, and the next starts from it." + remedy(target));
    }
    return lost;
  }

  private static String remedy(Target target) {
    return " Run pannier rebuild " + target.name() + " to replace its rows from the PSA.";
  }

  /** Rows loaded under another definition would be silently wrong, so they are loaded again. */
  private static boolean needsRefill(
      Target target, TargetState before, TargetModel model, List<Column> existing) {
    if (existing.isEmpty()) {
      return true;
    }
    String remedy = remedy(target);
    if (!before.route().equals(target.route())) {
      throw new Failure("its rows came from the route '" + before.route() + "'." + remedy);
    }
    Set<Strategy> alike = EnumSet.of(Strategy.MIRROR, Strategy.REPLACE, Strategy.TRUNCATE);
    if (model.strategy() != target.strategy()
        && !(alike.contains(model.strategy()) && alike.contains(target.strategy()))) {
      throw new Failure(
          "it was loaded as %s, and is now %s.%s"
              .formatted(model.strategy().written(), target.strategy().written(), remedy));
    }
    boolean redefined = !model.definition().equals(TargetModel.definitionOf(target));
    if (redefined && model.adopted()) {
      throw new Failure(
          "its definition has changed, and the table may hold rows that are not Pannier's."
              + remedy);
    }
    return redefined;
  }

  /** What has been learned of the fields, unless the target now has other records. */
  public List<Field> knownFields() {
    TargetModel model = before.model();
    if (model == null || !before.hasRecordsOf(target)) {
      return List.of();
    }
    return dropsUndoneFields(before, upTo)
        ? model.fields().stream().filter(field -> !field.wasTakenBack()).toList()
        : model.fields();
  }

  /** Whether the target has never been loaded, has no table, and now has records. */
  public boolean isFirstOfNewTable() {
    return before.model() == null
        && existing.isEmpty()
        && !refill
        && retried == null
        && !awaitsRecords();
  }

  /** The same plan, for when the route has collected so far. */
  public LoadPlan reaching(RouteStore.Position end) {
    return new LoadPlan(
        route,
        target,
        before,
        end,
        existing,
        refill,
        mending,
        keepsForeignRows,
        retried,
        typeChanges,
        deadLetters,
        keptPeriods);
  }

  /** Whether the route has given no record yet, so that only its source can name the columns. */
  public boolean awaitsRecords() {
    return upTo.lastSeq() == 0;
  }

  public boolean needsCursorTimes() {
    return target.strategy() == Strategy.SCD2;
  }

  public long afterSeq() {
    return refill ? 0 : before.lastSeq();
  }

  public long afterExtract() {
    return refill ? 0 : before.lastExtract();
  }

  /** Whether the table is the user's own, rather than one that Pannier made. */
  public boolean adopted() {
    return !existing.isEmpty() && (before.model() == null || before.model().adopted());
  }

  /** Whether the table has a column that Pannier added. */
  public boolean ownsColumn(String name) {
    return column(name).isPresent() && !foreignColumns().containsKey(name);
  }

  /** The columns that Pannier did not add, whose types it has to live with. */
  public Map<String, ColumnType> foreignColumns() {
    List<String> own = before.model() == null ? List.of() : before.model().ownColumns();
    return existing.stream()
        .filter(column -> !own.contains(column.name()))
        .collect(Collectors.toMap(Column::name, Column::type));
  }

  /** Whether there are rows to take, or the table itself has to change. */
  public boolean hasWork() {
    TargetModel model = before.model();
    if (model == null) {
      return upTo.lastExtract() > 0 || (refill && !existing.isEmpty());
    }
    return refill
        || retried != null
        || upTo.lastSeq() > before.lastSeq()
        || ((target.strategy() == Strategy.SNAPSHOT || awaitsRecords())
            && upTo.lastExtract() > before.lastExtract())
        || lacksEmptiedMarks()
        || !model.declared().equals(TargetModel.declaredBy(target));
  }

  public Optional<Column> column(String name) {
    return Columns.find(existing, name);
  }

  /** Under `unnest` into `append`, the rows of an array that has been emptied need a mark. */
  public boolean marksEmptiedArrays() {
    return target.strategy() == Strategy.APPEND
        && target.config().unnest() != null
        && route.hasKey();
  }

  /** Whether the table was loaded without that mark. */
  public boolean lacksEmptiedMarks() {
    return marksEmptiedArrays() && column("_emptied_at").isEmpty();
  }

  public String table() {
    return Sql.quote(target.table());
  }
}
