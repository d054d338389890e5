package dev.pannier.collect;

import dev.pannier.common.RunReport;
import dev.pannier.config.Route;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Warehouse;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A source's way into the PSA during one run of its route, which holds the route's lock. */
public record Intake(
    Route route,
    Warehouse warehouse,
    Path scratch,
    CollectOptions options,
    RunReport report,
    Observer observer) {
  /** What the rest of the run has to say about each extract. */
  public interface Observer {
    /** May throw, to refuse an extract of this many records. */
    void beforeCommit(ExtractPlan plan, long records);

    void afterCommit();
  }

  /** Begins an extract. Close it, committed or not. */
  public Extract begin(ExtractPlan plan) {
    return new Extract(this, plan);
  }

  /** What an earlier extract committed through {@link Extract#remember}. */
  public @Nullable String recall(String name) {
    try (Session session = warehouse.open()) {
      return new RouteState(session, route).recall(name);
    }
  }

  public @Nullable Cursor watermark() {
    String stored = recall(RouteState.WATERMARK);
    return stored == null ? null : Cursor.stored(stored);
  }

  boolean namesOptionalFields() {
    return !route.config().drop().isEmpty() || route.deletes().flag() != null;
  }

  /** Whether the route has stored nothing yet. */
  boolean isEmpty() {
    try (Session session = warehouse.open()) {
      return new RouteState(session, route).position().lastSeq() == 0;
    }
  }

  public FileLedger files() {
    return new FileLedger(warehouse, route.name());
  }
}
