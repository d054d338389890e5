package dev.pannier.status;

import dev.pannier.state.LoggedRun;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** What the runs of this process add up to, for each route. */
public final class RunCounters {
  private final Map<List<String>, Long> sums = new ConcurrentHashMap<>();

  public void add(RunResult result) {
    LoggedRun run = result.logged();
    Map.of(
            run.status().written(),
            1L,
            "received",
            run.received(),
            "changed",
            run.changed(),
            "deleted",
            run.deleted(),
            "loaded",
            run.loaded())
        .forEach((name, amount) -> sums.merge(List.of(run.route(), name), amount, Long::sum));
  }

  /**
   * The runs that ended with a status, or the records `received`, `changed`, `deleted` or `loaded`.
   */
  long of(String route, String name) {
    return sums.getOrDefault(List.of(route, name), 0L);
  }
}
