package dev.pannier.app;

import dev.pannier.alert.Condition;
import dev.pannier.alert.Finding;
import dev.pannier.camel.Run;
import dev.pannier.collect.Collector;
import dev.pannier.collect.ExtractPlan;
import dev.pannier.collect.FirstVersions;
import dev.pannier.collect.RedactionChange;
import dev.pannier.config.Route;
import dev.pannier.config.Target;
import dev.pannier.error.Plural;
import dev.pannier.io.Times;
import dev.pannier.load.EarlyLoad;
import dev.pannier.mend.NewRoutes;
import dev.pannier.record.Expiry;
import dev.pannier.record.Progress;
import dev.pannier.record.RunReport;
import dev.pannier.record.TableName;
import dev.pannier.source.Source;
import dev.pannier.state.Half;
import dev.pannier.state.RouteStore;
import dev.pannier.status.Freshness;
import dev.pannier.status.RowBounds;
import dev.pannier.status.RunLog;
import dev.pannier.status.RunResult;
import dev.pannier.values.Durations;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Warehouse;
import dev.pannier.warehouse.WarehouseFailure;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run of one route, from its first line in the run log to its last. Its lock is in hand. */
final class RouteRun implements Run, Collector.Observer {
  private static final Logger LOG = LoggerFactory.getLogger(RouteRun.class);
  private static final Duration FLUSH_EVERY = Duration.ofSeconds(5);

  private final Engine engine;
  private final Route route;
  private final Job job;

  private final RunLog log;
  private final RowBounds bounds;
  private int errorsBeforeLoading = Integer.MAX_VALUE;
  private long flushedNanos = System.nanoTime();
  private boolean forgoesEarlyLoad;
  private @Nullable EarlyLoad early;

  private RouteRun(Engine engine, Route route, Job job, RunLog log) {
    this.engine = engine;
    this.route = route;
    this.job = job;
    this.log = log;
    this.bounds = new RowBounds(route.config().expect(), log.report());
  }

  static RouteRun begin(Engine engine, Route route, Job job, Progress progress) {
    return begin(engine, route, job, progress, false);
  }

  static RouteRun beginRebuild(Engine engine, Route route) {
    return begin(engine, route, Job.LOAD, engine.progress(), true);
  }

  private static RouteRun begin(
      Engine engine, Route route, Job job, Progress progress, boolean rebuild) {
    try (Session session = engine.warehouse().open()) {
      RouteStore state = new RouteStore(session, route);
      if (!state.isPrepared()) {
        new NewRoutes(session, engine.project()).check(List.of(route));
        state.prepare();
      }
      state.checkIdentity();
      new RedactionChange(session, route).follow(engine.project().folder(), rebuild);
    }
    engine.register(route);
    return new RouteRun(
        engine, route, job, RunLog.begin(engine.warehouse(), route.name(), job.halves(), progress));
  }

  static Warehouse.Lock lock(Warehouse warehouse, Route route) {
    return lock(warehouse, route.name());
  }

  static Warehouse.Lock lock(Warehouse warehouse, String route) {
    return warehouse.lock(
        TableName.identifier(route),
        () -> LOG.info("waiting for another run of the route {} to finish", route));
  }

  RunReport report() {
    return log.report();
  }

  long finishedSteps() {
    return report().count(RunReport.Count.FINISHED_STEPS);
  }

  /** Sends its alert before any work, since this run may well be killed too. */
  void announceEarlierFailures() {
    List<Finding> failures = log.earlierFailures();
    if (!failures.isEmpty()) {
      LOG.warn(failures.get(0).problem());
      engine.alerts().note(route.name(), failures);
      engine.alerts().deliver();
    }
  }

  @Override
  public void collect() {
    if (job.collects()) {
      Source source = engine.source(route);
      Path data = engine.project().dataFolder();
      source.collect(new Collector(route, engine.warehouse(), data, job.options(), report(), this));
    }
  }

  @Override
  public List<Target> targetsToLoad() {
    if (job.loads()) {
      errorsBeforeLoading = report().errors().size();
    }
    return targets();
  }

  private List<Target> targets() {
    return engine.project().targets().stream()
        .filter(target -> job.loads() && target.route().equals(route.name()))
        .toList();
  }

  @Override
  public void load(Target target) {
    if (early == null || !early.target().equals(target) || !early.finish()) {
      engine.loader().load(target, job.deadLetters(), report());
    }
    flushIfDue();
  }

  /**
   * What is stored next would be missing from the early load, whose transaction must not wait for a
   * source.
   */
  @Override
  public void beforeReading() {
    endEarlyLoad();
  }

  @Override
  public void forgoEarlyLoad() {
    forgoesEarlyLoad = true;
  }

  @Override
  public <T> T whileStoring(FirstVersions versions, Supplier<T> commit) {
    if (forgoesEarlyLoad || targets().isEmpty()) {
      return commit.get();
    }
    endEarlyLoad();
    EarlyLoad begun =
        engine.loader().begin(targets().get(0), versions, job.deadLetters(), report());
    try {
      T stored = commit.get();
      begun.awaitStaged();
      early = begun;
      return stored;
    } catch (RuntimeException | Error e) {
      begun.close();
      throw e;
    }
  }

  private void endEarlyLoad() {
    if (early != null) {
      early.close();
      early = null;
    }
  }

  @Override
  public void fail(Throwable cause) {
    report().fail(cause);
  }

  @Override
  public void beforeCommit(ExtractPlan plan, long records) {
    bounds.judge(plan, records);
  }

  @Override
  public void afterCommit() {
    flushIfDue();
  }

  private void flushIfDue() {
    if (Times.millisSince(flushedNanos) > FLUSH_EVERY.toMillis()) {
      flushedNanos = System.nanoTime();
      log.flush();
    }
  }

  void flush() {
    log.flush();
  }

  void interrupt() {
    LOG.warn("run #{} of {} is cut short; the next one carries on", report().runId(), route.name());
    log.interrupt();
  }

  RunOutcome finish() {
    endEarlyLoad();
    RunReport report = report();
    long deadLetters = report.count(RunReport.Count.NEW_DEAD_LETTERS);
    if (deadLetters > 0) {
      report.warn(
          Plural.count(deadLetters, "new dead letter")
              + ". pannier queue list "
              + route.name()
              + " says why.",
          Expiry.END_OF_RUN);
    }
    List<String> errors = report.errors();
    int split = job.collects() ? Math.min(errorsBeforeLoading, errors.size()) : 0;
    Map<Half, List<String>> errorsOf = new EnumMap<>(Half.class);
    errorsOf.put(Half.COLLECT, errors.subList(0, split));
    errorsOf.put(Half.LOAD, errors.subList(split, errors.size()));
    errorsOf.keySet().retainAll(job.halves());
    try {
      List<Finding> findings = new ArrayList<>(judgeTimes());
      Map<Half, Boolean> failed = new EnumMap<>(Half.class);
      errorsOf.forEach((half, own) -> failed.put(half, !own.isEmpty()));
      RunResult result = log.finish(failed);
      LOG.info("{} in {}", result.status().written(), Durations.format(result.logged().took()));
      Instant now = Times.now();
      errorsOf.forEach((half, own) -> findings.add(half(half, own, now)));
      findings.add(Finding.of(Condition.WAREHOUSE, null, now));
      findings.add(Finding.of(Condition.STUCK, null, now));
      findings.add(Finding.deadLetters(route.name(), result.dead(), deadLetters, now));
      findings.addAll(bounds.findings(now));
      return new RunOutcome(result, findings);
    } catch (WarehouseFailure e) {
      report.fail(e);
      return RunOutcome.unlogged(report, job);
    }
  }

  private Finding half(Half half, List<String> errors, Instant now) {
    String problem = String.join("\n", errors) + " (run #" + report().runId() + ")";
    return Finding.of(Condition.of(half), errors.isEmpty() ? null : problem, now);
  }

  /** Each half answers for the expectations that it could have met. */
  private List<Finding> judgeTimes() {
    try (Session session = engine.warehouse().open()) {
      Instant now = Times.now();
      List<Finding> findings =
          Freshness.during(session, route, report().runId(), now).judge(route, now).stream()
              .filter(each -> each.condition() == Condition.WAITING ? job.loads() : job.collects())
              .toList();
      findings.stream()
          .map(Finding::problem)
          .filter(Objects::nonNull)
          .forEach(problem -> report().warn(problem, Expiry.END_OF_RUN));
      return findings;
    }
  }
}
