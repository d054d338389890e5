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
    sums.merge(List.of(run.route(), run.status().written()), 1L, Long::sum);
    LoggedRun.COUNTS.forEach(
        name -> sums.merge(List.of(run.route(), name), run.count(name), Long::sum));
  }

  /** The runs that ended with a status, or the sum of one of {@link LoggedRun#COUNTS}. */
  long of(String route, String name) {
    return sums.getOrDefault(List.of(route, name), 0L);
  }
}
