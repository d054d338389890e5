package dev.pannier.app;

import dev.pannier.alert.Condition;
import dev.pannier.collect.CollectOptions;
import dev.pannier.load.Queue;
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
    Queue.@Nullable Selection deadLetters) {
  public static final Job RUN = new Job(true, true, CollectOptions.NONE, null);
  public static final Job COLLECT = new Job(true, false, CollectOptions.NONE, null);
  public static final Job LOAD = new Job(false, true, CollectOptions.NONE, null);

  Set<Condition> halves() {
    if (collects && loads) {
      return Set.of(Condition.COLLECT, Condition.LOAD);
    }
    return Set.of(collects ? Condition.COLLECT : Condition.LOAD);
  }

  public Job with(CollectOptions given) {
    return new Job(collects, loads, given, deadLetters);
  }
}
