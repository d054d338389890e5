package dev.pannier.serve;

import static java.util.Objects.requireNonNull;

import dev.pannier.app.Engine;
import dev.pannier.camel.WorkerRoutes;
import dev.pannier.config.Route;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A worker for each route of the current configuration. */
final class Workers {
  private static final Logger LOG = LoggerFactory.getLogger(Workers.class);

  private final Runner runner;
  private final WorkerRoutes routes = new WorkerRoutes(this::idle);

  /** Also those of routes that are gone, until their last run has ended. */
  private final List<Worker> all = new CopyOnWriteArrayList<>();

  private volatile Current current;
  private boolean stopping;

  /** A configuration, and the workers of its routes. */
  record Current(Engine engine, Map<String, Worker> byRoute) {
    Worker worker(String route) {
      return requireNonNull(byRoute.get(route));
    }
  }

  Workers(Engine first, Runner runner) {
    this.current = new Current(first, Map.of());
    this.runner = runner;
  }

  WorkerRoutes routes() {
    return routes;
  }

  Current current() {
    return current;
  }

  private List<Worker> idle() {
    all.removeIf(Worker::hasEnded);
    return all.stream().filter(Worker::isIdle).toList();
  }

  /** Starts the workers of new routes, tells the others, and ends those of routes that are gone. */
  synchronized void takeUp(Engine engine) {
    if (stopping) {
      return;
    }
    Map<String, Worker> gone = new HashMap<>(current.byRoute());
    Map<String, Worker> next = new LinkedHashMap<>();
    for (Route route : engine.project().routes()) {
      Worker worker = gone.remove(route.name());
      if (worker == null) {
        Timetable timetable = Timetable.of(route);
        String note = timetable.isIdle() ? ": it has no schedule" : "";
        LOG.info("{} runs {}{}", route.name(), timetable.describe(), note);
        worker = new Worker(engine, route, runner, routes);
        all.add(worker);
      }
      worker.takeUp(engine, route);
      next.put(route.name(), worker);
    }
    gone.values().forEach(Worker::stop);
    current = new Current(engine, next);
  }

  Optional<Worker> of(Route route) {
    return Optional.ofNullable(current.byRoute().get(route.name()));
  }

  /** Waits for a configuration that is being taken up, whose routes may follow the run. */
  synchronized FollowUps followUps() {
    return new FollowUps(current);
  }

  /** Starts no more workers, and has each end after its run. */
  synchronized void stop() {
    stopping = true;
    all.forEach(Worker::stop);
  }

  boolean haveEnded() {
    return all.stream().allMatch(Worker::hasEnded);
  }

  void refuseArrivals() {
    all.forEach(Worker::refuseArrivals);
  }
}
