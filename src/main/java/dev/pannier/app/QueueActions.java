package dev.pannier.app;

import dev.pannier.alert.Finding;
import dev.pannier.collect.CollectOptions;
import dev.pannier.config.Route;
import dev.pannier.io.Times;
import dev.pannier.load.Queue;
import dev.pannier.status.RouteStatus;
import dev.pannier.status.RunResult;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Warehouse;
import java.util.List;

/** What a person can do about held records. */
public final class QueueActions {
  private final Engine engine;
  private final Queue queue;

  public QueueActions(Engine engine) {
    this.engine = engine;
    this.queue = new Queue(engine.warehouse());
  }

  /**
   * Tries dead letters again under today's configuration. A failed fetch is made again, and a
   * failed file is read again, with these options.
   */
  public List<RunResult> retry(Queue.Selection selection, CollectOptions forFiles) {
    List<Route> routes = routesHolding(selection);
    routes.forEach(route -> forFiles.asOfIn(route.zone()));
    engine.checkIdentities(routes);
    return routes.stream()
        .map(route -> engine.run(route, retrying(route, selection, forFiles)))
        .toList();
  }

  public Job retrying(Route route, Queue.Selection selection) {
    return retrying(route, selection, CollectOptions.NONE);
  }

  private Job retrying(Route route, Queue.Selection selection, CollectOptions forFiles) {
    List<Long> files = queue.failedFiles(route.name(), selection);
    if (!files.isEmpty()) {
      return new Job(true, true, forFiles.retrying(files), selection);
    }
    return new Job(
        queue.hasFailedFetches(route.name(), selection), true, CollectOptions.NONE, selection);
  }

  /** Takes records off the queue, and returns how many. */
  public long drop(Queue.Selection selection) {
    long dropped = 0;
    for (Route route : routesHolding(selection)) {
      try (Warehouse.Lock lock = RouteRun.lock(engine.warehouse(), route)) {
        dropped += queue.drop(route.name(), selection);
        noteDeadLetters(route);
      }
    }
    engine.alerts().deliver();
    return dropped;
  }

  private void noteDeadLetters(Route route) {
    long dead;
    try (Session session = engine.warehouse().open()) {
      dead = RouteStatus.read(session, route.name()).dead();
    }
    engine
        .alerts()
        .note(route.name(), List.of(Finding.deadLetters(route.name(), dead, 0, Times.now())));
  }

  private List<Route> routesHolding(Queue.Selection selection) {
    List<String> holding = queue.routes(selection);
    return engine.project().routes().stream()
        .filter(route -> holding.contains(route.name()))
        .toList();
  }
}
