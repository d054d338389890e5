package dev.pannier.collect;

import static java.util.Objects.requireNonNull;

import dev.pannier.config.ExtractMode;
import dev.pannier.config.Route;
import dev.pannier.config.RouteConfig;
import dev.pannier.error.Failure;
import dev.pannier.error.UsageFailure;
import dev.pannier.io.Times;
import dev.pannier.state.Mark;
import dev.pannier.state.MarkStore;
import dev.pannier.state.RouteStore;
import dev.pannier.state.StoredJson;
import dev.pannier.state.TargetStore;
import dev.pannier.values.Names;
import dev.pannier.warehouse.Session;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Follows a change of a route's `drop` or `mask`. What is stored gets the keys and hashes that it
 * would have been collected with, so that a record which comes again is no change, and the targets
 * are marked for a refill. The records themselves stay until `erase --field`.
 */
public record RedactionChange(Session session, Route route) {
  /** What {@link Mark#REDACTION} holds. */
  private record Applied(List<String> drop, List<String> mask, @Nullable String keyFingerprint) {
    static final Applied NONE = new Applied(List.of(), List.of(), null);

    Stream<String> fields() {
      return Stream.concat(drop.stream(), mask.stream());
    }

    boolean masks(String field) {
      return mask.stream().anyMatch(name -> Names.covers(name, field));
    }
  }

  /** Refuses a `mask_key` other than the one with which any route's stored hashes were made. */
  public static void requireSameKey(Session session, @Nullable String maskKey) {
    if (maskKey == null) {
      return;
    }
    MarkStore.ofAllRoutes(session, Mark.REDACTION)
        .forEach(
            (route, json) -> {
              String stored = StoredJson.read(json, Applied.class).keyFingerprint();
              if (stored != null && !stored.equals(MaskedFields.fingerprint(maskKey))) {
                throw new UsageFailure(
                    "config/pannier.yaml: mask_key is not the one with which the route %s has masked its fields, so equal values would get different hashes. Put the earlier one back."
                        .formatted(route));
              }
            });
  }

  /** Call it under the route's lock, before anything is collected or loaded. */
  public void follow() {
    MarkStore marks = new MarkStore(session, route.name());
    String json = marks.get(Mark.REDACTION);
    Applied before = json == null ? Applied.NONE : StoredJson.read(json, Applied.class);
    Applied after = configured(before);
    if (after.keyFingerprint() != null) {
      requireSameKey(session, route.maskKey());
    }
    if (after.equals(before)) {
      return;
    }
    requireNoOlderFile(marks, before, after);
    boolean anyStored = new RouteStore(session, route).position().lastSeq() > 0;
    if (anyStored) {
      requireFollowable(before);
    }
    Rehashing rehashing =
        new Rehashing(session, route, new Redaction(route, before.drop(), before.mask()));
    boolean differs = anyStored && rehashing.prepare();
    session.transaction(
        () -> {
          if (differs) {
            rehashing.apply();
          }
          if (differs || !after.mask().equals(before.mask())) {
            new TargetStore(session).markStale(route.name());
          }
          marks.put(Mark.REDACTION, StoredJson.write(after));
          marks.put(
              Mark.REDACTION_SAVED_AT, Times.min(route.file().savedAt(), Times.now()).toString());
        });
  }

  /** The key's fingerprint outlasts the mask, as the hashes do. */
  private Applied configured(Applied before) {
    RouteConfig config = route.config();
    return new Applied(
        config.withAliases(config.drop()),
        config.withAliases(config.mask().keySet()),
        config.mask().isEmpty()
            ? before.keyFingerprint()
            : MaskedFields.fingerprint(requireNonNull(route.maskKey())));
  }

  /** Another machine that still has the earlier file must not bring the clear values back. */
  private void requireNoOlderFile(MarkStore marks, Applied before, Applied after) {
    String savedAt = marks.get(Mark.REDACTION_SAVED_AT);
    if (savedAt == null || !route.file().savedAt().isBefore(Instant.parse(savedAt))) {
      return;
    }
    for (String field : before.fields().toList()) {
      if (after.fields().noneMatch(name -> Names.covers(name, field))) {
        throw new Failure(
            "'%s' is dropped or masked by a newer %s than this one. Bring that file up to date here. Or, to have the field in clear on purpose, save it again."
                .formatted(field, route.file().name()));
      }
    }
  }

  private void requireFollowable(Applied before) {
    if (route.file().hasChanged()) {
      throw new Failure(
          route.file().name()
              + " has changed since this process read it. Run the command again; serve takes up a"
              + " valid change by itself.");
    }
    if (!before.mask().isEmpty() && route.maskKey() == null) {
      throw route.error(
          "source",
          "this route has masked fields, and config/pannier.yaml has lost its mask_key. Put it"
              + " back.");
    }
    RouteConfig config = route.config();
    List<String> identifying =
        route.hasKey()
            ? config.primaryKey()
            : route.extract() == ExtractMode.DELTA && !config.source().isPolled()
                ? List.of()
                : before.mask();
    for (String field :
        Stream.concat(identifying.stream(), config.partitionBy().stream()).toList()) {
      if (before.masks(field)
          && !config.masks(field)
          && config.drop().stream().noneMatch(name -> Names.covers(name, field))) {
        throw route.error(
            "source",
            "'%s' was masked, and stored records are known by its hash, so each would come a second time. Put the mask back, or start a new route."
                .formatted(field));
      }
    }
  }

  /** The redaction under which the stored hashes were taken. */
  Redaction applied() {
    String json = new MarkStore(session, route.name()).get(Mark.REDACTION);
    Applied applied = json == null ? Applied.NONE : StoredJson.read(json, Applied.class);
    return new Redaction(route, applied.drop(), applied.mask());
  }
}
