package dev.pannier.collect;

import static java.util.Objects.requireNonNullElse;

import dev.pannier.config.RouteConfig;
import dev.pannier.state.ExtractKind;
import dev.pannier.state.Mark;
import dev.pannier.state.MarkStore;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What an extract does to its route's watermarks and other marks when it commits. */
public final class ExtractMarks {
  private final Map<Mark, String> values = new LinkedHashMap<>();
  private final Map<Mark, Cursor> otherWatermarks = new LinkedHashMap<>();
  private boolean doubtful;
  private boolean everything;
  private @Nullable Cursor windowEnd;

  ExtractMarks() {}

  /** Stores a value with the records, for {@link Collector#recall}. */
  public void put(Mark mark, String value) {
    values.put(mark, value);
  }

  /** Stores a watermark beside the route's own, unless the extract is in doubt. */
  public void setWatermark(Mark mark, Cursor value) {
    otherWatermarks.put(mark, value);
  }

  /** Says that records may have been missed, so that the next extract reads this range too. */
  public void doubt() {
    doubtful = true;
  }

  /** Says that the source was asked for all of its records, whatever their cursors. */
  public void readEverything() {
    everything = true;
  }

  /** Says that this is a closed `step` window: the watermark moves to its end, whatever it held. */
  public void endWindowAt(Cursor end) {
    windowEnd = end;
  }

  void store(
      MarkStore marks, Collector collector, ExtractSummary extract, @Nullable CursorField cursors) {
    values.forEach(marks::put);
    if (everything) {
      marks.remove(Mark.READ_EVERYTHING);
    }
    String name = extract.plan().name();
    otherWatermarks.forEach(
        (mark, value) ->
            new Watermark(marks, mark).advance(doubtful ? null : value, value, true, name));
    RouteConfig config = collector.route().config();
    if (config.incremental() == null
        || extract.plan().kind() == ExtractKind.KEYS
        || collector.options().isBackfill()
        || extract.repeated()) {
      return;
    }
    Cursor start = Cursor.of(extract.startedAt());
    Cursor reached = requireNonNullElse(windowEnd, start);
    Cursor certain = reached;
    if (windowEnd == null && cursors != null) {
      reached = cursors.reached(start);
      certain = config.source().isPolled() ? cursors.certain(start) : reached;
    }
    new Watermark(marks, Mark.WATERMARK)
        .advance(doubtful ? null : certain, reached, extract.authoritative(), name);
  }
}
