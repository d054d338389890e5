package dev.pannier.app;

import static java.util.Objects.requireNonNullElse;

import dev.pannier.alert.Alerts;
import dev.pannier.alert.Condition;
import dev.pannier.config.ConnectionConfig;
import dev.pannier.config.JdbcConfig;
import dev.pannier.config.Project;
import dev.pannier.config.Route;
import dev.pannier.error.Failure;
import dev.pannier.io.Times;
import dev.pannier.values.Durations;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Announces work that makes no progress. It does not end that work, which may be one very long
 * statement.
 */
final class StuckRunMonitor implements AutoCloseable {

  private static final Logger LOG = LoggerFactory.getLogger(StuckRunMonitor.class);
  private static final int LOOKS_WITHIN_LIMIT = 30;

  private final Alerts alerts;
  private final Duration limit;
  private final Set<Watch> watches = ConcurrentHashMap.newKeySet();
  private final ScheduledExecutorService looking =
      Executors.newSingleThreadScheduledExecutor(
          work -> {
            Thread thread = new Thread(work, "stuck runs");
            thread.setDaemon(true);
            return thread;
          });

  StuckRunMonitor(Alerts alerts, Duration limit) {
    this.alerts = alerts;
    this.limit = limit;
    long millis = limit.toMillis() / LOOKS_WITHIN_LIMIT;
    var unused = looking.scheduleWithFixedDelay(this::look, millis, millis, TimeUnit.MILLISECONDS);
  }

  /** Begins to watch one piece of a route's work, until the watch is closed. */
  Watch watch(Project project, Route route, String doing) {
    Watch watch = new Watch(route.name(), limit.plus(allowedWait(project, route)), doing);
    watches.add(watch);
    return watch;
  }

  /** A query that is given long for its first row is not stuck while it takes that time. */
  private static Duration allowedWait(Project project, Route route) {
    if (!(route.config().source() instanceof JdbcConfig jdbc)) {
      return Duration.ZERO;
    }
    Optional<Duration> ofConnection =
        Optional.ofNullable(jdbc.connection())
            .map(project.settings().connections()::get)
            .map(ConnectionConfig::timeout);
    return requireNonNullElse(jdbc.timeout(), ofConnection.orElse(Duration.ZERO));
  }

  /** The routes that are stuck now, each with what to tell a person. */
  Map<String, String> problems() {
    Map<String, String> problems = new TreeMap<>();
    watches.forEach(watch -> watch.problem().ifPresent(text -> problems.put(watch.route, text)));
    return problems;
  }

  private void look() {
    try {
      boolean announced = false;
      for (Watch watch : watches) {
        announced |= watch.look();
      }
      if (announced) {
        alerts.deliver();
      }
    } catch (RuntimeException | Error e) {
      LOG.error("cannot announce a run that is stuck: " + Failure.describe(e), e);
    }
  }

  @Override
  public void close() {
    looking.shutdown();
  }

  final class Watch implements AutoCloseable {
    private final String route;
    private final Duration patience;
    private volatile String doing;
    private volatile LongSupplier steps = () -> 0;
    private volatile long movedNanos = System.nanoTime();
    private long seenSteps;
    private boolean announced;

    private Watch(String route, Duration patience, String doing) {
      this.route = route;
      this.patience = patience;
      this.doing = doing;
    }

    /** Says how far the work has come. The same words again are no progress. */
    void at(String place) {
      if (!place.equals(doing)) {
        doing = place;
        movedNanos = System.nanoTime();
      }
    }

    /** Also takes each step that the work finishes for progress. */
    void count(LongSupplier finishedSteps) {
      steps = finishedSteps;
    }

    private Optional<String> problem() {
      Duration still = Duration.ofMillis(Times.millisSince(movedNanos));
      return still.compareTo(patience) < 0
          ? Optional.empty()
          : Optional.of(
              ("it has made no progress for %s (%s). End what it waits for, or stop process %d:"
                      + " the next run carries on.")
                  .formatted(Durations.format(still), doing, ProcessHandle.current().pid()));
    }

    /** Returns whether the work has been announced as stuck. */
    private synchronized boolean look() {
      long finished = steps.getAsLong();
      if (finished != seenSteps) {
        seenSteps = finished;
        movedNanos = System.nanoTime();
      }
      Optional<String> problem = problem();
      if (!announced && problem.isPresent() && watches.contains(this)) {
        LOG.error("{}: {}", route, problem.get());
        alerts.note(route, Condition.STUCK, problem.get());
        announced = true;
      }
      return announced;
    }

    @Override
    public synchronized void close() {
      watches.remove(this);
      if (announced) {
        alerts.note(route, Condition.STUCK, null);
      }
    }
  }
}
