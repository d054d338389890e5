package dev.pannier.load;

import static java.util.Objects.requireNonNullElse;

import dev.pannier.common.Durations;
import dev.pannier.common.Failure;
import dev.pannier.common.RunReport;
import dev.pannier.common.Suggestions;
import dev.pannier.common.Times;
import dev.pannier.config.Project;
import dev.pannier.config.Strategy;
import dev.pannier.config.Target;
import dev.pannier.shape.ColumnType;
import dev.pannier.shape.Field;
import dev.pannier.shape.FieldCatalog;
import dev.pannier.shape.Names;
import dev.pannier.warehouse.Column;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import dev.pannier.warehouse.Warehouse;
import dev.pannier.warehouse.WarehouseFailure;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One load of one target: staged outside a transaction, then applied inside one. */
final class TargetLoad {
  private static final Logger LOG = LoggerFactory.getLogger(TargetLoad.class);

  private final Project project;
  private final LoadPlan plan;
  private final Target target;
  private final Session session;
  private final Statements statements;
  private final long startNanos = System.nanoTime();
  private final Warehouse warehouse;
  private final String stageTable;
  private final FrozenColumns frozen;
  private FieldCatalog catalog;
  private Stage.Staged staged;
  private Culprits culprits;
  private long loaded;
  private long newlyDead;

  TargetLoad(
      Project project,
      Warehouse warehouse,
      LoadPlan plan,
      Statements statements,
      String stageTable) {
    this.project = project;
    this.plan = plan;
    this.target = plan.target();
    this.session = statements.session();
    this.statements = statements;
    this.warehouse = warehouse;
    this.stageTable = stageTable;
    frozen = new FrozenColumns(plan);
    plan.typeChanges().forEach(change -> change.check(session, plan));
    Adoption.check(plan, session);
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
    staged = new Stage(plan, catalog, warehouse, statements.report()).fill(session, stageTable);
    culprits = new Culprits(session, staged, rows -> rules(lookups(), rows));
  }

  Target target() {
    return target;
  }

  /** Before any record has come, the columns that rules name do not exist. */
  private boolean hasRules() {
    return Rules.areAny(target.config()) && !catalog.fields().isEmpty();
  }

  private List<Lookup> lookups() {
    return hasRules()
        ? target.config().lookups().entrySet().stream()
            .map(
                entry ->
                    Lookup.of(
                        session,
                        project,
                        plan.route(),
                        entry.getKey(),
                        entry.getValue(),
                        catalog.fields()))
            .toList()
        : List.of();
  }

  /** After a failure that a value caused: whether trying again can go better. */
  boolean isolateFailures() {
    if (frozen.freeze(catalog.fields())) {
      stage();
      return true;
    }
    return hasRules() && culprits.isolate();
  }

  void apply() {
    Instant last = plan.before().loadedAt();
    // Targets that look this one up find its changes by this time, so it must never repeat.
    Instant now =
        last == null || last.isBefore(Times.now()) ? Times.now() : last.plus(1, ChronoUnit.MICROS);
    List<Lookup> lookups = lookups();
    lookups.stream()
        .filter(lookup -> !lookup.theirs().isEmpty() && !lookup.byKey() && seen(lookup) == null)
        .forEach(lookup -> statements.index(lookup.dimension().table(), lookup.theirs(), false));
    String changes = hasRules() ? applyRules(lookups) : staged.table();
    List<Column> judged =
        hasRules() ? session.columns(session.dialect().temporary(changes)) : List.of();
    TableLayout layout = TableLayout.of(plan, staged.slots(), catalog.fields(), judged, lookups);
    TargetTable table = new TargetTable(plan, statements, frozen);
    List<String> ownColumns = table.reconcile(layout);
    long emptied = 0;
    if (plan.refill()) {
      emptied = statements.run("empty", "delete from %s", plan.table());
    } else {
      lookups.forEach(lookup -> resolveAgain(lookup, layout, now));
    }
    newlyDead =
        new Holding(plan, statements, changes, now).settle(staged.anyProblem() || hasRules());
    loaded = session.number("select count(*) from " + changes + " where not _deleted");
    if (staged.rows() > 0 || target.strategy() == Strategy.SNAPSHOT) {
      boolean matchedForeignRows =
          Adoption.matchRows(plan, statements, changes, layout, keyColumns());
      Strategies.apply(
          new Apply(
              plan, layout, statements, changes, staged.onlyNewKeys() && !matchedForeignRows, now));
    }
    requireNothingLost(emptied);
    if (plan.afterSeq() == 0 && staged.rows() > 0) {
      table.index(layout, keyColumns(), lookups);
    }
    table.finish();
    checkpoint(lookups, ownColumns, now);
  }

  private String rules(List<Lookup> lookups, String rows) {
    return Rules.query(plan, staged, catalog.fields(), lookups, session, rows);
  }

  /** Returns the table of the staged rows with their extra columns and their verdicts. */
  private String applyRules(List<Lookup> lookups) {
    String table = staged.table() + "_judged";
    try {
      statements.create("apply rules", table, rules(lookups, "true"));
      return table;
    } catch (WarehouseFailure e) {
      if (!String.valueOf(e.getMessage()).matches("(?s).*column .* (not found|does not exist).*")) {
        throw e;
      }
      throw new Failure(
          String.valueOf(e.getMessage()).replaceFirst("[.!]?$", ".")
              + " Mend the rule, or if the field is yet to come, declare it under columns.",
          e);
    }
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

  private void checkpoint(List<Lookup> lookups, List<String> ownColumns, Instant now) {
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
            catalog.fields(),
            ownColumns,
            plan.adopted(),
            dimensions);
    new TargetState(target.route(), plan.upTo().lastSeq(), plan.upTo().lastExtract(), now, model)
        .replace(plan.before(), session, target.name());
  }

  /** The load of the looked-up target that our rows have been resolved against. */
  private @Nullable Instant seen(Lookup lookup) {
    TargetModel model = plan.before().model();
    return model == null ? null : model.dimensions().get(lookup.dimension().name());
  }

  private void resolveAgain(Lookup lookup, TableLayout layout, Instant now) {
    Instant seen = seen(lookup);
    if (plan.before().lastSeq() == 0
        || lookup.theirs().isEmpty()
        || Objects.equals(seen, lookup.dimensionLoadedAt())) {
      return;
    }
    Function<String, Column> input =
        name -> TableLayout.input(layout.columns(), name).orElseThrow();
    statements.run(
        "resolve again",
        """
        update %1$s as s set %2$s = %3$s, _loaded_at = %4$s, _run_id = %5$d
        where (%6$s) and s.%2$s is distinct from %3$s\
        """,
        plan.table(),
        Sql.quote(lookup.column()),
        lookup.value(input),
        Sql.literal(now),
        statements.report().runId(),
        lookup.hasChangedSince(requireNonNullElse(seen, Instant.EPOCH), input));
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
    List<String> gained =
        staged.slots().stream()
            .filter(FieldCatalog.Slot::loaded)
            .map(FieldCatalog.Slot::name)
            .filter(name -> TableLayout.find(plan.existing(), name).isEmpty())
            .toList();
    if (plan.afterSeq() > 0 && !gained.isEmpty()) {
      report.note(
          "%s has gained the column(s) %s. If the source only renamed a field, the old column is now empty in new versions; new_columns: fail would stop such a load."
              .formatted(target.name(), String.join(", ", gained)));
    }
    if (plan.afterSeq() == 0 && staged.rows() > 0) {
      List<Field> fields = catalog.fields();
      Stream<String> ignored =
          target.config().ignore().stream()
              .filter(
                  written ->
                      !target.config().derive().containsKey(written)
                          && fields.stream().noneMatch(field -> field.isWithin(written)));
      Stream.concat(catalog.unmatched().stream(), ignored)
          .forEach(
              written ->
                  report.note(
                      "%s: no record so far has the field '%s'. %s"
                          .formatted(
                              target.name(),
                              written,
                              Suggestions.hint(
                                  written, fields.stream().map(Field::column).toList()))
                          .strip()));
    }
  }
}
