package dev.pannier.load;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pannier.config.Target;
import dev.pannier.io.Json;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.WarehouseFailure;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How far a target has loaded, and what it has learned. It commits with the rows it describes.
 *
 * @param model null before the first load
 */
record TargetState(
    String route,
    long lastSeq,
    long lastExtract,
    @Nullable Instant loadedAt,
    @Nullable TargetModel model) {
  static Optional<TargetState> read(Session session, String target) {
    return session.first(
        "select route, last_seq, last_extract, loaded_at, model from pannier.targets where target ="
            + " ?",
        row -> {
          String model = row.textOrNull(5);
          return new TargetState(
              row.text(1),
              row.number(2),
              row.number(3),
              row.timeOrNull(4),
              model == null ? null : TargetModel.fromJson(Json.parse(model)));
        },
        target);
  }

  TargetState with(TargetModel other) {
    return new TargetState(route, lastSeq, lastExtract, loadedAt, other);
  }

  /** Whether it was loaded from the same PSA, and the same array, as this target is to be. */
  boolean hasRecordsOf(Target target) {
    return model != null
        && route.equals(target.route())
        && model.defined("unnest").equals(Optional.ofNullable(target.config().unnest()));
  }

  /** Replaces the state that was read, and fails if another load has got there first. */
  void replace(TargetState before, Session session, String target) {
    long updated =
        session.execute(
            "update pannier.targets set route = ?, last_seq = ?, last_extract = ?, loaded_at = ?,"
                + " model = ? where target = ? and coalesce(loaded_at, timestamptz"
                + " '1970-01-01T00:00:00Z') = ?",
            route,
            lastSeq,
            lastExtract,
            loadedAt,
            requireNonNull(model).toJson().toString(),
            target,
            requireNonNullElse(before.loadedAt, Instant.EPOCH));
    if (updated != 1) {
      throw new WarehouseFailure("another process loaded this target meanwhile. Run again.", null);
    }
  }
}
