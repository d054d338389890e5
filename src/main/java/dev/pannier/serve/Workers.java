package dev.pannier.serve;

import dev.pannier.app.Engine;
import dev.pannier.app.Job;
import dev.pannier.config.Route;
import dev.pannier.status.Overview;
import dev.pannier.status.RunResult;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A worker for each route of the current configuration. */
final class Workers {
  private static final Logger LOG = LoggerFactory.getLogger(Workers.class);

  private final Runner runner;

  /** Those of routes that are gone, until their last run has ended. */
  private final List<Worker> leaving = new ArrayList<>();

  private Map<String, Worker> byRoute = Map.of();
  private Optional<FollowUps> followUps = Optional.empty();
  private boolean stopping;

  Workers(Runner runner) {
    this.runner = runner;
  }

  /** Starts the workers of new routes, tells the others, and ends those of routes that are gone. */
  synchronized void takeUp(Engine engine) {
    if (stopping) {
      return;
    }
    Map<String, Worker> next = new LinkedHashMap<>();
    for (Route route : engine.project().routes()) {
      Worker worker = byRoute.get(route.name());
      if (worker == null) {
        Timetable timetable = Timetable.of(route);
        LOG.info(
            "{} runs {}{}",
            route.name(),
            timetable.describe(),
            timetable.isIdle() ? ": it has no schedule" : "");
        worker = new Worker(engine, route, runner);
        worker.start();
      } else {
        worker.takeUp(engine, route);
      }
      next.put(route.name(), worker);
    }
    leaving.removeIf(worker -> !worker.loop().isAlive());
    byRoute.forEach(
        (route, worker) -> {
          if (!next.containsKey(route)) {
            worker.loop().stop();
            leaving.add(worker);
          }
        });
    byRoute = next;
    followUps = Optional.of(new FollowUps(engine.project(), next));
  }

  synchronized Optional<Worker> of(Route route) {
    return Optional.ofNullable(byRoute.get(route.name()));
  }

  synchronized void after(Job job, RunResult run) {
    followUps.ifPresent(known -> known.after(job, run));
  }

  synchronized void catchUp(Overview.Snapshot snapshot) {
    followUps.ifPresent(known -> known.catchUp(snapshot));
  }

  /** Starts no more workers, and returns all that there are. */
  synchronized List<Worker> last() {
    stopping = true;
    return Stream.concat(byRoute.values().stream(), leaving.stream()).toList();
  }
}
