package dev.pannier.collect;

import static java.util.Objects.requireNonNullElse;

import dev.pannier.config.Route;
import dev.pannier.state.ExtractKind;
import dev.pannier.state.Mark;
import dev.pannier.state.MarkStore;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What one extract does to its route's watermarks when it commits. */
final class WatermarkMove {
  private final Route route;
  private final boolean movesOwn;
  private final Map<Mark, Cursor> others = new LinkedHashMap<>();
  private boolean doubtful;
  private @Nullable Cursor windowEnd;

  WatermarkMove(Collector collector, ExtractPlan plan) {
    this.route = collector.route();
    this.movesOwn =
        route.config().incremental() != null
            && plan.kind() != ExtractKind.KEYS
            && !collector.options().isBackfill();
  }

  void doubt() {
    doubtful = true;
  }

  void endWindowAt(Cursor end) {
    windowEnd = end;
  }

  void setOther(Mark mark, Cursor value) {
    others.put(mark, value);
  }

  void store(MarkStore marks, ExtractSummary extract, @Nullable CursorField cursors) {
    String name = extract.plan().name();
    others.forEach(
        (mark, value) ->
            new Watermark(marks, mark).advance(doubtful ? null : value, value, true, name));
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
    new Watermark(marks, Mark.WATERMARK)
        .advance(doubtful ? null : certain, reached, extract.authoritative(), name);
  }
}
