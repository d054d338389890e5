package dev.pannier.routes;

import dev.pannier.collect.ExtractPlan;
import dev.pannier.collect.Intake;
import dev.pannier.collect.RouteState;
import dev.pannier.common.RunReport;
import dev.pannier.common.Times;
import dev.pannier.config.Route;
import dev.pannier.config.Target;
import dev.pannier.observe.RunLog;
import dev.pannier.observe.RunResult;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Warehouse;
import dev.pannier.warehouse.WarehouseFailure;
import java.time.Duration;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;

/** One run of one route, from taking its lock to its last line in the run log. */
final class RouteRun implements AutoCloseable, Intake.Observer {
  private static final Logger LOG = LoggerFactory.getLogger(RouteRun.class);
  private static final Duration FLUSH_EVERY = Duration.ofSeconds(5);

  private final Engine engine;
  private final Route route;
  private final Job job;
  private final Warehouse.Lock lock;
  private final RunLog log;
  private long flushedNanos = System.nanoTime();

  RouteRun(Engine engine, Route route, Job job) {
    this.engine = engine;
    this.route = route;
    this.job = job;
    this.lock = lock(engine.warehouse(), route);
    try {
      try (Session session = engine.warehouse().open()) {
        RouteState state = new RouteState(session, route);
        state.prepare();
        state.checkIdentity();
      }
      engine.loader().register();
      this.log = RunLog.begin(engine.warehouse(), route.name(), engine.progress());
    } catch (RuntimeException e) {
      lock.close();
      throw e;
    }
    MDC.put("run", route.name() + " #" + log.report().runId());
  }

  static Warehouse.Lock lock(Warehouse warehouse, Route route) {
    return warehouse.lock(
        route.psa().table(),
        () -> LOG.info("waiting for another run of the route {} to finish", route.name()));
  }

  RunReport report() {
    return log.report();
  }

  void collect() {
    if (job.collects()) {
      engine
          .source(route)
          .collect(
              new Intake(
                  route,
                  engine.warehouse(),
                  engine.project().dataFolder(),
                  job.options(),
                  report(),
                  this));
    }
  }

  List<Target> targetsToLoad() {
    return engine.project().targets().stream()
        .filter(target -> job.loads() && target.route().equals(route.name()))
        .toList();
  }

  void load(Target target) {
    engine.loader().load(target, job.deadLetters(), report());
  }

  @Override
  public void beforeCommit(ExtractPlan plan, long records) {}

  @Override
  public void afterCommit() {
    if (Times.millisSince(flushedNanos) > FLUSH_EVERY.toMillis()) {
      flushedNanos = System.nanoTime();
      log.flush();
    }
  }

  RunResult finish() {
    long deadLetters = report().count(RunReport.Count.NEW_DEAD_LETTERS);
    if (deadLetters > 0) {
      report()
          .warn(
              deadLetters
                  + " new dead letter(s). pannier queue list "
                  + route.name()
                  + " says why.");
    }
    try {
      return log.finish();
    } catch (WarehouseFailure e) {
      report().fail(e);
      return RunResult.of(report(), 0, 0);
    }
  }

  @Override
  public void close() {
    MDC.remove("run");
    lock.close();
  }
}
