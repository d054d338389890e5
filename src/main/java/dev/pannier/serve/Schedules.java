package dev.pannier.serve;

import dev.pannier.app.Engine;
import dev.pannier.app.Warehouses;
import dev.pannier.camel.ScheduleRoutes;
import dev.pannier.config.Route;
import dev.pannier.config.Settings;
import dev.pannier.config.Timing;
import dev.pannier.error.Failure;
import dev.pannier.error.Secrets;
import dev.pannier.io.Backoff;
import dev.pannier.io.Times;
import dev.pannier.state.Half;
import dev.pannier.state.ScheduleStore;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Warehouse;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Keeps `pannier.schedules` and the schedules' Camel routes in line with the configuration. */
final class Schedules {
  /** No process that is up leaves a schedule overdue so long, unless its run takes that long. */
  private static final Duration ABANDONED_AFTER = Duration.ofHours(1);

  private final Workers workers;
  private final Runner runner;
  private final ScheduleRoutes routes;
  private final Backoff attempts = new Backoff(Duration.ofSeconds(15));
  private volatile @Nullable String failure;
  private volatile boolean stopping;
  private @Nullable Engine registeredFor;
  private Set<ScheduleStore.Key> registered = Set.of();

  Schedules(Workers workers, Runner runner, ScheduleRoutes routes) {
    this.runner = runner;
    this.workers = workers;
    this.routes = routes;
  }

  /** Why schedules do not fire, if they do not. */
  Optional<String> problem() {
    return routes.hasStopped()
        ? Optional.of("the scheduler has stopped, so no schedule fires. Restart serve.")
        : Optional.ofNullable(failure);
  }

  /** Takes up a changed configuration. Throws while the warehouse is out of reach. */
  void step() {
    Workers.Current current = workers.current();
    if (attempts.isPausing() || current.engine().equals(registeredFor)) {
      return;
    }
    try {
      register(current);
    } catch (RuntimeException e) {
      attempts.failed();
      String reason =
          e instanceof Failure ? Failure.describe(e) : Secrets.hide(String.valueOf(e.getMessage()));
      failure = "cannot set the schedules: " + reason;
      throw new Failure(failure, e);
    }
    attempts.succeeded();
    failure = null;
    registeredFor = current.engine();
  }

  private void register(Workers.Current current) {
    Engine engine = current.engine();
    Map<ScheduleStore.Key, Timing> timings = new LinkedHashMap<>();
    for (Route route : engine.project().routes()) {
      for (Half half : Half.values()) {
        ScheduleStore.Key key = new ScheduleStore.Key(route.name(), half);
        Timetable.of(route).timing(half).ifPresent(timing -> timings.put(key, timing));
      }
    }
    if (timings.isEmpty() && registered.isEmpty()) {
      return;
    }
    List<RouteSchedule> schedules = new ArrayList<>();
    for (ScheduleStore.Entry entry : store(engine, timings)) {
      Worker worker = current.worker(entry.key().route());
      schedules.add(new RouteSchedule(this, engine, worker, schedules.size(), entry));
    }
    registered = timings.keySet();
    runner.expect(schedules);
    routes.replaceAll(schedules);
  }

  /** Returns the entry of each timing. One that is unchanged keeps its time. */
  private List<ScheduleStore.Entry> store(Engine engine, Map<ScheduleStore.Key, Timing> timings) {
    Settings settings = engine.project().settings();
    try (Warehouse.Lock lock = engine.warehouse().lock(".schedules", () -> {});
        Session session = engine.warehouse().open()) {
      ScheduleStore store = new ScheduleStore(session);
      for (ScheduleStore.Entry entry : store.list()) {
        if (!timings.containsKey(entry.key()) && !mayBelongToAnother(entry, settings)) {
          store.remove(entry.key());
        }
      }
      // Intervals that begin together keep firing together.
      Instant now = Times.now();
      ZoneId zone = settings.timezone();
      return timings.entrySet().stream()
          .map(each -> keepOrReplace(store, each.getKey(), each.getValue(), zone, now))
          .toList();
    }
  }

  /** An interval is the same in any zone. A new one begins at once, and cron at its next time. */
  private static ScheduleStore.Entry keepOrReplace(
      ScheduleStore store, ScheduleStore.Key key, Timing timing, ZoneId zone, Instant now) {
    boolean interval = timing instanceof Timing.Every;
    ScheduleStore.Entry stored = store.find(key).orElse(null);
    if (stored != null
        && stored.timing().equals(timing.toString())
        && (interval || stored.zone().equals(zone))) {
      return stored;
    }
    Instant dueAt = interval ? now : timing.after(now, zone);
    ScheduleStore.Entry entry = new ScheduleStore.Entry(key, timing.toString(), zone, dueAt);
    store.replace(entry);
    return entry;
  }

  /** A schedule that this process never had may be that of one with a newer configuration. */
  private boolean mayBelongToAnother(ScheduleStore.Entry entry, Settings settings) {
    return Warehouses.isServer(settings.warehouse())
        && !registered.contains(entry.key())
        && entry.dueAt().plus(ABANDONED_AFTER).isAfter(Instant.now());
  }

  /** Whether the schedules of this engine's configuration may fire. */
  boolean fireUnder(Engine engine) {
    return !stopping && engine.equals(workers.current().engine());
  }

  /** The current one, since a run may outlast its configuration's password. */
  Warehouse warehouse() {
    return workers.current().engine().warehouse();
  }

  void reschedule(RouteSchedule schedule) {
    routes.reschedule(schedule);
  }

  /** Lets no further firing begin. */
  void stop() {
    stopping = true;
  }
}
