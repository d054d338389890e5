package dev.pannier.collect;

import static java.util.Objects.requireNonNull;

import dev.pannier.config.ExtractMode;
import dev.pannier.config.Route;
import dev.pannier.state.RouteStore;
import dev.pannier.state.StoredExtract;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A route's extracts from the first that a rewriting changes, in the order that they are to have.
 */
final class Timeline {
  /** Where an extract's entries come from. */
  enum Basis {
    /** Its PSA rows, and what the old history says that it repeated. */
    ROWS,
    /** The same, since it could not be read again. */
    ROWS_ONLY,
    /** It has been read again, for the keys whose rows do not tell enough. */
    READ,
    /** It has been read again, and its old rows count for nothing. */
    REPLACED,
    TAKEN_BACK
  }

  /** One extract in its place. */
  static final class Step {
    final StoredExtract stored;
    final int position;

    /** The last old PSA row that its new rows follow. */
    final long follows;

    ExtractSummary summary;
    Basis basis = Basis.ROWS;

    private Step(StoredExtract stored, int position, long follows, ExtractSummary summary) {
      this.stored = stored;
      this.position = position;
      this.follows = follows;
      this.summary = summary;
    }

    /** Whether a stored record that it lacks may be deleted by that. */
    boolean isComplete() {
      return summary.whole() && summary.plan().mode() != ExtractMode.DELTA;
    }
  }

  private final RouteStore.Position start;
  private final List<Step> steps = new ArrayList<>();
  private final NavigableMap<Long, Step> byLastSeq = new TreeMap<>();
  private final Map<Long, StoredExtract> byId = new HashMap<>();

  /**
   * @param start where the route stood before its first step
   */
  Timeline(RouteStore.Position start) {
    this.start = start;
  }

  /** Adds the next extract. One that is put between others has no old rows. */
  Step add(StoredExtract stored, boolean hasOldRows, Route route, boolean cursorIsTime) {
    long before = steps.isEmpty() ? start.lastSeq() : steps.get(steps.size() - 1).follows;
    Step step =
        new Step(
            stored,
            steps.size(),
            hasOldRows ? stored.lastSeq() : before,
            ExtractSummary.of(stored, route, cursorIsTime));
    steps.add(step);
    byLastSeq.putIfAbsent(step.follows, step);
    know(stored);
    return step;
  }

  void know(StoredExtract extract) {
    byId.put(extract.id(), extract);
  }

  @Nullable StoredExtract extract(long id) {
    return byId.get(id);
  }

  RouteStore.Position start() {
    return start;
  }

  List<Step> steps() {
    return steps;
  }

  List<Step> with(Basis basis) {
    return steps.stream().filter(step -> step.basis == basis).toList();
  }

  List<Step> staying() {
    return steps.stream().filter(step -> step.basis != Basis.TAKEN_BACK).toList();
  }

  /**
   * The step that stored an old PSA row. `_extract` does not say, for a record that a list
   * restored.
   */
  Step storing(long seq) {
    return requireNonNull(byLastSeq.ceilingEntry(seq)).getValue();
  }
}
