package dev.pannier.collect;

import dev.pannier.config.Route;
import dev.pannier.record.RunReport;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Warehouse;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A source's way into the PSA during one run of its route, which holds the route's lock. */
public record Collector(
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
    try (Session session = warehouse.open()) {
      return new Extract(this, plan, ExpectedFields.read(session, route));
    }
  }

  /** What an earlier extract committed through {@link Extract#remember}. */
  public @Nullable String recall(String name) {
    try (Session session = warehouse.open()) {
      return new RouteState(session, route).recall(name);
    }
  }

  public @Nullable Cursor watermark() {
    return watermark(RouteState.WATERMARK);
  }

  /** A watermark beside the route's own, which {@link Extract#setWatermark} has stored. */
  public @Nullable Cursor watermark(String name) {
    try (Session session = warehouse.open()) {
      return new Watermark(new RouteState(session, route), name).current();
    }
  }

  /** Why deltas will not do until all of the source has been read, or null if they will. */
  public @Nullable String reasonToReadEverything() {
    return recall(RouteState.READ_EVERYTHING);
  }

  public FileLedger files() {
    return new FileLedger(warehouse, route.name());
  }
}
