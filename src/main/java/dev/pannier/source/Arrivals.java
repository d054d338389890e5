package dev.pannier.source;

import java.util.List;

/** A way to see that a source has something to collect, without a run. */
public interface Arrivals extends AutoCloseable {
  /** For a source that must be asked. */
  Arrivals NONE = List::of;

  /**
   * What seems to wait. The list differs from the last when it is worth trying a failing route
   * again at once. It never opens the warehouse, and throws if the source is out of reach.
   */
  List<?> waiting();

  /** Asked under the route's lock, since another process may have been quicker. */
  default boolean stillWaiting() {
    return !waiting().isEmpty();
  }

  /** Tells whoever waits for a commit that there will be none. */
  default void refuse(String reason) {}

  @Override
  default void close() {}
}
