package dev.pannier.load;

import dev.pannier.collect.FirstVersions;
import dev.pannier.config.Project;
import dev.pannier.config.Route;
import dev.pannier.config.Target;
import dev.pannier.error.Failure;
import dev.pannier.load.plan.ConfigurationGuard;
import dev.pannier.load.plan.LoadContext;
import dev.pannier.load.plan.LoadPlan;
import dev.pannier.load.rules.RuleCheck;
import dev.pannier.load.rules.Rules;
import dev.pannier.record.RawRecord;
import dev.pannier.record.RunReport;
import dev.pannier.state.ChangeLog;
import dev.pannier.state.ConfigurationVersion;
import dev.pannier.state.PublicationStore;
import dev.pannier.state.QueueStore;
import dev.pannier.state.RenameStore;
import dev.pannier.state.TargetModel;
import dev.pannier.state.TargetState;
import dev.pannier.state.TargetStore;
import dev.pannier.values.Spelling;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import dev.pannier.warehouse.Warehouse;
import dev.pannier.warehouse.WarehouseFailure;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Loads targets from the PSA. The caller holds the locks of their routes. */
public record Loader(Project project, Warehouse warehouse) {

  /** Takes what is pending and tries waiting records again, in one transaction. */
  public void load(Target target, QueueStore.@Nullable Selection deadLetters, RunReport report) {
    run(List.of(target), false, deadLetters, route -> report, Staging.FROM_PSA);
  }

  /** Begins the same for versions that are still being stored. Close it, finished or not. */
  public EarlyLoad begin(
      Target target,
      FirstVersions versions,
      QueueStore.@Nullable Selection deadLetters,
      RunReport report) {
    return EarlyLoad.start(
        target,
        versions,
        staging -> run(List.of(target), false, deadLetters, route -> report, staging));
  }

  /** Refills the targets, all in one transaction. Each must come after those that it looks up. */
  public void rebuild(List<Target> targets, Function<String, RunReport> reports) {
    run(targets, true, null, reports, Staging.FROM_PSA);
  }

  /**
   * Compiles every rule of a route's targets. It needs no lock, and changes nothing. Syntax errors
   * are always found; unknown columns and functions are found once the target has loaded a record,
   * or if there is a sample.
   *
   * @param records a sample of the source, such as {@code source.sample(1000).records()}, or none
   * @param spelling the sample's; with no records, any, such as {@code Spelling.json(route.zone())}
   * @throws Failure naming the target and the first rule that does not compile
   */
  public void checkRules(Route route, List<RawRecord> records, Spelling spelling) {
    for (Target target : route.targets()) {
      if (Rules.areAny(target.config())) {
        try (Session session = warehouse.open()) {
          naming(target, () -> new RuleCheck(project, session, target).run(records, spelling));
        }
      }
    }
  }

  /**
   * Makes `pannier.load_status` and `pannier.published` list the project's targets, and no others.
   */
  public void register() {
    Map<String, String> wanted =
        project.targets().stream().collect(Collectors.toMap(Target::name, Target::route));
    Map<String, Set<String>> destinations = new HashMap<>();
    wanted
        .keySet()
        .forEach(name -> destinations.put(name, project.settings().destinationsOf(name)));
    if (warehouse.ask(session -> new TargetStore(session).registered()).equals(destinations)) {
      return;
    }
    try (Warehouse.Lock lock = lockTargets(warehouse);
        Session session = warehouse.open();
        Warehouse.Lock publications = PublicationStore.lock(warehouse)) {
      session.transaction(
          () -> {
            new TargetStore(session).activate(wanted);
            new PublicationStore(session).activate(destinations);
            ChangeLog.prune(session);
          });
    }
  }

  private void run(
      List<Target> targets,
      boolean rebuild,
      QueueStore.@Nullable Selection deadLetters,
      Function<String, RunReport> reports,
      Staging staging) {
    try (Session session = warehouse.open()) {
      List<TargetLoad> loads = new ArrayList<>();
      for (Target target : targets) {
        RunReport report = reports.apply(target.route());
        naming(
            target, () -> prepare(session, target, rebuild, deadLetters, report, staging, loads));
      }
      if (!loads.isEmpty()) {
        commit(session, loads);
        loads.forEach(TargetLoad::report);
      }
    }
  }

  /** Stages a target's load and adds it to the others, if it has anything to do. */
  private void prepare(
      Session session,
      Target target,
      boolean rebuild,
      QueueStore.@Nullable Selection deadLetters,
      RunReport report,
      Staging staging,
      List<TargetLoad> loads) {
    Route route = project.route(target.route());
    TargetStore targets = new TargetStore(session);
    TargetState before = targets.read(target.name()).orElseThrow();
    TargetModel model = before.model();
    if (model == null || !model.definition().equals(TargetModel.definitionOf(target))) {
      Stream.concat(Stream.of(target.name()), target.dimensions().stream())
          .forEach(
              name ->
                  new RenameStore(session)
                      .refuseFormerName(RenameStore.Kind.TARGET, name, route.file()));
    }
    ConfigurationGuard guard =
        new ConfigurationGuard(session, project.folder(), target, route.file());
    ConfigurationVersion provenance =
        guard.admit(model == null ? null : model.provenance(), rebuild);
    LoadPlan plan =
        staging.adapt(LoadPlan.of(session, route, target, before, rebuild, deadLetters));
    if (plan.refill() || !plan.typeChanges().isEmpty()) {
      guard.requireCurrent();
    }
    if (plan.hasWork() || dimensionsMoved(targets, plan)) {
      createSchema(session, plan);
      String stageTable = "pannier_stage_" + loads.size();
      LoadContext load = new LoadContext(project, warehouse, session, report, plan, stageTable);
      loads.add(TargetLoad.stage(load, provenance, staging));
    } else if (model != null && !provenance.equals(model.provenance())) {
      targets.replace(target.name(), before, before.with(model.confirmedBy(target, provenance)));
    }
  }

  private static void commit(Session session, List<TargetLoad> loads) {
    while (true) {
      AtomicReference<@Nullable TargetLoad> applying = new AtomicReference<>();
      try {
        session.transaction(
            () -> {
              for (TargetLoad load : loads) {
                applying.set(load);
                naming(load.target(), load::apply);
              }
            });
        return;
      } catch (Failure e) {
        TargetLoad failed = applying.get();
        if (failed == null || !(e.getCause() instanceof WarehouseFailure refusal)) {
          throw e;
        }
        AtomicBoolean recovered = new AtomicBoolean();
        naming(failed.target(), () -> recovered.set(failed.recoverFrom(refusal)));
        if (!recovered.get()) {
          throw e;
        }
      }
    }
  }

  private static boolean dimensionsMoved(TargetStore targets, LoadPlan plan) {
    TargetModel model = plan.before().model();
    return model != null
        && !model.fields().isEmpty()
        && plan.target().dimensions().stream()
            .anyMatch(
                name ->
                    !Objects.equals(
                        targets.read(name).map(TargetState::loadedAt).orElse(null),
                        model.dimensions().get(name)));
  }

  /** Two transactions that create one schema conflict, even with IF NOT EXISTS. */
  private void createSchema(Session session, LoadPlan plan) {
    String schema = plan.target().table().schema();
    if (schema != null && plan.existing().isEmpty()) {
      try (Warehouse.Lock lock = lockTargets(warehouse)) {
        // Even IF NOT EXISTS needs the right to create schemas.
        String query =
            "select count(*) from information_schema.schemata where catalog_name ="
                + " current_database() and schema_name = ?";
        if (session.number(query, schema) == 0) {
          session.execute("create schema if not exists " + Sql.quote(schema));
        }
      }
    }
  }

  private static void naming(Target target, Runnable work) {
    try {
      work.run();
    } catch (Failure e) {
      throw new Failure("cannot load " + target.name() + ": " + e.getMessage(), e);
    }
  }

  /** The lock under which targets are entered in the state, and their schemas made. */
  public static Warehouse.Lock lockTargets(Warehouse warehouse) {
    return warehouse.lock(".targets", () -> {});
  }
}
