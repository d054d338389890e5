package dev.pannier.app;

import dev.pannier.alert.Alerts;
import dev.pannier.camel.AlertRoutes;
import dev.pannier.camel.CamelRuntime;
import dev.pannier.camel.TemplateInstances;
import dev.pannier.collect.RedactionChange;
import dev.pannier.config.Project;
import dev.pannier.config.Route;
import dev.pannier.load.Loader;
import dev.pannier.mend.NewRoutes;
import dev.pannier.record.Progress;
import dev.pannier.record.RunReport;
import dev.pannier.source.CamelRoutes;
import dev.pannier.source.Source;
import dev.pannier.source.SourceContext;
import dev.pannier.source.camel.CamelSource;
import dev.pannier.state.RouteStore;
import dev.pannier.state.RunStatus;
import dev.pannier.state.TargetStore;
import dev.pannier.status.RunResult;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Warehouse;
import dev.pannier.warehouse.WarehouseFailure;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** A project at work: its warehouse, its sources and the Camel context that runs them. */
public final class Engine implements AutoCloseable {
  /** Longer than a source's usual time-outs, which name the cause better. */
  public static final Duration STUCK_AFTER = Duration.ofMinutes(30);

  private final Project project;
  private final Progress progress;
  private final ReferenceCounted<Warehouse> warehouse;
  private final CamelRuntime camel;
  private final Loader loader;
  private final Alerts alerts;
  private final ReferenceCounted<StuckRunMonitor> stuck;
  private final CamelRoutes camelRoutes;
  private final Set<RouteRun> active;
  private final Sources sources;
  private volatile boolean registered;

  /** Checks every source's configuration. Nothing is opened or started yet. */
  public Engine(Project project, Progress progress) {
    this(project, progress, STUCK_AFTER);
  }

  /** The same, with how long a run may make no progress before it is announced as stuck. */
  public Engine(Project project, Progress progress, Duration stuckAfter) {
    this(project, progress, stuckAfter, new CamelRuntime(CamelRuntime.classesOf(project.folder())));
  }

  /** The same, on a Camel runtime that it will close. */
  public Engine(Project project, Progress progress, Duration stuckAfter, CamelRuntime camel) {
    this.project = project;
    this.progress = progress;
    this.active = ConcurrentHashMap.newKeySet();
    this.warehouse = warehouseOf(project);
    this.camel = camel;
    this.camelRoutes = new TemplateInstances(camel::context);
    this.loader = new Loader(project, warehouse());
    this.alerts = new Alerts(project, commonWarehouse(), new AlertRoutes.Sender(camelRoutes));
    this.stuck =
        new ReferenceCounted<>(new StuckRunMonitor(alerts, stuckAfter), StuckRunMonitor::close);
    this.sources = checkedSources(Map.of());
  }

  private Engine(Project project, Engine earlier) {
    this.project = project;
    this.progress = earlier.progress;
    this.active = earlier.active;
    boolean same = project.settings().warehouse().equals(earlier.project.settings().warehouse());
    this.warehouse = same ? earlier.warehouse.retain() : warehouseOf(project);
    this.camel = new CamelRuntime(earlier.classes());
    this.camelRoutes = new TemplateInstances(camel::context);
    this.loader = new Loader(project, warehouse());
    this.alerts = earlier.alerts;
    this.stuck = earlier.stuck.retain();
    this.sources = checkedSources(earlier.sources.camelSources());
  }

  /**
   * An engine for a changed configuration of this project, which can work beside this one. They
   * share the alerts, and the warehouse if its settings are the same. Each is closed by itself.
   */
  public Engine successor(Project changed) {
    return new Engine(changed, this);
  }

  /** Makes the alerts, which all successors share, go where this engine's configuration says. */
  public void directAlerts() {
    alerts.configure(project, commonWarehouse(), new AlertRoutes.Sender(camelRoutes));
  }

  private static ReferenceCounted<Warehouse> warehouseOf(Project project) {
    return new ReferenceCounted<>(
        Warehouses.of(project.settings().warehouse(), project.folder()), Warehouse::close);
  }

  private @Nullable Warehouse commonWarehouse() {
    return Warehouses.isServer(project.settings().warehouse()) ? warehouse() : null;
  }

  private Sources checkedSources(Map<String, CamelSource> earlier) {
    try {
      Sources made = new Sources(new SourceContext(project, warehouse(), camelRoutes), earlier);
      made.check();
      return made;
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  public Project project() {
    return project;
  }

  public Warehouse warehouse() {
    return warehouse.get();
  }

  public Source source(Route route) {
    return sources.of(route);
  }

  /** The source of a route that the project does not have, made anew each time. */
  public Source draftSource(Route route) {
    return sources.records(route);
  }

  public SourceContext sourceContext() {
    return sources.context();
  }

  public Loader loader() {
    return loader;
  }

  /** Registers the project's targets before its first run, and again if a route's own are not. */
  void register(Route route) {
    if (!registered || !warehouse().ask(session -> new TargetStore(session).areActive(route))) {
      loader.register();
      registered = true;
    }
  }

  public Alerts alerts() {
    return alerts;
  }

  /** The routes that are stuck, under this engine or another of its line, and on what. */
  public Map<String, String> stuckRoutes() {
    return stuck.get().problems();
  }

  /** Begins to watch some of a route's work, which is announced if it gets stuck. */
  StuckRunMonitor.Watch watch(Route route, String doing) {
    return stuck.get().watch(project, route, doing);
  }

  /** Does some of a route's work outside a run, under such a watch. */
  public <T> T watching(Route route, String doing, Supplier<T> work) {
    try (StuckRunMonitor.Watch watch = watch(route, doing)) {
      return work.get();
    }
  }

  /** What `pannier:` can send to, by route. */
  public Map<String, CamelSource> camelSources() {
    return sources.camelSources();
  }

  public ClassLoader classes() {
    return camel.classes();
  }

  Progress progress() {
    return progress;
  }

  /** Runs the routes in order. One that fails stops only those that come `after` it, or from it. */
  public List<RunResult> run(List<Route> routes, Job job) {
    routes.forEach(route -> job.options().asOfIn(route.zone()));
    if (job.collects()) {
      routes.forEach(this::source);
    }
    List<StuckRunMonitor.Watch> waiting =
        routes.stream().map(route -> watch(route, "waiting for the warehouse")).toList();
    try {
      checkIdentities(routes);
    } finally {
      waiting.forEach(StuckRunMonitor.Watch::close);
    }
    List<RunResult> results = new ArrayList<>();
    Set<String> failed = new HashSet<>();
    for (Route route : routes) {
      RunResult result = run(route, job, Dependents.blocker(route, job, failed).orElse(null));
      if (result.status() == RunStatus.FAILED) {
        failed.add(route.name());
      }
      results.add(result);
    }
    if (job.loads()) {
      List<String> ran =
          routes.stream().map(Route::name).filter(name -> !failed.contains(name)).toList();
      for (String name : new Dependents(project).toLoadAfterRunning(ran)) {
        results.add(run(project.route(name), Job.LOAD, null));
      }
    }
    if (job.collects() && job.loads() && results.stream().anyMatch(result -> result.runId() != 0)) {
      Retention.pruneInPassing(
          project, warehouse(), route -> routes.contains(route) && !failed.contains(route.name()));
    }
    return results;
  }

  /**
   * Refuses, before anything runs, a change of name or key that stored records would not survive.
   */
  public void checkIdentities(List<Route> routes) {
    try (Session session = warehouse().open()) {
      new NewRoutes(session, project).check(routes);
      routes.forEach(route -> new RouteStore(session, route).checkIdentity());
      if (project.unset().stream().noneMatch(variable -> variable.isUnder("mask_key"))) {
        RedactionChange.requireSameKey(session, project.settings().maskKey());
      }
    } catch (WarehouseFailure unreachable) {
      // Each route meets the same failure when it begins, and reports it as its own.
      LoggerFactory.getLogger(Engine.class).debug("the warehouse cannot be reached", unreachable);
    }
  }

  RunResult run(Route route, Job job, @Nullable String blocker) {
    RunAttempt attempt = new RunAttempt(this, route, blocker == null ? job : Job.COLLECT, blocker);
    RunOutcome outcome = attempt.makeIf(() -> true).orElseThrow();
    alerts.deliver();
    return outcome.result();
  }

  /** Runs a route if that is still wanted once its lock is in hand. Its alerts are only noted. */
  public Optional<RunOutcome> runIf(Route route, Job job, BooleanSupplier wanted) {
    return new RunAttempt(this, route, job, null).makeIf(wanted);
  }

  CamelRoutes camelRoutes() {
    return camelRoutes;
  }

  Set<RouteRun> activeRuns() {
    return active;
  }

  /** The ID of the run that this process is making of a route. */
  public Optional<Long> activeRun(String route) {
    return active.stream()
        .map(RouteRun::report)
        .filter(report -> report.route().equals(route))
        .map(RunReport::runId)
        .findFirst();
  }

  /** Brings the run log up to date with a run, if this process is making it. */
  public void flushRun(long runId) {
    active.stream().filter(run -> run.report().runId() == runId).forEach(RouteRun::flush);
  }

  /** Marks the runs in progress as interrupted, for a process that is about to end. */
  public void abandonRuns() {
    active.forEach(RouteRun::interrupt);
  }

  @Override
  public void close() {
    try (warehouse;
        stuck) {
      camel.close();
    }
  }
}
