package dev.pannier.serve;

import dev.pannier.alert.Condition;
import dev.pannier.app.Engine;
import dev.pannier.app.Job;
import dev.pannier.app.ReferenceCounted;
import dev.pannier.app.Retention;
import dev.pannier.camel.HousekeepingRoutes;
import dev.pannier.camel.ScheduleRoutes;
import dev.pannier.camel.ServeContext;
import dev.pannier.config.Project;
import dev.pannier.config.RetentionConfig;
import dev.pannier.config.Route;
import dev.pannier.error.Failure;
import dev.pannier.io.Times;
import dev.pannier.status.Cause;
import dev.pannier.status.Health;
import dev.pannier.status.Overview;
import dev.pannier.status.RunCounters;
import dev.pannier.status.RunResult;
import dev.pannier.warehouse.Warehouse;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A project that runs by itself: what `serve` starts, and what its web page asks. */
public final class Service {
  private static final Logger LOG = LoggerFactory.getLogger(Service.class);
  private static final Duration GRACE = Duration.ofSeconds(8);
  private static final Duration PRUNE_AT_LEAST = Duration.ofHours(1);
  private static final Duration PRUNE_AT_MOST = Duration.ofSeconds(10);

  private static final Duration CAMEL_GRACE = Duration.ofSeconds(6);

  private static final Duration SCHEDULER_STOPPED_AFTER = Duration.ofMinutes(1);

  /** A scheduler that fails with the warehouse needs no alert of its own, nor one that retries. */
  private static final Duration SCHEDULER_ANNOUNCED_AFTER = Duration.ofMinutes(1);

  /** What stands for the route in an alert about `serve` itself. */
  private static final String SERVE = "serve";

  static final Outage STUCK =
      new Outage("runs stuck", "Every run in progress is stuck, so no other can start.");

  private final LiveConfiguration configuration;
  private final Set<String> jars;
  private final Overview overview;
  private final RunCounters counters = new RunCounters();
  private final Runner runner;
  private final Workers workers;
  private final Schedules schedules;
  private final Watchdog watchdog;
  private final Actions actions;
  private final Publishers publishers;
  private final ServeContext camel = new ServeContext();
  private final ScheduleRoutes scheduleRoutes = new ScheduleRoutes(SCHEDULER_STOPPED_AFTER);
  private final HousekeepingRoutes housekeeping;
  private final Map<Condition, Optional<String>> noted = new ConcurrentHashMap<>();

  /** By route, its last run if that failed before the run log had it. */
  private final Map<String, RunResult> neverBegan = new ConcurrentHashMap<>();

  private Instant prunedAt = Instant.EPOCH;
  private Instant schedulerGoodAt = Instant.now();

  /** Why no run can start. Anyone may see the status, and those who may see the page the reason. */
  public record Outage(String status, String reason) {}

  /**
   * How long `serve` waits before it draws a conclusion.
   *
   * @param settle for the project's files to stay the same, before it takes them up
   * @param stuck for a run to make progress, before it announces that it is stuck
   * @param session for the warehouse to give a page or an action a session, before it says why
   *     there is none
   */
  record Timeouts(Duration settle, Duration stuck, Duration session) {
    static final Timeouts USUAL =
        new Timeouts(Duration.ofSeconds(2), Engine.STUCK_AFTER, Overview.TO_OPEN);
  }

  /** Reads the project and checks it against the warehouse, which may take a wait. Runs nothing. */
  public Service(Path folder, Map<String, String> environment) {
    this(folder, environment, Timeouts.USUAL);
  }

  Service(Path folder, Map<String, String> environment, Timeouts timeouts) {
    this.jars = jars(folder);
    this.configuration = new LiveConfiguration(folder, environment, timeouts, this::takeUp);
    this.overview =
        new Overview(this::project, this::warehouse, this::unloggedCauses, timeouts.session());
    this.runner = new Runner(configuration, this::afterRun);
    this.workers = new Workers(configuration.engine(), runner);
    this.schedules = new Schedules(workers, runner, scheduleRoutes);
    this.watchdog = new Watchdog(configuration, overview, workers);
    this.actions = new Actions(this, configuration, workers, runner);
    this.publishers = new Publishers(configuration, workers.routes(), overview::invalidate);
    this.housekeeping =
        new HousekeepingRoutes(
            new HousekeepingRoutes.Tasks(
                configuration::refresh,
                workers::noticeChangedFolders,
                configuration.upstream()::step,
                schedules::step,
                watchdog::step,
                this::alert,
                this::pruneIfDue,
                publishers::step));
    var unused = overview.readPatiently(Times.now());
  }

  private static Set<String> jars(Path folder) {
    return ProjectFiles.list(folder, "lib", name -> name.endsWith(".jar"));
  }

  /** Starts everything. What needs the warehouse keeps trying while that is out of reach. */
  public void start() {
    camel.start(workers.routes(), scheduleRoutes);
    workers.takeUp(configuration.engine());
    camel.add(housekeeping);
    configuration.upstream().start();
  }

  private void takeUp(Engine engine) {
    workers.takeUp(engine);
    runner.endPauses();
    overview.invalidate();
  }

  private void alert() {
    try {
      note(Condition.CONFIGURATION, configuration.problem());
      Optional<String> problem = schedules.problem();
      if (problem.isEmpty() || overview.trouble().isPresent()) {
        schedulerGoodAt = Instant.now();
      }
      if (problem.isEmpty()
          || schedulerGoodAt.plus(SCHEDULER_ANNOUNCED_AFTER).isBefore(Instant.now())) {
        note(Condition.SCHEDULER, problem);
      }
    } finally {
      deliverAlerts();
    }
  }

  private void note(Condition condition, Optional<String> problem) {
    if (!problem.equals(noted.get(condition))) {
      configuration.engine().alerts().note(SERVE, condition, problem.orElse(null));
      noted.put(condition, problem);
    }
  }

  private void deliverAlerts() {
    try (ReferenceCounted<Engine> engine = configuration.hold()) {
      engine.get().alerts().deliver();
    }
  }

  private void afterRun(Job job, RunResult result) {
    counters.add(result);
    if (result.runId() == 0) {
      neverBegan.put(result.route(), result);
    } else {
      neverBegan.remove(result.route());
    }
    if (job.loads()) {
      publishers.loaded();
    }
    overview.invalidate();
    workers.followUps().after(job, result);
  }

  /** What is wrong with routes and is not in the run log. */
  private Map<String, List<Cause>> unloggedCauses() {
    Map<String, List<Cause>> causes = new HashMap<>();
    BiConsumer<String, String> add =
        (route, text) ->
            causes
                .computeIfAbsent(route, any -> new ArrayList<>())
                .add(Cause.of(Health.FAILED, text));
    neverBegan.values().removeIf(this::hasRunSince);
    neverBegan.forEach(
        (route, run) -> add.accept(route, "Its last run could not begin: " + run.logged().error()));
    configuration
        .engine()
        .stuckRoutes()
        .forEach((route, problem) -> add.accept(route, "A run is stuck: " + problem));
    return causes;
  }

  /** The later run may be another process's. */
  private boolean hasRunSince(RunResult failed) {
    return Optional.ofNullable(overview.last().state())
        .flatMap(state -> state.route(failed.route()))
        .flatMap(route -> route.facts().lastRun())
        .filter(run -> run.startedAt().isAfter(failed.logged().startedAt()))
        .isPresent();
  }

  private void pruneIfDue() {
    RetentionConfig retention = project().settings().retention();
    Duration shortest =
        Collections.min(List.of(PRUNE_AT_LEAST, retention.archive(), retention.runs()));
    if (prunedAt.plus(Collections.max(List.of(PRUNE_AT_MOST, shortest))).isBefore(Instant.now())) {
      prunedAt = Instant.now();
      Retention.pruneInPassing(project(), warehouse(), route -> true);
    }
  }

  public Project project() {
    return configuration.project();
  }

  public Warehouse warehouse() {
    return configuration.engine().warehouse();
  }

  public Overview overview() {
    return overview;
  }

  public RunCounters counters() {
    return counters;
  }

  /** Why no run can start, if none can. It waits for nothing, and has the warehouse looked at. */
  public Optional<Outage> outage() {
    watchdog.lookSoon();
    return overview
        .trouble()
        .map(reason -> new Outage("warehouse unreachable", reason))
        .or(() -> schedules.problem().map(reason -> new Outage("scheduler stopped", reason)))
        .or(() -> Optional.of(STUCK).filter(stuck -> runner.isEverySlotStuck()));
  }

  /** What to tell a person about changes that are not in use, and about runs that are stuck. */
  public List<String> notices() {
    List<String> notices = new ArrayList<>();
    configuration.problem().ifPresent(problem -> notices.add("serve: " + problem));
    if (configuration.upstream().isChanging()) {
      notices.add("The changed Camel routes start once the messages on their way are stored.");
    }
    if (!jars(project().folder()).equals(jars)) {
      notices.add("The jars in lib/ have changed. Restart serve to use them.");
    }
    Map<String, String> stuck = configuration.engine().stuckRoutes();
    stuck.forEach((route, problem) -> notices.add(route + ": " + problem));
    return notices;
  }

  /** Whether this process is running the route, or about to. */
  public boolean isBusy(Route route) {
    return workers.of(route).filter(Worker::isBusy).isPresent();
  }

  public Actions actions() {
    return actions;
  }

  /** Brings the run log up to date with a run, if this process is making it. */
  public void flushRun(long runId) {
    configuration.engine().flushRun(runId);
  }

  /**
   * Begins nothing new, and gives the runs in progress a few seconds. If they do not end, their
   * engines stay open and the process must end: a run survives that at any moment, but would blame
   * its source for an engine that closed beneath it.
   */
  public void stop() throws InterruptedException {
    LOG.info("stopping");
    schedules.stop();
    housekeeping.stopTimers();
    overview.stop();
    // The Camel routes stop first, while the workers still commit their messages.
    Thread closing = attempt("Camel routes", configuration.upstream()::close, CAMEL_GRACE);
    workers.stop();
    boolean ended =
        await(
            () ->
                workers.haveEnded()
                    && housekeeping.isIdle()
                    && publishers.areIdle()
                    && !closing.isAlive());
    workers.refuseArrivals();
    if (!ended) {
      // The warehouse may be the very thing that they are stuck on.
      attempt("stopping", configuration.engine()::abandonRuns, Duration.ofSeconds(2));
    }
    if (!attempt("alerts", this::deliverAlerts, Duration.ofSeconds(3)).isAlive() && ended) {
      camel.stop();
      configuration.close();
    }
  }

  /** Waits only so long for a step of stopping. Returns its thread, which may still be at it. */
  private static Thread attempt(String name, Runnable step, Duration patience)
      throws InterruptedException {
    Thread thread = new Thread(step, name);
    thread.setDaemon(true);
    thread.setUncaughtExceptionHandler(
        (failed, e) -> LOG.error(name + ": " + Failure.describe(e), e));
    thread.start();
    thread.join(patience.toMillis());
    return thread;
  }

  private static boolean await(BooleanSupplier ended) throws InterruptedException {
    long start = System.nanoTime();
    while (!ended.getAsBoolean()) {
      if (Times.millisSince(start) > GRACE.toMillis()) {
        return false;
      }
      Thread.sleep(10);
    }
    return true;
  }
}
