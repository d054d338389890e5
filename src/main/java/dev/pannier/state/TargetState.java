package dev.pannier.state;

import static java.util.Objects.requireNonNull;

import dev.pannier.config.Target;
import dev.pannier.warehouse.Session;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How far a target has loaded, and what it has learned. It commits with the rows it describes.
 *
 * @param model null before the first load
 */
public record TargetState(
    String route,
    long lastSeq,
    long lastExtract,
    @Nullable Instant loadedAt,
    @Nullable TargetModel model) {
  public static Optional<TargetState> read(Session session, String target) {
    return new TargetStore(session)
        .read(target)
        .map(
            stored ->
                new TargetState(
                    stored.route(),
                    stored.lastSeq(),
                    stored.lastExtract(),
                    stored.loadedAt(),
                    stored.model() == null
                        ? null
                        : StoredJson.read(stored.model(), TargetModel.class)));
  }

  public TargetState with(TargetModel other) {
    return new TargetState(route, lastSeq, lastExtract, loadedAt, other);
  }

  /** Whether it was loaded from the same PSA, and the same array, as this target is to be. */
  public boolean hasRecordsOf(Target target) {
    return model != null
        && route.equals(target.route())
        && Objects.equals(model.defined().unnest(), target.config().unnest());
  }

  /** Replaces the state that was read, and fails if another load has got there first. */
  public void replace(TargetState before, Session session, String target) {
    String json = StoredJson.write(requireNonNull(model));
    new TargetStore(session)
        .replace(
            target,
            before.loadedAt,
            new TargetStore.Checkpoint(route, lastSeq, lastExtract, loadedAt, json));
  }
}
