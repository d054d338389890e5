package dev.pannier.mend;

import dev.pannier.config.Target;
import dev.pannier.record.RunReport;
import dev.pannier.warehouse.Warehouse;
import java.util.List;
import java.util.function.Function;

/** A change to what is stored. It may be killed at any point, and is then run again. */
public interface Operation {
  /** The step in the run log, such as `undo --run 7`. It must hold no record's values. */
  String command();

  /** The routes that it changes. Each is locked, and gets a run in the run log. */
  List<String> routes();

  /** The routes that must not run meanwhile either. */
  default List<String> otherLocks() {
    return List.of();
  }

  /** The routes to load afterwards. Those that look them up, directly or not, follow. */
  default List<String> routesToLoad() {
    return routes();
  }

  /** The targets that no load would refill, which are rebuilt before the routes load. */
  default List<Target> targetsToRebuild(Warehouse warehouse) {
    return List.of();
  }

  /** Whether the routes' keys must be as they were when they collected. */
  default boolean needsSameKeys() {
    return true;
  }

  /** Whether it removes something, so that a person must agree to the plan. */
  boolean removes();

  /**
   * Checks the input, and says what would be done. It changes nothing. It is called without the
   * locks, and again with them, just before {@link #apply}.
   *
   * @throws dev.pannier.error.UsageFailure if it cannot be done, with the cause and a remedy
   */
  Summary plan(Warehouse warehouse);

  /**
   * Does it, with the locks in hand.
   *
   * @param reports the run of each of {@link #routes}
   */
  Summary apply(Warehouse warehouse, Function<String, RunReport> reports);
}
