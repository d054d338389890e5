package dev.pannier.collect;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pannier.collect.KeyEvidence.Row;
import dev.pannier.collect.Timeline.Basis;
import dev.pannier.collect.Timeline.Step;
import dev.pannier.config.FileConfig;
import dev.pannier.config.Route;
import dev.pannier.config.Strategy;
import dev.pannier.state.Coverage;
import dev.pannier.state.ExtractKind;
import dev.pannier.state.StoredExtract;
import dev.pannier.values.ColumnType;
import dev.pannier.warehouse.BulkWriter;
import dev.pannier.warehouse.Column;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One pass over the keys that a rewriting touches. It follows each key's old and new history side
 * by side. While they are the same, the old rows stay. Where they differ, it finds what each
 * extract held for the key, and {@link VersionWriter} decides what that adds.
 */
final class Replay {
  /**
   * The rows of the new history. `id` stands in for `_seq` until they are numbered, by `anchor`,
   * which is an old `_seq`, and then by `step`. A row that `was` an old one continues it. `source`
   * is where its record is: an old `_seq`, or above those a text that was read again.
   */
  static final List<Column> COLUMNS =
      Stream.concat(
              Stream.of(
                      "id",
                      "was",
                      "anchor",
                      "step",
                      "source",
                      "previous",
                      "_first_seq",
                      "_extract",
                      "_run_id",
                      "_hash")
                  .map(name -> new Column(name, ColumnType.BIGINT)),
              Stream.of(
                  new Column("_key", ColumnType.TEXT),
                  new Column("_deleted", ColumnType.BOOLEAN),
                  new Column("_change", ColumnType.TEXT),
                  new Column("_collected_at", ColumnType.TIMESTAMP),
                  new Column("_version_at", ColumnType.TIMESTAMP),
                  new Column("_cursor", Cursor.TYPE),
                  new Column("_cursor_at", ColumnType.TIMESTAMP),
                  new Column("_scope", ColumnType.TEXT)))
          .toList();

  /** What an extract that was put between others did to the records in its reach. */
  static final class Tally {
    long liveBefore;
    long liveAfter;
    long absent;
  }

  private record Source(long text, long extract) {}

  private final Route route;
  private final Timeline timeline;
  private final BulkWriter out;
  private final boolean hasCursor;
  private final boolean appends;

  /** The replaced extracts that bear on a key even if they lack it. */
  private final List<Step> replaced;

  private final boolean replacesAll;
  private final Set<Step> wanted = new HashSet<>();
  private final Set<Step> doubtful = new HashSet<>();
  private final Tally tally = new Tally();
  private long lastId;

  Replay(Route route, Timeline timeline, long lastSeq, BulkWriter out) {
    this.route = route;
    this.timeline = timeline;
    this.lastId = lastSeq;
    this.out = out;
    this.hasCursor = route.cursorField() != null;
    this.appends =
        route.targets().stream().anyMatch(target -> target.strategy() == Strategy.APPEND);
    this.replaced = timeline.with(Basis.REPLACED).stream().filter(Step::isComplete).toList();
    this.replacesAll = timeline.with(Basis.REPLACED).size() == timeline.steps().size();
  }

  /** The extracts that may have held more for some key than their rows tell. */
  Set<Step> wanted() {
    return wanted;
  }

  /** Those of them without which a target may be wrong. */
  Set<Step> doubtful() {
    return doubtful;
  }

  /** For the first step, if it is replaced. */
  Tally tally() {
    return tally;
  }

  void accept(KeyEvidence evidence) {
    new OfKey(evidence).replay();
  }

  private static boolean isLive(@Nullable LatestVersion version) {
    return version != null && !version.deleted();
  }

  private static boolean isFlagged(@Nullable LatestVersion version) {
    return version != null && version.flagged();
  }

  private static boolean same(@Nullable BigDecimal one, @Nullable BigDecimal other) {
    return (one == null || other == null)
        ? (one == null && other == null)
        : one.compareTo(other) == 0;
  }

  private final class OfKey {
    private final KeyEvidence evidence;
    private final NavigableMap<Integer, List<Row>> due = new TreeMap<>();
    private final Map<Long, Source> oldRecords = new HashMap<>();
    private final Map<Long, Source> newRecords = new HashMap<>();
    private @Nullable LatestVersion old;
    private @Nullable LatestVersion latest;
    private long latestExtract;
    private long firstSeq;

    OfKey(KeyEvidence evidence) {
      this.evidence = evidence;
    }

    void replay() {
      for (Row row : evidence.rows()) {
        firstSeq = row.version().firstSeq();
        if (row.seq() > timeline.start().lastSeq()) {
          due.computeIfAbsent(timeline.storing(row.seq()).position, position -> new ArrayList<>())
              .add(row);
        } else {
          followOld(row);
          followNew(row.change(), row.version(), sourceOf(row), row.extract());
        }
      }
      replaced.forEach(step -> due.putIfAbsent(step.position, List.of()));
      evidence.entries().keySet().stream()
          .filter(position -> timeline.steps().get(position).basis == Basis.REPLACED)
          .forEach(position -> due.putIfAbsent(position, List.of()));
      int position = next(-1);
      while (position < timeline.steps().size()) {
        Step step = timeline.steps().get(position);
        List<Row> rows = due.getOrDefault(position, List.of());
        if (step.basis != Basis.TAKEN_BACK) {
          // A row that is taken back by itself ends its key's history.
          if (rows.stream().anyMatch(Row::takenBack)) {
            return;
          }
          take(step, rows);
        }
        rows.forEach(this::followOld);
        position = next(position);
      }
    }

    /** While the histories agree, an extract that left no row leaves none now. */
    private int next(int position) {
      return replacesAll || agree()
          ? requireNonNullElse(due.higherKey(position), Integer.MAX_VALUE)
          : position + 1;
    }

    /** Whether every entry that the old history took for a repeat is one in the new history too. */
    private boolean agree() {
      if (areBothGone() && !isFlagged(old)) {
        return true;
      }
      // Only `append` takes an older version, which is stored unless it ever was before.
      return sameContent()
          && (!hasCursor || !appends || oldRecords.keySet().equals(newRecords.keySet()));
    }

    /** Without a cursor, any record that comes next brings the key back in both histories. */
    private boolean areBothGone() {
      return !hasCursor && !isLive(old) && !isLive(latest);
    }

    private boolean sameContent() {
      return (old == null || latest == null)
          ? (old == null && latest == null)
          : (old.hash() == latest.hash()
              && old.deleted() == latest.deleted()
              && old.flagged() == latest.flagged()
              && old.scope().equals(latest.scope())
              && same(old.cursor(), latest.cursor()));
    }

    private boolean identical() {
      return agree()
          && sameContent()
          && (old == null || old.versionAt().equals(requireNonNull(latest).versionAt()));
    }

    private void take(Step step, List<Row> rows) {
      if (step.basis != Basis.REPLACED && identical()) {
        rows.forEach(row -> keep(step, row));
        return;
      }
      boolean countsBefore =
          isLive(latest) && (step.summary.isFull() || reaches(step, requireNonNull(latest)));
      boolean wasLive = isLive(latest);
      List<EncodedEntry> entries = entries(step, rows);
      boolean absent = entries.isEmpty() && isAbsent(step, rows);
      if (absent || !entries.isEmpty()) {
        apply(step, rows, entries);
      }
      if (step.position == 0 && (countsBefore || !wasLive)) {
        tally.liveBefore += countsBefore ? 1 : 0;
        tally.liveAfter += isLive(latest) ? 1 : 0;
        tally.absent += absent ? 1 : 0;
      }
    }

    private List<EncodedEntry> entries(Step step, List<Row> rows) {
      List<EncodedEntry> read = evidence.entries().getOrDefault(step.position, List.of());
      if (step.basis == Basis.REPLACED
          || (!read.isEmpty() && !agree() && (hasCursor || rows.isEmpty()))) {
        return rows.isEmpty()
            ? read.stream().filter(entry -> !isOvertaken(step, entry)).toList()
            : read;
      }
      List<EncodedEntry> stated = stated(step, rows);
      if (step.basis == Basis.READ || agree()) {
        return stated;
      }
      boolean settled = isSettled(step, rows, stated);
      if (!settled || (rows.isEmpty() && isFlagged(old) && step.stored.hasRepeats())) {
        wanted.add(step);
      }
      // Which flagged record a deleted key ends on shows in no target.
      if (!settled && !areBothGone()) {
        doubtful.add(step);
      }
      LatestVersion repeated = old;
      if (!rows.isEmpty() || repeated == null || repeated.deleted() || !reaches(step, repeated)) {
        return stated;
      }
      // A complete extract that did not delete the record held it, and if it left no row, as it
      // was.
      return List.of(
          step.stored.kind() == ExtractKind.KEYS || mayHoldOlder(step)
              ? listed()
              : entryOf(repeated));
    }

    /** Whether a record in it may have left no row for having an earlier cursor. */
    private boolean mayHoldOlder(Step step) {
      return hasCursor && !step.summary.authoritative();
    }

    /** Whether the old history tells all that the extract held for the key. */
    private boolean isSettled(Step step, List<Row> rows, List<EncodedEntry> stated) {
      if (step.stored.coverage() == Coverage.REPEAT
          || StagedKeys.allNew(route, step.summary.plan())) {
        return true;
      }
      if (step.stored.kind() == ExtractKind.KEYS) {
        return !step.stored.isFeed() || !step.stored.hasRepeats() || isLive(old) || !isLive(latest);
      }
      if (!stated.isEmpty()) {
        return !mayHoldOlder(step) || !step.stored.hasRepeats();
      }
      if (!step.isComplete()) {
        return !step.stored.hasRepeats();
      }
      boolean repeats = rows.isEmpty() && isLive(old);
      return !(repeats && mayHoldOlder(step))
          && (step.summary.isFull()
              || Stream.of(old, latest)
                  .allMatch(version -> !isLive(version) || reaches(step, version)));
    }

    /** A delta that was read out of turn never overwrites a file that came after it. */
    private boolean isOvertaken(Step step, EncodedEntry entry) {
      StoredExtract holder = timeline.extract(latestExtract);
      if (latest == null
          || holder == null
          || step.isComplete()
          || !step.stored.isFile()
          || (entry.cursor() != null
              && latest.cursor() != null
              && !same(entry.cursor(), latest.cursor()))) {
        return false;
      }
      boolean byDate =
          route.config().source() instanceof FileConfig files
              && files.asOf() != null
              && !holder.datedAt().equals(step.stored.datedAt());
      return holder.startedAt().isBefore(step.stored.startedAt())
          && (byDate
              ? holder.datedAt().isAfter(step.stored.datedAt())
              : holder.arrivedAt().isAfter(step.stored.arrivedAt()));
    }

    /** The entries that its rows stand for, but for deletions by absence. */
    private List<EncodedEntry> stated(Step step, List<Row> rows) {
      List<EncodedEntry> entries = new ArrayList<>();
      LatestVersion before = old;
      for (Row row : rows) {
        LatestVersion version = row.version();
        // A row without a cursor of its own has taken that of the one before.
        boolean sameCursor = before != null && same(version.cursor(), before.cursor());
        if (row.isTombstone()) {
          if (!step.isComplete()) {
            entries.add(
                entry(
                    EncodedEntry.Kind.DELETION,
                    "",
                    0,
                    sameCursor ? null : version.cursor(),
                    0,
                    EncodedEntry.NO_TEXT));
          }
        } else if (!row.hasRecord() || row.extract() != step.stored.id()) {
          entries.add(listed());
        } else {
          if (entries.isEmpty()
              && row.change() == ChangeKind.OLDER
              && isLive(before)
              && !step.summary.isStream()
              && (sameCursor || version.cursor() == null)) {
            // It lost to a repeat of the stored version, in the same extract.
            entries.add(entryOf(requireNonNull(before)));
          }
          boolean hadNoCursor =
              step.summary.cursorIsTime() && !version.deleted() && row.cursorAt() == null;
          entries.add(
              entry(
                  version.deleted() ? EncodedEntry.Kind.FLAGGED : EncodedEntry.Kind.RECORD,
                  version.scope(),
                  version.hash(),
                  hadNoCursor ? null : version.cursor(),
                  entries.size() + 1,
                  row.seq()));
        }
        before = row.change() == ChangeKind.OLDER ? before : version;
      }
      return entries;
    }

    /** For an extract that holds nothing of the key: whether that deletes it. */
    private boolean isAbsent(Step step, List<Row> rows) {
      if (latest == null || latest.deleted()) {
        return false;
      }
      if (agree() && step.basis != Basis.REPLACED) {
        return rows.stream().anyMatch(Row::isTombstone);
      }
      // A list leaves no trace of a key that was not stored, or that its flag had deleted.
      boolean unknown = step.stored.kind() == ExtractKind.KEYS && (old == null || old.flagged());
      return !unknown && reaches(step, latest);
    }

    /** Whether the extract would delete this version if it lacked its key. */
    private boolean reaches(Step step, LatestVersion version) {
      Cursor from = step.summary.coversFrom();
      return step.isComplete()
          && (step.summary.isFull()
              ? from == null
                  || version.cursor() == null
                  || version.cursor().compareTo(from.position()) >= 0
              : evidence
                  .partitions()
                  .getOrDefault(step.position, Set.of())
                  .contains(version.scope()));
    }

    private EncodedEntry listed() {
      return entry(EncodedEntry.Kind.LISTED, "", 0, null, 0, EncodedEntry.NO_TEXT);
    }

    private EncodedEntry entryOf(LatestVersion version) {
      return entry(
          EncodedEntry.Kind.RECORD,
          version.scope(),
          version.hash(),
          version.cursor(),
          0,
          requireNonNull(oldRecords.get(version.hash())).text());
    }

    private EncodedEntry entry(
        EncodedEntry.Kind kind,
        String scope,
        long hash,
        @Nullable BigDecimal cursor,
        int page,
        long text) {
      return new EncodedEntry(kind, evidence.key(), scope, hash, cursor, 0, page, 0, text);
    }

    /** Has the rules of collecting judge the entries, or if there are none, the key's absence. */
    private void apply(Step step, List<Row> rows, List<EncodedEntry> entries) {
      List<Row> unclaimed = new ArrayList<>(rows);
      long anchor = rows.isEmpty() ? step.follows : rows.get(0).seq();
      VersionWriter versions =
          new VersionWriter(
              step.summary,
              lastId,
              (key, change, version, entry, previousSeq, cursorAt) -> {
                Source source =
                    entry != null
                        ? new Source(entry.text(), step.stored.id())
                        : version.deleted() ? null : newRecords.get(version.hash());
                write(
                    step,
                    claim(unclaimed, version, step),
                    anchor,
                    change,
                    version,
                    source,
                    cursorAt);
              },
              (entry, reason) -> {});
      BigDecimal highest =
          entries.stream()
              .map(EncodedEntry::cursor)
              .filter(Objects::nonNull)
              .max(BigDecimal::compareTo)
              .orElse(null);
      LatestVersion before = latest;
      Set<Long> stored = Set.copyOf(newRecords.keySet());
      for (EncodedEntry entry : entries) {
        versions.accept(
            new KeyComparison.Candidate(
                evidence.key(),
                entry,
                before,
                stored.contains(entry.hash()),
                entry.cursor() == null || same(entry.cursor(), highest)));
      }
      if (entries.isEmpty()) {
        versions.absent(evidence.key(), requireNonNull(before));
      }
      lastId = versions.lastSeq();
    }

    /**
     * The old row of the same extract that a new one continues. A file that is read another way has
     * other hashes.
     */
    private @Nullable Long claim(List<Row> unclaimed, LatestVersion version, Step step) {
      Optional<Row> row =
          unclaimed.stream()
              .filter(each -> each.version().deleted() == version.deleted())
              .filter(
                  each ->
                      version.deleted()
                          || each.version().hash() == version.hash()
                          || step.basis == Basis.REPLACED)
              .min(Comparator.comparing(each -> each.version().hash() != version.hash()));
      row.ifPresent(unclaimed::remove);
      return row.map(Row::seq).orElse(null);
    }

    private void keep(Step step, Row row) {
      // The record that a list restored may now have come in another extract.
      Source source =
          row.hasRecord() && row.extract() != step.stored.id()
              ? newRecords.get(row.version().hash())
              : sourceOf(row);
      write(step, row.seq(), row.seq(), row.change(), row.version(), source, row.cursorAt());
    }

    private void write(
        Step step,
        @Nullable Long was,
        long anchor,
        ChangeKind change,
        LatestVersion version,
        @Nullable Source source,
        @Nullable Instant cursorAt) {
      firstSeq = firstSeq == 0 ? version.seq() : firstSeq;
      long extract = source == null ? step.stored.id() : source.extract();
      out.row(
          version.seq(),
          was,
          anchor,
          (long) step.position,
          source == null ? null : source.text(),
          latest == null || change == ChangeKind.OLDER ? null : latest.seq(),
          firstSeq,
          extract,
          step.stored.runId(),
          version.hash(),
          evidence.key(),
          version.deleted(),
          change.stored(),
          step.stored.startedAt(),
          version.versionAt(),
          version.cursor(),
          cursorAt,
          version.scope().isEmpty() ? null : version.scope());
      followNew(change, version, source, step.stored.id());
    }

    private @Nullable Source sourceOf(Row row) {
      return row.hasRecord() ? new Source(row.seq(), row.extract()) : null;
    }

    private void followOld(Row row) {
      old = row.change() == ChangeKind.OLDER ? old : row.version();
      if (row.hasRecord()) {
        oldRecords.put(row.version().hash(), new Source(row.seq(), row.extract()));
      }
    }

    private void followNew(
        ChangeKind change, LatestVersion version, @Nullable Source source, long extract) {
      if (change != ChangeKind.OLDER) {
        latest = version;
        latestExtract = extract;
      }
      if (source != null) {
        newRecords.put(version.hash(), source);
      }
    }
  }
}
