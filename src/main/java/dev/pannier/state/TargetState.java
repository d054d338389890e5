package dev.pannier.state;

import dev.pannier.config.Target;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How far a target has loaded, and what it has learned. It commits with the rows it describes.
 *
 * @param model null before the first load
 * @param stale whether PSA rows that it has loaded have been changed since
 * @param mendedAt the last load that refilled it for that reason, or because a target that it looks
 *     up was
 */
public record TargetState(
    String route,
    long lastSeq,
    long lastExtract,
    @Nullable Instant loadedAt,
    @Nullable TargetModel model,
    boolean stale,
    @Nullable Instant mendedAt) {

  public TargetState with(TargetModel other) {
    return new TargetState(route, lastSeq, lastExtract, loadedAt, other, stale, mendedAt);
  }

  /** Whether it was loaded from the same PSA, and the same array, as this target is to be. */
  public boolean hasRecordsOf(Target target) {
    return model != null
        && route.equals(target.route())
        && Objects.equals(model.defined().unnest(), target.config().unnest());
  }
}
