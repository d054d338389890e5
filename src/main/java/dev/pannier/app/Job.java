package dev.pannier.app;

import dev.pannier.collect.CollectOptions;
import dev.pannier.state.Half;
import dev.pannier.state.QueueStore;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a run is to do.
 *
 * @param deadLetters those to try again, if any
 */
public record Job(
    boolean collects,
    boolean loads,
    CollectOptions options,
    QueueStore.@Nullable Selection deadLetters) {
  public static final Job RUN = new Job(true, true, CollectOptions.NONE, null);
  public static final Job COLLECT = new Job(true, false, CollectOptions.NONE, null);
  public static final Job LOAD = new Job(false, true, CollectOptions.NONE, null);

  Set<Half> halves() {
    if (collects && loads) {
      return Set.of(Half.COLLECT, Half.LOAD);
    }
    return Set.of(collects ? Half.COLLECT : Half.LOAD);
  }

  public Job with(CollectOptions given) {
    return new Job(collects, loads, given, deadLetters);
  }
}
