package dev.pannier.load;

import static java.util.Objects.requireNonNullElse;

import dev.pannier.config.Project;
import dev.pannier.config.Strategy;
import dev.pannier.config.Target;
import dev.pannier.io.Times;
import dev.pannier.record.RunReport;
import dev.pannier.shape.Field;
import dev.pannier.shape.FieldCatalog;
import dev.pannier.values.ColumnType;
import dev.pannier.values.Durations;
import dev.pannier.values.Names;
import dev.pannier.warehouse.Column;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Warehouse;
import dev.pannier.warehouse.WarehouseFailure;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One load of one target: staged outside a transaction, then applied inside one. */
final class TargetLoad {
  private static final Logger LOG = LoggerFactory.getLogger(TargetLoad.class);

  private final Project project;
  private final LoadPlan plan;
  private final Target target;
  private final Session session;
  private final LoggedStatements statements;
  private final long startNanos = System.nanoTime();
  private final Warehouse warehouse;
  private final String stageTable;
  private final FrozenColumns frozen;
  private final ConfigurationVersion provenance;
  private final LookupRefreshes resolutions;
  private FieldCatalog catalog;
  private Stage.Staged staged;
  private RuleEvaluation judging;
  private long loaded;
  private long newlyDead;

  TargetLoad(
      Project project,
      Warehouse warehouse,
      LoadPlan plan,
      ConfigurationVersion provenance,
      LoggedStatements statements,
      String stageTable) {
    this.project = project;
    this.plan = plan;
    this.target = plan.target();
    this.session = statements.session();
    this.statements = statements;
    this.warehouse = warehouse;
    this.stageTable = stageTable;
    this.provenance = provenance;
    resolutions = new LookupRefreshes(plan, statements, stageTable);
    frozen = new FrozenColumns(plan);
    plan.typeChanges().forEach(change -> change.check(session, plan));
    TableAdoption.check(plan, session);
    stage();
  }

  private void stage() {
    catalog =
        new FieldCatalog(
            TargetFields.of(
                project, target, plan.foreignColumns(), session.dialect().forbiddenColumns()),
            plan.knownFields(),
            plan.refill(),
            frozen.limits());
    if (plan.awaitsRecords()) {
      AnnouncedColumns.addTo(catalog, session, plan);
    }
    staged = new Stage(plan, catalog, warehouse, statements.report()).fill(session, stageTable);
    judging = new RuleEvaluation(project, plan, staged, catalog.fields(), statements);
  }

  Target target() {
    return target;
  }

  /** After its transaction has failed and rolled back: whether trying again can go better. */
  boolean recoverFrom(WarehouseFailure failure) {
    if (frozen.freeze(catalog.fields())) {
      stage();
      return true;
    }
    return judging.recoverFrom(failure) || resolutions.recoverFrom(failure);
  }

  void apply() {
    Instant last = plan.before().loadedAt();
    // Targets that look this one up find its changes by this time, so it must never repeat.
    Instant now =
        last == null || last.isBefore(Times.now()) ? Times.now() : last.plus(1, ChronoUnit.MICROS);
    List<Lookup> lookups = judging.lookups();
    lookups.stream()
        .filter(
            lookup -> !lookup.theirs().isEmpty() && !lookup.byKey() && lookup.seenBy(plan) == null)
        .forEach(lookup -> statements.index(lookup.dimension().table(), lookup.theirs(), false));
    String changes = judging.apply(lookups);
    List<Column> judged =
        judging.hasRules() ? session.columns(session.dialect().temporary(changes)) : List.of();
    long keyBase = SurrogateKeys.base(session, project, plan);
    TableLayout layout = TableLayout.of(plan, staged.slots(), catalog.fields(), judged, lookups);
    layout = OuterIndexes.addTo(layout, staged.outerIndexes());
    layout = EmptiedArrays.withMark(plan, SurrogateKeys.from(keyBase, target, layout));
    TargetTable table = new TargetTable(plan, statements, frozen);
    List<String> ownColumns = table.reconcile(layout);
    long emptied = 0;
    if (plan.refill()) {
      emptied = statements.run("empty", "delete from %s", plan.table());
    } else {
      OuterIndexes.fillNew(plan, staged.outerIndexes(), statements);
      resolutions.update(lookups, layout, now);
    }
    newlyDead =
        new QueueUpdate(plan, statements, changes, now)
            .settle(staged.anyProblem() || judging.hasRules());
    loaded = session.number("select count(*) from " + changes + " where not _deleted");
    if (staged.rows() > 0
        || target.strategy() == Strategy.SNAPSHOT
        || EmptiedArrays.areUnmarked(plan)) {
      boolean matchedForeignRows =
          TableAdoption.matchRows(plan, statements, changes, layout, keyColumns());
      Strategies.apply(
          new StrategyContext(
              plan, layout, statements, changes, staged.onlyNewKeys() && !matchedForeignRows, now));
    }
    requireNothingLost(emptied);
    newlyDead += resolutions.updateQueue(lookups, layout, keyColumns(), now);
    if (plan.afterSeq() == 0 && staged.rows() > 0) {
      table.index(layout, keyColumns(), lookups);
    }
    table.finish();
    if (plan.afterSeq() == 0 && staged.rows() > 0) {
      ExcludeTypoCheck.refuse(target.config(), catalog);
    }

    checkpoint(lookups, ownColumns, keyBase, now);
  }

  private List<String> keyColumns() {
    return project.keyFields(plan.route()).stream()
        .map(field -> target.config().unnest() == null ? field : Names.ofParent(field))
        .map(field -> Field.columnCalled(field, catalog.fields()))
        .toList();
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
      List<Lookup> lookups, List<String> ownColumns, long keyBase, Instant now) {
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
            plan.awaitsRecords() ? List.of() : catalog.fields(),
            ownColumns,
            plan.adopted(),
            dimensions,
            keyBase,
            TargetModel.conditionsOf(target),
            provenance,
            target.strategy() == Strategy.SNAPSHOT
                && SnapshotStrategy.endsEmpty(
                    session, plan.route(), target, plan.upTo().lastExtract()));
    new TargetState(target.route(), plan.upTo().lastSeq(), plan.upTo().lastExtract(), now, model)
        .replace(plan.before(), session, target.name());
  }

  /** Says what the load did, once it has committed. */
  void tell() {
    RunReport report = statements.report();
    report.add(RunReport.Count.LOADED, loaded);
    report.add(RunReport.Count.NEW_DEAD_LETTERS, newlyDead);
    if (staged.rows() > 0 || plan.refill()) {
      LOG.info(
          "{}: {} rows {} as {} in {}",
          target.name(),
          loaded,
          plan.refill() ? "loaded again from the PSA" : "loaded",
          target.strategy().written(),
          Durations.format(Duration.ofMillis(Times.millisSince(startNanos))));
    }
    if (plan.afterSeq() > 0) {
      LoadNotes.gainedColumns(plan, catalog, report);
    } else if (staged.rows() > 0) {
      LoadNotes.unmatchedNames(target, catalog, report);
    }
  }
}
