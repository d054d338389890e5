package dev.pannier.collect;

import static java.util.Objects.requireNonNullElse;

import dev.pannier.config.Route;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What one extract does to its route's watermarks when it commits. */
final class WatermarkMove {
  private final Route route;
  private final boolean movesOwn;
  private final Map<String, Cursor> others = new LinkedHashMap<>();
  private boolean doubtful;
  private @Nullable Cursor windowEnd;

  WatermarkMove(Collector collector, ExtractPlan plan) {
    this.route = collector.route();
    this.movesOwn =
        route.config().incremental() != null
            && plan.kind() != ExtractPlan.Kind.KEYS
            && !collector.options().isBackfill();
  }

  void doubt() {
    doubtful = true;
  }

  void endWindowAt(Cursor end) {
    windowEnd = end;
  }

  void setOther(String name, Cursor value) {
    others.put(name, value);
  }

  void store(RouteState state, ExtractSummary extract, @Nullable CursorField cursors) {
    String name = extract.plan().name();
    others.forEach(
        (mark, value) ->
            new Watermark(state, mark).advance(doubtful ? null : value, value, true, name));
    if (!movesOwn || extract.repeated()) {
      return;
    }
    Cursor start = Cursor.of(extract.startedAt());
    Cursor reached = requireNonNullElse(windowEnd, start);
    Cursor certain = reached;
    if (windowEnd == null && cursors != null) {
      reached = cursors.reached(start);
      certain = route.config().source().isPolled() ? cursors.certain(start) : reached;
    }
    new Watermark(state, RouteState.WATERMARK)
        .advance(doubtful ? null : certain, reached, extract.authoritative(), name);
  }
}
