package dev.pannier.serve;

import dev.pannier.alert.Condition;
import dev.pannier.app.Engine;
import dev.pannier.app.Job;
import dev.pannier.app.ReferenceCounted;
import dev.pannier.app.RunOutcome;
import dev.pannier.config.Route;
import dev.pannier.config.Schedule;
import dev.pannier.io.Backoff;
import dev.pannier.io.Times;
import dev.pannier.state.RunStatus;
import dev.pannier.status.RunResult;
import dev.pannier.values.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes `serve`'s runs: one at a time for each route, and a few at a time in all. */
final class Runner {
  private static final Logger LOG = LoggerFactory.getLogger(Runner.class);

  /** Each run takes a few connections, and its share of memory. */
  private static final int RUNS_AT_ONCE = 8;

  /**
   * A prerequisite's worker that has not taken up a due firing by then is stuck, and not waited
   * for.
   */
  private static final Duration TO_TAKE_UP_FIRING = Duration.ofMinutes(1);

  private static final Duration BETWEEN_LOOKS = Duration.ofMillis(20);

  private final LiveConfiguration configuration;
  private final BiConsumer<Job, RunResult> afterRun;
  private final Semaphore slots = new Semaphore(RUNS_AT_ONCE, true);
  private final Set<String> inSlots = ConcurrentHashMap.newKeySet();
  private final Map<String, RouteState> states = new ConcurrentHashMap<>();

  private volatile Map<String, List<RouteSchedule>> schedules = Map.of();

  /** Each half backs off by itself: a good load says nothing about a source that is down. */
  private static final class RouteState {
    final ReentrantLock turn = new ReentrantLock(true);
    final Backoff collecting = new Backoff(Schedule.LONGEST_PAUSE);
    final Backoff loading = new Backoff(Schedule.LONGEST_PAUSE);

    Backoff backoff(Job job) {
      return job.collects() ? collecting : loading;
    }
  }

  /** A load that failed, and the revision of the configuration that it failed under. */
  private record FailedLoad(Job job, long revision) {}

  private final Map<String, FailedLoad> failedLoads = new ConcurrentHashMap<>();

  Runner(LiveConfiguration configuration, BiConsumer<Job, RunResult> afterRun) {
    this.configuration = configuration;
    this.afterRun = afterRun;
  }

  private RouteState state(String route) {
    return states.computeIfAbsent(route, any -> new RouteState());
  }

  boolean isBusy(String route) {
    return state(route).turn.isLocked();
  }

  /** What keeps a route's next run from beginning, if it is not a run of its own. */
  String awaited(String route) {
    if (inSlots.contains(route)) {
      return "the route's lock, which another process or command has, or for the warehouse";
    }
    return slots.availablePermits() == 0
        ? "one of the " + RUNS_AT_ONCE + " runs in progress to end"
        : "its turn, after the runs that were due before it";
  }

  boolean isPausing(String route, Job job) {
    return state(route).backoff(job).isPausing();
  }

  /** A changed configuration may be what mends a route. */
  void endPauses() {
    for (RouteState state : states.values()) {
      state.collecting.succeeded();
      state.loading.succeeded();
    }
  }

  boolean isEverySlotStuck() {
    return configuration.engine().stuckRoutes().keySet().stream().filter(inSlots::contains).count()
        >= RUNS_AT_ONCE;
  }

  boolean hasFailedLoad(String route) {
    return failedLoads.containsKey(route);
  }

  /** Gives, once, a route's last load if that failed and the files have changed since. */
  Optional<Job> takeOutdatedFailure(String route) {
    return Optional.ofNullable(failedLoads.get(route))
        .filter(failed -> failed.revision() != configuration.revision())
        .filter(failed -> failedLoads.remove(route, failed))
        .map(failed -> new Job(false, true, failed.job().options(), failed.job().deadLetters()));
  }

  /** Runs the route if the project has it, and that is still wanted once its lock is in hand. */
  Optional<RunOutcome> run(String route, Job job, BooleanSupplier wanted) {
    return inSlot(route, job, () -> runUnderLatest(route, job, wanted));
  }

  /** Claims the firing only once there is a slot for it, since each claim holds a connection. */
  void fire(String route, RouteSchedule schedule) {
    Job job = schedule.job();
    var unused =
        inSlot(route, job, () -> schedule.fire(isDue -> runUnderLatest(route, job, isDue)));
  }

  /** Is told of all schedules before any of them ticks. */
  void expect(List<RouteSchedule> all) {
    schedules = all.stream().collect(Collectors.groupingBy(schedule -> schedule.route().name()));
  }

  /** Makes firings after the routes that they come after, if those run or fire with them. */
  void afterPrerequisites(String route, Runnable firings) {
    ReentrantLock turn = state(route).turn;
    turn.lock();
    try {
      awaitPrerequisites(route);
      firings.run();
    } finally {
      turn.unlock();
    }
  }

  private void awaitPrerequisites(String route) {
    Instant now = Instant.now();
    long start = System.nanoTime();
    for (String name : prerequisites(route)) {
      while (isAboutToFire(name, now) && Times.millisSince(start) < TO_TAKE_UP_FIRING.toMillis()) {
        LockSupport.parkNanos(BETWEEN_LOOKS.toNanos());
      }
      ReentrantLock turn = state(name).turn;
      try {
        // A changed configuration may turn the order round, and each would wait for the other.
        while (prerequisites(route).contains(name)) {
          if (turn.tryLock(1, TimeUnit.SECONDS)) {
            turn.unlock();
            break;
          }
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /**
   * Whether a firing that was due at this time may be made, and has yet to get the route's turn.
   */
  private boolean isAboutToFire(String route, Instant time) {
    return schedules.getOrDefault(route, List.of()).stream()
        .anyMatch(schedule -> schedule.isUntriedSince(time) && !isPausing(route, schedule.job()));
  }

  private List<String> prerequisites(String route) {
    return configuration.route(route).map(Route::prerequisites).orElse(List.of());
  }

  private Optional<RunOutcome> inSlot(
      String route, Job job, Supplier<Optional<RunOutcome>> attempt) {
    RouteState state = state(route);
    Optional<RunOutcome> ended;
    state.turn.lock();
    slots.acquireUninterruptibly();
    inSlots.add(route);
    try {
      ended = attempt.get();
    } finally {
      inSlots.remove(route);
      slots.release();
      state.turn.unlock();
    }
    if (ended.isPresent()) {
      RunResult result = ended.get().result();
      Backoff backoff = state.backoff(job);
      if (result.status() == RunStatus.FAILED) {
        LOG.info("{} is not tried again for {}", route, Durations.format(backoff.failed()));
      } else {
        backoff.succeeded();
      }
      afterRun.accept(job, result);
    }
    return ended;
  }

  /**
   * The files are looked at once the route's lock is in hand, since whoever had it may have run a
   * newer configuration.
   */
  private Optional<RunOutcome> runUnderLatest(String name, Job job, BooleanSupplier wanted) {
    while (true) {
      try (ReferenceCounted<Engine> held = configuration.hold()) {
        Engine engine = held.get();
        AtomicBoolean outdated = new AtomicBoolean();
        AtomicLong revision = new AtomicLong(configuration.revision());
        BooleanSupplier begins =
            () -> {
              configuration.refresh();
              revision.set(configuration.revision());
              outdated.set(!engine.equals(configuration.engine()));
              return !outdated.get() && wanted.getAsBoolean();
            };
        Optional<RunOutcome> ended =
            engine.project().routes().stream()
                .filter(route -> route.name().equals(name))
                .findFirst()
                .flatMap(route -> engine.runIf(route, job, begins));
        if (ended.isPresent() && ended.get().has(Condition.LOAD)) {
          failedLoads.put(name, new FailedLoad(job, revision.get()));
        } else if (ended.isPresent() && job.loads()) {
          failedLoads.remove(name);
        }
        if (!outdated.get()) {
          return ended;
        }
      }
    }
  }
}
