package dev.pannier.load;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pannier.config.Strategy;
import dev.pannier.config.Target;
import dev.pannier.error.Plural;
import dev.pannier.io.Times;
import dev.pannier.load.plan.LoadContext;
import dev.pannier.load.plan.LoadPlan;
import dev.pannier.load.plan.SnapshotPeriods;
import dev.pannier.load.plan.TypeChange;
import dev.pannier.load.rules.Lookup;
import dev.pannier.load.rules.LookupRefreshes;
import dev.pannier.load.rules.QueueUpdate;
import dev.pannier.load.rules.RuleEvaluation;
import dev.pannier.load.stage.OuterIndexes;
import dev.pannier.load.stage.Stage;
import dev.pannier.load.strategy.Strategies;
import dev.pannier.load.strategy.StrategyContext;
import dev.pannier.load.table.FrozenColumns;
import dev.pannier.load.table.NewTable;
import dev.pannier.load.table.SurrogateKeys;
import dev.pannier.load.table.TableAdoption;
import dev.pannier.load.table.TableLayout;
import dev.pannier.load.table.TargetTable;
import dev.pannier.record.RunReport;
import dev.pannier.shape.FieldCatalog;
import dev.pannier.state.ChangeLog;
import dev.pannier.state.ConfigurationVersion;
import dev.pannier.state.RouteStore;
import dev.pannier.state.RowIdentity;
import dev.pannier.state.TargetChange;
import dev.pannier.state.TargetModel;
import dev.pannier.state.TargetState;
import dev.pannier.state.TargetStore;
import dev.pannier.values.ColumnType;
import dev.pannier.values.Durations;
import dev.pannier.warehouse.Column;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.WarehouseFailure;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One load of one target: staged outside a transaction, then applied inside one. A {@link NewTable}
 * is filled inside it.
 */
final class TargetLoad {
  private static final Logger LOG = LoggerFactory.getLogger(TargetLoad.class);

  private final LoadContext load;
  private final LoadPlan plan;
  private final Target target;
  private final Session session;
  private final ConfigurationVersion provenance;
  private final long startNanos = System.nanoTime();
  private final FrozenColumns frozen;
  private final LookupRefreshes refreshes;
  private final Staging staging;
  private final boolean fillsNewTable;
  private @Nullable RuleEvaluation evaluation;
  private long loaded;
  private long newlyDead;

  private TargetLoad(
      LoadContext load, ConfigurationVersion provenance, Staging staging, boolean fillsNewTable) {
    this.load = load;
    this.plan = load.plan();
    this.target = plan.target();
    this.session = load.session();
    this.provenance = provenance;
    this.staging = staging;
    this.fillsNewTable = fillsNewTable;
    this.frozen = new FrozenColumns(plan);
    this.refreshes = new LookupRefreshes(load);
  }

  /** Types the pending versions into a temporary table, outside a transaction. */
  static TargetLoad stage(LoadContext load, ConfigurationVersion provenance, Staging staging) {
    TargetLoad staged = new TargetLoad(load, provenance, staging, NewTable.suits(load));
    LoadPlan plan = load.plan();
    plan.typeChanges().forEach(change -> change.check(load.session(), plan));
    TableAdoption.check(plan, load.session());
    if (!staged.fillsNewTable) {
      staged.stage();
    }
    return staged;
  }

  private void stage() {
    evaluation =
        RuleEvaluation.prepare(
            load,
            staging.run(
                load,
                (context, versions) ->
                    new Stage(context, frozen.limits(), versions)
                        .fill(Stage.Destination.TEMPORARY_TABLE)));
  }

  /** Stages what it cannot write straight into the table, and returns how many rows it could. */
  private long fillNewTable(Instant now) {
    AtomicLong written = new AtomicLong();
    Stage.Staged staged =
        staging.run(
            load,
            (context, versions) -> {
              NewTable table = new NewTable(context, now);
              Stage.Staged rows = table.fill(versions);
              written.set(table.rows());
              return rows;
            });
    evaluation = RuleEvaluation.prepare(load, staged);
    return written.get();
  }

  private RuleEvaluation rules() {
    return requireNonNull(evaluation);
  }

  private FieldCatalog catalog() {
    return rules().staged().catalog();
  }

  Target target() {
    return target;
  }

  /** After its transaction has failed and rolled back: whether trying again can go better. */
  boolean recoverFrom(WarehouseFailure failure) {
    if (fillsNewTable) {
      return false;
    }
    if (frozen.freeze(catalog().fields())) {
      stage();
      return true;
    }
    return rules().recoverFrom(failure) || refreshes.recoverFrom(failure);
  }

  void apply() {
    Instant last = plan.before().loadedAt();
    // Targets that look this one up find its changes by this time, so it must never repeat.
    Instant now =
        last == null || last.isBefore(Times.now()) ? Times.now() : last.plus(1, ChronoUnit.MICROS);
    long written = fillsNewTable ? fillNewTable(now) : 0;
    RuleEvaluation rules = rules();
    Stage.Staged staged = rules.staged();
    boolean anyStaged = staged.rows() > written;
    List<Lookup> lookups = rules.lookups();
    TargetTable table = new TargetTable(load, frozen);
    for (Lookup lookup : lookups) {
      if (!lookup.theirs().isEmpty() && !lookup.byKey() && lookup.seenBy(plan) == null) {
        table.indexMatchedColumns(lookup);
      }
    }
    String changes = rules.apply(lookups);
    List<Column> judged =
        rules.hasRules() ? session.columns(session.dialect().temporary(changes)) : List.of();
    long keyBase = SurrogateKeys.base(new TargetStore(session), load.project(), plan);
    TableLayout layout = TableLayout.of(load, staged, judged, lookups, keyBase);
    if (plan.keepsForeignRows()) {
      TableAdoption.requireNoOwnValues(plan, session, layout);
    }
    List<String> ownColumns = table.reconcile(layout, written > 0);
    TargetChange change = beginChange(layout, ownColumns, staged.rows());
    long emptied = 0;
    if (plan.refill()) {
      emptied =
          load.run(
              "empty",
              "delete from %s%s",
              plan.table(),
              plan.keepsForeignRows() ? " where _run_id is not null" : "");
    } else {
      OuterIndexes.fillNew(load, staged.outerIndexes(), change);
      refreshes.update(lookups, layout.columns(), now, change);
    }
    newlyDead = new QueueUpdate(load, changes, now).settle(rules);
    boolean allAccepted = !rules.hasRules() && !staged.anyProblem() && !plan.refill();
    loaded =
        allAccepted
            ? staged.liveRows()
            : written + session.number("select count(*) from " + changes + " where not _deleted");
    if (anyStaged || target.strategy() == Strategy.SNAPSHOT || plan.lacksEmptiedMarks()) {
      boolean matchedForeignRows = TableAdoption.matchRows(load, changes, layout, keyColumns());
      if (matchedForeignRows) {
        change.touchEverything();
      }
      boolean onlyNewKeys = staged.onlyNewKeys() && !matchedForeignRows;
      new Strategies(new StrategyContext(load, layout, changes, onlyNewKeys, now, change)).apply();
    }
    requireNothingLost(emptied);
    newlyDead += refreshes.updateQueue(lookups, layout.columns(), keyColumns(), now);
    if (plan.afterSeq() == 0 && anyStaged) {
      table.index(layout, keyColumns(), lookups);
    }
    table.finish();
    if (plan.afterSeq() == 0 && staged.rows() > 0) {
      new ColumnReview(plan, catalog()).refuseExcludeTypos();
    }

    checkpoint(lookups, ownColumns, keyBase, now, change);
  }

  /** Destinations are sent all of a table that is filled from its beginning, or has a new type. */
  private TargetChange beginChange(TableLayout layout, List<String> ownColumns, long rows) {
    RowIdentity identity = RowIdentity.of(target.strategy(), ownColumns);
    boolean described =
        load.isPublished()
            && plan.afterSeq() > 0
            && identity.isExactIn(plan.existing())
            && layout.columns().stream().allMatch(this::keepsItsValues);
    TargetChange change =
        TargetChange.begin(new ChangeLog(session, target.name()), identity, described, rows);
    if (described
        && layout.columns().stream().anyMatch(column -> plan.column(column.name()).isEmpty())) {
      change.addColumn();
    }
    // Every other strategy has an index on its identity already.
    if (described
        && target.strategy() == Strategy.APPEND
        && session.dialect().lacksIndex(session, target.table(), identity.columns().get(0))) {
      load.index(target.table(), identity.columnsIn(layout.columns()));
    }
    return change;
  }

  /** It does not if it gets another type, or is added again after someone has dropped it. */
  private boolean keepsItsValues(Column wanted) {
    TargetModel model = plan.before().model();
    return plan.column(wanted.name())
        .map(had -> had.type().equals(wanted.type()))
        .orElseGet(() -> model == null || !model.ownColumns().contains(wanted.name()));
  }

  private List<String> keyColumns() {
    return TargetTable.keyColumns(load.project(), target, catalog().fields());
  }

  /** A refill for a new type, other than text, must load every row that the table had. */
  private void requireNothingLost(long rowsBefore) {
    for (TypeChange change : plan.typeChanges()) {
      if (plan.refill()
          && !change.to().equals(ColumnType.TEXT)
          && (newlyDead > 0
              || session.number("select count(*) from " + plan.table()) < rowsBefore)) {
        throw change.refusal(target, null);
      }
    }
  }

  private void checkpoint(
      List<Lookup> lookups,
      List<String> ownColumns,
      long keyBase,
      Instant now,
      TargetChange change) {
    Map<String, Instant> dimensions = new HashMap<>();
    lookups.forEach(
        lookup ->
            Stream.ofNullable(lookup.dimensionLoadedAt())
                .forEach(time -> dimensions.putIfAbsent(lookup.dimension().name(), time)));
    TargetModel model =
        new TargetModel(
            target.strategy(),
            TargetModel.definitionOf(target),
            TargetModel.declaredBy(target),
            requireNonNullElse(target.config().require(), ""),
            // Only records decide which fields there are.
            plan.awaitsRecords() ? List.of() : catalog().fields(),
            ownColumns,
            plan.adopted(),
            dimensions,
            keyBase,
            TargetModel.conditionsOf(target),
            provenance,
            target.strategy() == Strategy.SNAPSHOT
                && new SnapshotPeriods(session, plan.route(), target)
                    .endsEmpty(plan.upTo().lastExtract()));
    RouteStore.Position end = plan.upTo();
    TargetState after =
        new TargetState(
            target.route(),
            end.lastSeq(),
            end.lastExtract(),
            now,
            model,
            false,
            plan.mending() ? now : plan.before().mendedAt());
    new TargetStore(session).replace(target.name(), plan.before(), after, change);
  }

  /** Says what the load did, once it has committed. */
  void report() {
    long stagedRows = rules().staged().rows();
    RunReport report = load.report();
    report.add(RunReport.Count.LOADED, loaded);
    report.add(RunReport.Count.NEW_DEAD_LETTERS, newlyDead);
    if (stagedRows > 0 || plan.refill()) {
      LOG.info(
          "{}: {} {} as {} in {}",
          target.name(),
          Plural.count(loaded, "version"),
          plan.refill() ? "loaded again from the PSA" : "loaded",
          target.strategy().written(),
          Durations.format(Duration.ofMillis(Times.millisSince(startNanos))));
    }
    if (plan.afterSeq() > 0) {
      new ColumnReview(plan, catalog()).noteGainedColumns(report);
    } else if (stagedRows > 0) {
      new ColumnReview(plan, catalog()).noteUnmatchedNames(report);
    }
  }
}
