package dev.pannier.routes.serve;

import static java.util.Objects.requireNonNull;

import dev.pannier.config.Project;
import dev.pannier.config.RetentionConfig;
import dev.pannier.config.Route;
import dev.pannier.load.Queue;
import dev.pannier.observe.Backoff;
import dev.pannier.observe.Overview;
import dev.pannier.observe.Pruner;
import dev.pannier.observe.RunResult;
import dev.pannier.observe.Totals;
import dev.pannier.routes.CamelFiles;
import dev.pannier.routes.Engine;
import dev.pannier.routes.Job;
import dev.pannier.routes.QueueActions;
import dev.pannier.warehouse.Warehouse;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A project that runs by itself: what `serve` starts, and what its web page asks. */
public final class Service {
  private static final Logger LOG = LoggerFactory.getLogger(Service.class);
  private static final Duration GRACE = Duration.ofSeconds(8);
  private static final Duration PRUNE_AT_LEAST = Duration.ofHours(1);
  private static final Duration PRUNE_AT_MOST = Duration.ofSeconds(10);

  private final Engine engine;
  private final Overview overview;
  private final Totals totals = new Totals();
  private final Map<String, Worker> workers = new LinkedHashMap<>();
  private final FollowUps followUps;
  private final Runner runner;
  private final CamelFiles camelFiles;
  private final Loop scheduling = new Loop("schedules");
  private final Loop watching = new Loop("watchdog");
  private final Loop alerting = new Loop("alerts");
  private final Loop pruning = new Loop("retention");
  private final Loop noticing = new Loop("project files");
  private final ConfigurationWatch configuration;
  private Instant prunedAt = Instant.EPOCH;

  public Service(Engine engine) {
    this.engine = engine;
    this.overview = new Overview(engine.project(), engine.warehouse());
    this.followUps = new FollowUps(engine.project(), workers.values());
    this.runner = new Runner(engine, this::afterRun);
    this.camelFiles = new CamelFiles(engine);
    this.configuration = new ConfigurationWatch(engine.project().folder());
    engine
        .project()
        .routes()
        .forEach(route -> workers.put(route.name(), new Worker(engine, route, runner)));
  }

  /** Checks the project against the warehouse, which may mean waiting for it. Nothing runs yet. */
  public void prepare() {
    engine.checkIdentities(engine.project().routes());
    var unused = overview.read(Duration.ZERO);
  }

  /** Starts everything. What needs the warehouse keeps trying while that is out of reach. */
  public void start() {
    camelFiles.load();
    for (Worker worker : workers.values()) {
      Timetable timetable = worker.timetable();
      LOG.info(
          "{} runs {}{}",
          timetable.route().name(),
          timetable.describe(),
          timetable.isIdle() ? ": it has no schedule" : "");
      worker.start();
    }
    if (workers.values().stream().anyMatch(worker -> worker.timetable().isScheduled())) {
      Schedules schedules = new Schedules(engine, runner);
      Backoff backoff = new Backoff(Duration.ofSeconds(15));
      scheduling.start(() -> start(schedules, backoff), schedules::stop);
    }
    watching.start(new Watchdog(engine, overview, followUps)::step, () -> {});
    alerting.start(engine.alerts()::deliver, engine.alerts()::deliver);
    pruning.start(this::pruneIfDue, () -> {});
    noticing.start(
        () -> {
          configuration.step();
          camelFiles.noteFailures();
        },
        camelFiles::noteFailures);
    camelFiles.start();
  }

  private static void start(Schedules schedules, Backoff backoff) {
    if (!schedules.isStarted() && !backoff.isPausing()) {
      backoff.failed();
      schedules.start();
    }
  }

  private void afterRun(Job job, RunResult result) {
    totals.add(result);
    overview.invalidate();
    alerting.wake();
    followUps.after(job, result);
  }

  private void pruneIfDue() {
    RetentionConfig retention = engine.project().settings().retention();
    Duration shortest =
        Collections.min(List.of(PRUNE_AT_LEAST, retention.archive(), retention.runs()));
    if (prunedAt.plus(Collections.max(List.of(PRUNE_AT_MOST, shortest))).isBefore(Instant.now())) {
      prunedAt = Instant.now();
      Pruner.pruneInPassing(engine.project(), engine.warehouse());
    }
  }

  public Project project() {
    return engine.project();
  }

  public Warehouse warehouse() {
    return engine.warehouse();
  }

  public Overview overview() {
    return overview;
  }

  public Totals totals() {
    return totals;
  }

  /** What to tell a person whose changes to the project are not in use yet. */
  public Optional<String> configurationNotice() {
    return configuration.notice();
  }

  /** Whether this process is running the route, or about to. */
  public boolean isBusy(Route route) {
    return worker(route).isBusy();
  }

  public void runNow(Route route) {
    worker(route).ask(Job.RUN);
  }

  /** Tries some of a route's dead letters again, or all of them for no IDs. */
  public void retry(Route route, List<Long> ids) {
    worker(route)
        .ask(
            new QueueActions(engine)
                .retrying(route, new Queue.Selection(List.of(route.name()), ids)));
  }

  private Worker worker(Route route) {
    return requireNonNull(workers.get(route.name()));
  }

  /**
   * Begins nothing new, and gives the runs in progress a few seconds.
   *
   * @return whether they ended. If not, leave the engine open and end the process: a run survives
   *     that at any moment, but would blame its source for an engine that closed beneath it
   */
  public boolean stop() throws InterruptedException {
    LOG.info("stopping");
    scheduling.stop();
    camelFiles.close();
    List<Loop> loops = new ArrayList<>(List.of(scheduling, watching, pruning, noticing));
    workers.values().forEach(worker -> loops.add(worker.loop()));
    loops.forEach(Loop::stop);
    Instant deadline = Instant.now().plus(GRACE);
    boolean ended = true;
    for (Loop loop : loops) {
      ended &= loop.awaitEnd(deadline);
    }
    workers.values().forEach(Worker::refuseArrivals);
    if (!ended) {
      // The warehouse may be the very thing that they are stuck on.
      Loop marking = new Loop("stopping");
      marking.stop();
      marking.start(() -> {}, engine::abandonRuns);
      marking.awaitEnd(Instant.now().plusSeconds(2));
    }
    alerting.stop();
    return alerting.awaitEnd(Instant.now().plusSeconds(3)) && ended;
  }
}
