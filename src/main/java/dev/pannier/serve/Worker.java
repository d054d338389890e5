package dev.pannier.serve;

import dev.pannier.alert.Condition;
import dev.pannier.app.Engine;
import dev.pannier.app.Job;
import dev.pannier.app.RunOutcome;
import dev.pannier.config.Route;
import dev.pannier.error.Failure;
import dev.pannier.source.Arrivals;
import dev.pannier.state.RunStatus;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CopyOnWriteArraySet;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Starts those of one route's runs that no schedule does: on arrival, after others, and by hand.
 */
final class Worker {
  private static final Logger LOG = LoggerFactory.getLogger(Worker.class);

  /** Stands for arrivals that cannot be seen. A run then finds the reason, and reports it. */
  private static final List<?> UNSEEN = List.of("unseen");

  private final String route;
  private final Runner runner;
  private final Loop loop;
  private final Deque<Arrivals> replaced = new ConcurrentLinkedDeque<>();
  private volatile Timetable timetable;
  private volatile Arrivals arrivals;
  private volatile Engine engine;
  private final Set<Job> asked = new CopyOnWriteArraySet<>();
  private final Set<Job> owed = new CopyOnWriteArraySet<>();
  private List<?> tried = List.of();

  /**
   * Whether the source or the warehouse was out of reach, so that only a run can show them back.
   */
  private boolean cutOff;

  private volatile boolean failing;

  Worker(Engine engine, Route route, Runner runner) {
    this.timetable = Timetable.of(route);
    this.route = route.name();
    this.runner = runner;
    this.loop = new Loop("route " + route.name());
    this.engine = engine;
    this.arrivals = watch();
  }

  private Arrivals watch() {
    // While runs fail, a caller that tries again at once gets one run a tick, not a run a call.
    Runnable wake =
        () -> {
          if (!failing) {
            loop.wake();
          }
        };
    return timetable.watches() ? engine.source(timetable.route()).watch(wake) : Arrivals.NONE;
  }

  /** Follows the route into a changed configuration. What has been asked or is owed stays. */
  void takeUp(Engine next, Route changed) {
    boolean retargeted = !timetable.route().config().targets().equals(changed.config().targets());
    timetable = Timetable.of(changed);
    engine = next;
    Arrivals earlier = arrivals;
    arrivals = watch();
    // A watch belongs to the worker's thread, which may be in it. A Camel source may be kept.
    if (earlier != arrivals) {
      replaced.add(earlier);
    }
    if (retargeted && timetable.loadsAt() == null && !timetable.isIdle()) {
      owe(Job.LOAD);
    }
  }

  private void closeReplaced() {
    for (Arrivals earlier = replaced.poll(); earlier != null; earlier = replaced.poll()) {
      earlier.close();
    }
  }

  Loop loop() {
    return loop;
  }

  void start() {
    loop.start(
        this::step,
        () -> {
          closeReplaced();
          arrivals.close();
        });
  }

  void refuseArrivals() {
    arrivals.refuse("Pannier is stopping");
  }

  /** A person's request, which is tried once and at once. */
  void ask(Job job) {
    asked.add(job);
    loop.wake();
  }

  /** A run that is needed, which is tried until it succeeds. */
  void owe(Job job) {
    owed.add(job);
    loop.wake();
  }

  boolean isBusy() {
    return runner.isBusy(route) || !asked.isEmpty();
  }

  private void step() {
    closeReplaced();
    runner.takeOutdatedFailure(route).filter(job -> !owed.contains(job)).ifPresent(asked::add);
    for (Job job : List.copyOf(asked)) {
      asked.remove(job);
      runner.run(route, job, () -> !loop.isStopping());
    }
    collectArrivals();
    for (Job job : List.copyOf(owed)) {
      if (!runner.isPausing(route, job) && owed.remove(job)) {
        runner
            .run(route, job, () -> !loop.isStopping())
            .filter(ended -> ended.result().status() == RunStatus.FAILED)
            .ifPresent(failed -> owed.add(job));
      }
    }
  }

  private void collectArrivals() {
    Job job = timetable.collecting();
    List<?> waiting = look();
    if ((waiting.isEmpty() && !cutOff) || (waiting.equals(tried) && runner.isPausing(route, job))) {
      return;
    }
    tried = waiting;
    boolean regardless = cutOff || waiting.equals(UNSEEN);
    RunOutcome ended =
        runner
            .run(route, job, () -> !loop.isStopping() && (regardless || stillWaiting()))
            .orElse(null);
    if (ended == null) {
      return;
    }
    boolean begun = ended.result().runId() != 0;
    failing = ended.result().status() == RunStatus.FAILED;
    cutOff = !begun || (ended.has(Condition.COLLECT) && look().equals(UNSEEN));
    if (!begun) {
      arrivals.refuse(String.join("\n", ended.result().errors()));
    }
    if (ended.has(Condition.LOAD)) {
      owed.add(Job.LOAD);
    }
  }

  private List<?> look() {
    try {
      return engine.watching(timetable.route(), "looking for new data", arrivals::waiting);
    } catch (Failure e) {
      LOG.debug("{} cannot be watched: {}", route, Failure.describe(e));
      return UNSEEN;
    }
  }

  private boolean stillWaiting() {
    try {
      return arrivals.stillWaiting();
    } catch (Failure e) {
      return true;
    }
  }
}
