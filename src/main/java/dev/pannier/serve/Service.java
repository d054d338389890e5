package dev.pannier.serve;

import dev.pannier.alert.Condition;
import dev.pannier.alert.Finding;
import dev.pannier.app.Engine;
import dev.pannier.app.Job;
import dev.pannier.app.QueueActions;
import dev.pannier.app.ReferenceCounted;
import dev.pannier.app.Retention;
import dev.pannier.config.Project;
import dev.pannier.config.RetentionConfig;
import dev.pannier.config.Route;
import dev.pannier.error.UsageFailure;
import dev.pannier.io.Times;
import dev.pannier.state.QueueStore;
import dev.pannier.status.Overview;
import dev.pannier.status.RunCounters;
import dev.pannier.status.RunResult;
import dev.pannier.warehouse.Warehouse;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A project that runs by itself: what `serve` starts, and what its web page asks. */
public final class Service {
  private static final Logger LOG = LoggerFactory.getLogger(Service.class);
  private static final Duration GRACE = Duration.ofSeconds(8);
  private static final Duration PRUNE_AT_LEAST = Duration.ofHours(1);
  private static final Duration PRUNE_AT_MOST = Duration.ofSeconds(10);

  private static final Duration CAMEL_GRACE = Duration.ofSeconds(6);

  /** A scheduler that fails with the warehouse needs no alert of its own, nor one that retries. */
  private static final Duration SCHEDULER_ANNOUNCED_AFTER = Duration.ofMinutes(1);

  /** What stands for the route in an alert about `serve` itself. */
  private static final String SERVE = "serve";

  private final LiveConfiguration configuration;
  private final List<String> jars;
  private final Overview overview;
  private final RunCounters totals = new RunCounters();
  private final Runner runner;
  private final Workers workers;
  private final Schedules schedules;
  private final Watchdog watchdog;
  private final Loop scheduling = new Loop("schedules");
  private final Loop watching = new Loop("watchdog");
  private final Loop alerting = new Loop("alerts");
  private final Loop pruning = new Loop("retention");
  private final Loop reloading = new Loop("project files");
  private final Loop feeding = new Loop("Camel routes");
  private final Map<Condition, Optional<String>> noted = new ConcurrentHashMap<>();
  private Instant prunedAt = Instant.EPOCH;
  private Instant schedulerGoodAt = Instant.now();

  /**
   * Reads the project and checks it against the warehouse, which may mean waiting. Nothing runs.
   */
  public Service(Path folder, Map<String, String> environment) {
    this(folder, environment, ServeTimeouts.USUAL);
  }

  Service(Path folder, Map<String, String> environment, ServeTimeouts waits) {
    this.jars = jars(folder);
    this.configuration = new LiveConfiguration(folder, environment, waits, this::takeUp);
    this.overview = new Overview(this::project, this::warehouse);
    this.runner = new Runner(configuration, this::afterRun);
    this.workers = new Workers(runner);
    this.schedules = new Schedules(configuration, runner);
    this.watchdog = new Watchdog(configuration, overview, workers);
    var unused = overview.read(Duration.ZERO);
  }

  private static List<String> jars(Path folder) {
    return ProjectFiles.list(folder, "lib", ".*\\.jar");
  }

  /** Starts everything. What needs the warehouse keeps trying while that is out of reach. */
  public void start() {
    workers.takeUp(configuration.engine());
    scheduling.start(schedules::step, schedules::stop);
    watching.start(watchdog::step, () -> {});
    alerting.start(this::alert, this::deliverAlerts);
    pruning.start(this::pruneIfDue, () -> {});
    reloading.start(configuration::refresh, () -> {});
    try {
      configuration.feeds().start();
    } finally {
      feeding.start(configuration.feeds()::step, configuration.feeds()::close);
    }
  }

  private void takeUp(Engine engine) {
    workers.takeUp(engine);
    runner.endPauses();
    overview.invalidate();
    scheduling.wake();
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
      configuration
          .engine()
          .alerts()
          .note(SERVE, List.of(Finding.of(condition, problem.orElse(null), Times.now())));
      noted.put(condition, problem);
    }
  }

  private void deliverAlerts() {
    try (ReferenceCounted<Engine> engine = configuration.hold()) {
      engine.get().alerts().deliver();
    }
  }

  private void afterRun(Job job, RunResult result) {
    totals.add(result);
    overview.invalidate();
    alerting.wake();
    workers.after(job, result);
  }

  private void pruneIfDue() {
    RetentionConfig retention = project().settings().retention();
    Duration shortest =
        Collections.min(List.of(PRUNE_AT_LEAST, retention.archive(), retention.runs()));
    if (prunedAt.plus(Collections.max(List.of(PRUNE_AT_MOST, shortest))).isBefore(Instant.now())) {
      prunedAt = Instant.now();
      Retention.pruneInPassing(project(), warehouse());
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

  public RunCounters totals() {
    return totals;
  }

  /** Why no run can start, if none can. It waits for nothing, and has the warehouse looked at. */
  public Optional<Outage> outage() {
    watchdog.lookSoon();
    return overview
        .trouble()
        .map(reason -> new Outage("warehouse unreachable", reason))
        .or(() -> schedules.problem().map(reason -> new Outage("scheduler stopped", reason)))
        .or(
            () ->
                runner.isEverySlotStuck()
                    ? Optional.of(
                        new Outage(
                            "runs stuck", "Every run in progress is stuck, so no other can start."))
                    : Optional.empty());
  }

  /** What to tell a person about changes that are not in use, and about runs that are stuck. */
  public List<String> notices() {
    List<String> notices = new ArrayList<>();
    configuration.problem().ifPresent(problem -> notices.add("serve: " + problem));
    if (configuration.feeds().isChanging()) {
      notices.add("The changed Camel routes start once the messages on their way are stored.");
    }
    if (!jars(project().folder()).equals(jars)) {
      notices.add("The jars in lib/ have changed. Restart serve to use them.");
    }
    configuration
        .engine()
        .stuckRoutes()
        .forEach((route, problem) -> notices.add(route + ": " + problem));
    return notices;
  }

  /** Whether this process is running the route, or about to. */
  public boolean isBusy(Route route) {
    return workers.of(route).filter(Worker::isBusy).isPresent();
  }

  public void runNow(Route route) {
    worker(route).ask(Job.RUN);
  }

  /** Tries some of a route's dead letters again, or all of them for no IDs. */
  public void retry(Route route, List<Long> ids) {
    worker(route)
        .ask(
            new QueueActions(configuration.engine())
                .retrying(route, new QueueStore.Selection(List.of(route.name()), ids)));
  }

  private Worker worker(Route route) {
    return workers
        .of(route)
        .orElseThrow(() -> new UsageFailure("there is no route '" + route.name() + "'."));
  }

  /**
   * Begins nothing new, and gives the runs in progress a few seconds. If they do not end, their
   * engines stay open and the process must end: a run survives that at any moment, but would blame
   * its source for an engine that closed beneath it.
   */
  public void stop() throws InterruptedException {
    LOG.info("stopping");
    scheduling.stop();
    reloading.stop();
    // The Camel routes stop first, while the workers still commit their messages.
    feeding.stop();
    feeding.awaitEnd(Instant.now().plus(CAMEL_GRACE));
    List<Worker> last = workers.last();
    List<Loop> loops = new ArrayList<>(List.of(scheduling, watching, pruning, reloading, feeding));
    last.forEach(worker -> loops.add(worker.loop()));
    loops.forEach(Loop::stop);
    Instant deadline = Instant.now().plus(GRACE);
    boolean ended = true;
    for (Loop loop : loops) {
      ended &= loop.awaitEnd(deadline);
    }
    last.forEach(Worker::refuseArrivals);
    if (!ended) {
      // The warehouse may be the very thing that they are stuck on.
      Loop marking = new Loop("stopping");
      marking.stop();
      marking.start(() -> {}, configuration.engine()::abandonRuns);
      marking.awaitEnd(Instant.now().plusSeconds(2));
    }
    alerting.stop();
    if (alerting.awaitEnd(Instant.now().plusSeconds(3)) && ended) {
      configuration.close();
    }
  }
}
