package dev.pannier.collect;

import dev.pannier.config.ExtractMode;
import dev.pannier.config.Route;
import dev.pannier.state.ExtractHistory;
import dev.pannier.state.ExtractKind;
import dev.pannier.state.Mark;
import dev.pannier.state.MarkStore;
import dev.pannier.state.StoredExtract;
import dev.pannier.warehouse.Session;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Sets back what a route remembers of its source, so that it asks again for what an undo removes.
 */
public record SourceRewind(Session session, Route route) {
  /** Call it before the extracts are taken back. Returns what a person should know. */
  public Optional<String> before(List<StoredExtract> undone) {
    MarkStore marks = new MarkStore(session, route.name());
    List<StoredExtract> since = new ExtractHistory(session, route).from(undone.get(0).id());
    Set<StoredExtract> chosen = Set.copyOf(undone);
    forgetFields(
        marks, since.stream().filter(extract -> !chosen.contains(extract)).toList(), undone.get(0));
    marks.remove(Mark.LAST_KEY_LIST);
    marks.remove(Mark.LAST_FEED);
    rewind(marks, Mark.FEED_WATERMARK, since.stream().filter(StoredExtract::isFeed).toList());
    List<StoredExtract> passes =
        since.stream().filter(extract -> extract.kind() == ExtractKind.PASS).toList();
    if (undone.stream()
        .anyMatch(
            extract ->
                extract.kind() == ExtractKind.PASS
                    && extract.coverage().mode() == ExtractMode.FULL)) {
      marks.remove(Mark.LAST_FULL_PASS);
    }
    Mark position = positionOf(route, false);
    if (!rewind(marks, position, passes)) {
      return Optional.empty();
    }
    String from = passes.get(0).beganFrom();
    return Optional.of(
        from == null
            ? "The next run reads the source from its beginning."
            : position.equals(Mark.PARENT_SEQ)
                ? "The next run fetches those details again."
                : "The watermark is back at " + from + ", and the next run reads on from there.");
  }

  /** The mark that says where an extract begins to read. */
  static Mark positionOf(Route route, boolean isFeed) {
    return isFeed
        ? Mark.FEED_WATERMARK
        : route.config().parent() != null ? Mark.PARENT_SEQ : Mark.WATERMARK;
  }

  private boolean rewind(MarkStore marks, Mark mark, List<StoredExtract> extracts) {
    if (extracts.isEmpty() || marks.get(mark) == null) {
      return false;
    }
    String from = extracts.get(0).beganFrom();
    if (from == null) {
      marks.remove(mark);
    } else {
      marks.put(mark, from);
    }
    marks.remove(mark.reached());
    // The later ones began too far on, which an undo of one of them must not go back to.
    new ExtractHistory(session, route).beginFrom(from, extracts);
    return true;
  }

  /** Unless a later extract has settled which fields are expected, the stored records show them. */
  private void forgetFields(MarkStore marks, List<StoredExtract> later, StoredExtract first) {
    boolean settled =
        later.stream()
            .anyMatch(
                extract -> extract.kind() != ExtractKind.KEYS && extract.counts().received() > 0);
    boolean anyEarlier = new ExtractHistory(session, route).before(first.id()).lastSeq() > 0;
    if (!settled && !(anyEarlier && ExpectedFields.originalsIdentifyRows(route))) {
      marks.remove(Mark.EXPECTED_FIELDS);
    }
  }
}
