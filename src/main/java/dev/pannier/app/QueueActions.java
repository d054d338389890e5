package dev.pannier.app;

import dev.pannier.alert.Finding;
import dev.pannier.collect.CollectOptions;
import dev.pannier.config.Route;
import dev.pannier.error.UsageFailure;
import dev.pannier.io.Json;
import dev.pannier.io.Times;
import dev.pannier.mend.Summary;
import dev.pannier.state.FailedFetches;
import dev.pannier.state.FailedFileEntries;
import dev.pannier.state.QueueStore;
import dev.pannier.status.RunResult;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Warehouse;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.LoggerFactory;

/** What a person can do about held records. */
public record QueueActions(Engine engine) {

  /**
   * Tries dead letters again under today's configuration. A failed fetch is made again, and a
   * failed file is read again, with these options.
   */
  public List<RunResult> retry(QueueStore.Selection selection, CollectOptions forFiles) {
    List<Route> routes = routesHolding(selection);
    routes.forEach(route -> forFiles.asOfIn(route.zone()));
    engine.checkIdentities(routes);
    return routes.stream()
        .map(route -> engine.run(route, retrying(route, selection, forFiles), null))
        .toList();
  }

  public Job retrying(Route route, QueueStore.Selection selection) {
    return retrying(route, selection, CollectOptions.NONE);
  }

  private Job retrying(Route route, QueueStore.Selection selection, CollectOptions forFiles) {
    try (Session session = engine.warehouse().open()) {
      List<Long> files = new FailedFileEntries(session, route.name()).idsIn(selection);
      if (!files.isEmpty()) {
        return new Job(true, true, forFiles.retrying(files), selection);
      }
      boolean fetches = new FailedFetches(session, route.name()).anyIn(selection);
      return new Job(fetches, true, CollectOptions.NONE, selection);
    }
  }

  /**
   * Says what {@link #drop} would take. Fails if an entry is named whose route the project has
   * lost.
   */
  public Summary planDrop(QueueStore.Selection selection) {
    try (Session session = engine.warehouse().open()) {
      QueueStore queue = new QueueStore(session);
      List<String> lines = new ArrayList<>();
      long all = 0;
      for (String route : queue.routes(selection)) {
        long count = queue.countToDrop(route, selection);
        String retire =
            "the project no longer has the route %s. pannier retire %1$s forgets it, with its queue."
                .formatted(route);
        if (engine.project().hasRoute(route)) {
          all += count;
          lines.add("This gives up on %d dead letter(s) of %s, for good.".formatted(count, route));
        } else if (selection.ids().isEmpty()) {
          LoggerFactory.getLogger(QueueActions.class).warn(retire);
        } else {
          throw new UsageFailure(retire);
        }
      }
      return new Summary(lines, Json.object().put("dead", all));
    }
  }

  /** Takes records off the queue, and returns how many. */
  public long drop(QueueStore.Selection selection) {
    long dropped = 0;
    for (Route route : routesHolding(selection)) {
      try (Warehouse.Lock lock = RouteRun.lock(engine.warehouse(), route)) {
        dropped += drop(route, selection);
      }
    }
    engine.alerts().deliver();
    return dropped;
  }

  private long drop(Route route, QueueStore.Selection selection) {
    long dropped;
    long dead;
    try (Session session = engine.warehouse().open()) {
      QueueStore queue = new QueueStore(session);
      dropped = queue.drop(route.name(), selection);
      dead = queue.summary(route.name()).dead();
    }
    Finding finding = Finding.deadLetters(route.name(), dead, 0, Times.now());
    engine.alerts().note(route.name(), List.of(finding));
    return dropped;
  }

  public List<Route> routesHolding(QueueStore.Selection selection) {
    List<String> names =
        engine.warehouse().ask(session -> new QueueStore(session).routes(selection));
    return engine.project().routes().stream()
        .filter(route -> names.contains(route.name()))
        .toList();
  }
}
