package dev.pannier.routes.serve;

import static java.util.Objects.requireNonNull;

import dev.pannier.common.Durations;
import dev.pannier.config.Route;
import dev.pannier.observe.Backoff;
import dev.pannier.observe.RunResult;
import dev.pannier.observe.RunStatus;
import dev.pannier.routes.Ended;
import dev.pannier.routes.Engine;
import dev.pannier.routes.Job;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes `serve`'s runs: one at a time for each route, and a few at a time in all. */
final class Runner {
  private static final Logger LOG = LoggerFactory.getLogger(Runner.class);

  /** Each run takes a few connections, and its share of memory. */
  private static final int RUNS_AT_ONCE = 8;

  private static final Duration LONGEST_PAUSE = Duration.ofMinutes(15);

  private static final Duration FIRING_TOGETHER = Duration.ofMillis(250);

  private final Engine engine;
  private final BiConsumer<Job, RunResult> afterRun;
  private final Semaphore slots = new Semaphore(RUNS_AT_ONCE, true);
  private final Map<String, Lane> lanes = new HashMap<>();

  /** Each half backs off by itself: a good load says nothing about a source that is down. */
  private record Lane(Semaphore turn, Backoff collecting, Backoff loading) {
    Backoff backoff(Job job) {
      return job.collects() ? collecting : loading;
    }
  }

  Runner(Engine engine, BiConsumer<Job, RunResult> afterRun) {
    this.engine = engine;
    this.afterRun = afterRun;
    for (Route route : engine.project().routes()) {
      lanes.put(
          route.name(),
          new Lane(new Semaphore(1, true), new Backoff(LONGEST_PAUSE), new Backoff(LONGEST_PAUSE)));
    }
  }

  private Lane lane(Route route) {
    return requireNonNull(lanes.get(route.name()));
  }

  boolean isBusy(Route route) {
    return lane(route).turn().availablePermits() == 0;
  }

  boolean isPausing(Route route, Job job) {
    return lane(route).backoff(job).isPausing();
  }

  /** Runs the route if that is still wanted once its lock is in hand. */
  Optional<Ended> run(Route route, Job job, BooleanSupplier wanted) {
    return run(route, job, wanted, () -> {});
  }

  /** Runs a firing after the routes that it comes after, if they are running or fire with it. */
  void fire(Route route, Job job) {
    var unused = run(route, job, () -> true, () -> awaitPrerequisites(route));
  }

  private void awaitPrerequisites(Route route) {
    if (!route.prerequisites().isEmpty()) {
      LockSupport.parkNanos(FIRING_TOGETHER.toNanos());
    }
    for (String name : route.prerequisites()) {
      Semaphore turn = lane(engine.project().route(name)).turn();
      turn.acquireUninterruptibly();
      turn.release();
    }
  }

  private Optional<Ended> run(Route route, Job job, BooleanSupplier wanted, Runnable first) {
    Lane lane = lane(route);
    Optional<Ended> ended;
    lane.turn().acquireUninterruptibly();
    first.run();
    slots.acquireUninterruptibly();
    try {
      ended = engine.runIf(route, job, wanted);
    } finally {
      slots.release();
      lane.turn().release();
    }
    ended.ifPresent(
        run -> {
          if (run.result().status() == RunStatus.FAILED) {
            LOG.info(
                "{} is not tried again for {}",
                route.name(),
                Durations.format(lane.backoff(job).failed()));
          } else {
            lane.backoff(job).succeeded();
          }
          afterRun.accept(job, run.result());
        });
    return ended;
  }
}
