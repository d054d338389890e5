package dev.pannier.collect;

import dev.pannier.config.ExtractMode;
import dev.pannier.config.Route;
import dev.pannier.state.Coverage;
import dev.pannier.state.ExtractKind;
import dev.pannier.state.ExtractStore;
import dev.pannier.state.RouteStore;
import dev.pannier.state.StoredExtract;
import dev.pannier.values.Spelling;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What is known of an extract once all of it has been read.
 *
 * @param kinds the kinds of entry in its spool; none if the spool is to be ignored
 * @param whole whether every key could be read, without which absence proves nothing
 * @param repeated whether it is a file that was loaded as it is, and changes nothing
 * @param authoritative whether it is all that an API or a query holds now, so that its records win
 *     whatever their cursors
 * @param coversFrom the earliest cursor that a full extract asked for
 * @param listedAsText for each field of the key, whether the listed or deleted keys have it as
 *     text; empty if there are none
 */
record ExtractSummary(
    ExtractPlan plan,
    Spelling spelling,
    Instant startedAt,
    Instant datedAt,
    long received,
    Set<EncodedEntry.Kind> kinds,
    Fetches fetches,
    boolean whole,
    boolean repeated,
    boolean authoritative,
    boolean cursorIsTime,
    @Nullable Cursor coversFrom,
    List<Boolean> listedAsText) {

  /**
   * How the fetches for listed IDs or parents ended.
   *
   * @param kept how many failed, or were not needed
   */
  record Fetches(long answered, long notFound, long kept) {}

  boolean isFull() {
    return plan.mode() == ExtractMode.FULL;
  }

  boolean isStream() {
    return plan.kind() == ExtractKind.STREAM;
  }

  boolean isFeed() {
    return plan.kind() == ExtractKind.KEYS && !isFull();
  }

  /** As much as is kept of one. Absence proves nothing in an extract that left IDs unfetched. */
  static ExtractSummary of(StoredExtract stored, Route route, boolean cursorIsTime) {
    Spelling unused = Spelling.json(route.zone());
    ExtractMode mode = stored.coverage().mode();
    BigDecimal from = stored.coversFrom();
    return new ExtractSummary(
        new ExtractPlan(stored.name(), stored.kind(), mode, stored.datedAt(), () -> unused),
        unused,
        stored.startedAt(),
        stored.datedAt(),
        stored.counts().received(),
        Set.of(),
        new Fetches(0, 0, 0),
        stored.whole() && stored.coverage() != Coverage.FULL_BUT_UNFETCHED,
        stored.coverage() == Coverage.REPEAT,
        mode == ExtractMode.FULL && stored.kind() == ExtractKind.PASS,
        cursorIsTime,
        from == null ? null : new Cursor(from, cursorIsTime),
        List.of());
  }

  /** The same entries, as if they had been read when a stored extract was. */
  ExtractSummary at(StoredExtract stored) {
    return new ExtractSummary(
        plan,
        spelling,
        stored.startedAt(),
        stored.datedAt(),
        received,
        kinds,
        fetches,
        whole,
        repeated,
        authoritative,
        cursorIsTime,
        coversFrom,
        listedAsText);
  }

  /** What is kept of it. */
  ExtractStore.Row row(
      Collector collector,
      RouteStore.Position end,
      ExtractStore.Counts counts,
      long largestRecord) {
    Coverage coverage =
        repeated
            ? Coverage.REPEAT
            : isFull() && kinds.contains(EncodedEntry.Kind.KEPT_SCOPE)
                ? Coverage.FULL_BUT_UNFETCHED
                : Coverage.of(
                    collector.route().isUndecided() ? ExtractMode.UNDECIDED : plan.mode());
    return new ExtractStore.Row(
        new ExtractStore.Dated(end, datedAt, collector.report().startedAt()),
        collector.report().runId(),
        plan.kind(),
        plan.name(),
        startedAt,
        counts,
        spelling,
        largestRecord,
        whole,
        coverage,
        coversFrom == null ? null : coversFrom.position(),
        SourceRewind.positionOf(collector.route(), isFeed()));
  }

  /** The same extract with other entries, of these kinds. */
  ExtractSummary holding(
      Set<EncodedEntry.Kind> others, ExtractMode mode, boolean isWhole, boolean hasTimes) {
    return new ExtractSummary(
        new ExtractPlan(plan.name(), plan.kind(), mode, plan.datedAt(), plan.spelling()),
        spelling,
        startedAt,
        datedAt,
        received,
        others,
        fetches,
        isWhole,
        false,
        authoritative,
        hasTimes,
        null,
        List.of());
  }

  /** The same extract, as one that says nothing of any record. */
  ExtractSummary withoutEntries() {
    return holding(Set.of(), plan.mode(), false, cursorIsTime);
  }
}
