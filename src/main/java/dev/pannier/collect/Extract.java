package dev.pannier.collect;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pannier.config.Expect;
import dev.pannier.config.ExtractMode;
import dev.pannier.config.Route;
import dev.pannier.io.Times;
import dev.pannier.record.Entry;
import dev.pannier.record.RunReport;
import dev.pannier.shape.Aliases;
import dev.pannier.state.ExtractKind;
import dev.pannier.state.ExtractStore;
import dev.pannier.state.FileFacts;
import dev.pannier.state.FileStore;
import dev.pannier.state.Mark;
import dev.pannier.state.MarkStore;
import dev.pannier.state.RouteStore;
import dev.pannier.warehouse.Session;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One file, one pass over an API or query, or one batch of a stream. Entries wait in a local spool,
 * so a slow source holds no transaction open; then all of them commit together, or none. Several
 * threads may add to it.
 */
public final class Extract implements AutoCloseable {

  /** How it is known that a listed ID or a parent has no records besides those added for it. */
  public enum Evidence {
    ANSWERED,
    /** The fetch gave a 404 or 410. */
    NOT_FOUND,
    /** The parent has an empty reference, so there was nothing to ask for. */
    NOT_ASKED,
    PARENT_DELETED
  }

  private final Collector collector;
  private final ExtractPlan plan;
  private final Instant startedAt = Times.now();
  private final long startNanos = System.nanoTime();
  private final ExtractSpool spool;
  private final RouteFields fields;
  private final ExpectedFieldsCheck shape;
  private final RecordEncoder encoder;
  private final WatermarkMove watermarks;
  private final Map<Mark, String> marks = new LinkedHashMap<>();
  private final List<Consumer<Session>> alongside = new ArrayList<>();
  private final Set<EncodedEntry.Kind> kinds = EnumSet.noneOf(EncodedEntry.Kind.class);
  private int pass;
  private int page;
  private long received;
  private long receivedInEarlierPass;
  private long unreadable;
  private long keptScopes;
  private long answered;
  private long notFound;
  private long heldInEarlierPass;
  private boolean incomplete;

  private boolean everything;

  private @Nullable Cursor coversFrom;
  private @Nullable FileFacts file;
  private @Nullable LaterFiles later;
  private @Nullable TruncatedRecord cutRecord;
  private @Nullable EncodedEntry lastEntry;
  private boolean repeatedFile;

  Extract(Collector collector, ExtractPlan plan, ExpectedFields earlier) {
    this.collector = collector;
    this.plan = plan;
    this.spool = new ExtractSpool(collector.scratch());
    Route route = collector.route();
    this.fields =
        new RouteFields(route, plan, new Aliases(route.config().aliases(), earlier.paths()));
    this.shape = new ExpectedFieldsCheck(route, earlier);
    this.encoder = new RecordEncoder(route, plan, fields, shape, spool);
    this.watermarks = new WatermarkMove(collector, plan);
  }

  static String place(ExtractPlan plan, long line) {
    return line > 0 ? plan.name() + ":" + line : plan.name();
  }

  public Instant startedAt() {
    return startedAt;
  }

  /** The date that the extract's versions and deletions take, unless their cursors give one. */
  public Instant datedAt() {
    Instant asOf = collector.options().asOfIn(collector.route().zone());
    return requireNonNullElse(plan.datedAt(), requireNonNullElse(asOf, startedAt));
  }

  public Aliases aliases() {
    return fields.aliases();
  }

  public synchronized void add(List<? extends Entry> batch) {
    incomplete |= spoolAll(batch, "") > 0;
    collector.report().progress("reading " + plan.name(), received);
  }

  /** Refuses the extract at once if so many records are more than it may have. */
  public void checkSize(long recordsSoFar) {
    Expect expect = collector.route().config().expect();
    boolean over =
        expect.onMiss() == Expect.OnMiss.FAIL
            && expect.maxRows() != null
            && recordsSoFar > expect.maxRows();
    // A stream takes an objection to one message for that message's own fault.
    if (over && plan.kind() != ExtractKind.STREAM) {
      collector.observer().beforeCommit(plan, recordsSoFar);
    }
  }

  /**
   * Adds records of one parent or listed ID. End it with {@link #completeScope}.
   *
   * @param scope from {@link KeyText}; for a parent, its `_key`
   */
  public synchronized void addToScope(String scope, List<? extends Entry> some) {
    if (spoolAll(some, scope) > 0) {
      append(EncodedEntry.ofScope(EncodedEntry.Kind.KEPT_SCOPE, scope));
    }
  }

  /** Says that the scope has no other records, so that its other stored ones are deleted. */
  public synchronized void completeScope(String scope, Evidence evidence) {
    append(EncodedEntry.ofScope(EncodedEntry.Kind.COMPLETE_SCOPE, scope));
    switch (evidence) {
      case ANSWERED -> answered++;
      case NOT_FOUND -> {
        notFound++;
        append(EncodedEntry.ofScope(EncodedEntry.Kind.NOT_FOUND_SCOPE, scope));
      }
      case PARENT_DELETED -> append(EncodedEntry.ofScope(EncodedEntry.Kind.ORPHANED_SCOPE, scope));
      case NOT_ASKED -> {}
    }
  }

  /** Says that a listed ID or parent exists but was not read: its stored records stay. */
  public synchronized void keepScope(String scope) {
    keptScopes++;
    append(EncodedEntry.ofScope(EncodedEntry.Kind.KEPT_SCOPE, scope));
  }

  /** Returns how many of the entries have no key that can be read. */
  private long spoolAll(List<? extends Entry> batch, String scope) {
    long before = unreadable;
    for (Entry entry : batch) {
      EncodedEntry incoming = encoder.encode(entry, scope, pass, page);
      unreadable += incoming.kind() == EncodedEntry.Kind.REJECTED ? 1 : 0;
      append(incoming);
    }
    received += batch.size();
    checkSize(received);
    return unreadable - before;
  }

  private void append(EncodedEntry incoming) {
    kinds.add(incoming.kind());
    lastEntry = incoming;
    spool.add(incoming);
  }

  /** Two different records with one key are a conflict within a page, but a change across pages. */
  public synchronized void nextPage() {
    page++;
  }

  /** Begins reading the source once more. The records of both passes count, each once. */
  public synchronized void nextPass() {
    receivedInEarlierPass = receivedInFullestPass();
    heldInEarlierPass = heldInFullestPass();
    received = 0;
    keptScopes = 0;
    nextWindow();
  }

  /** Begins another range of the same pass, which may repeat records at its edge. */
  public synchronized void nextWindow() {
    pass++;
    page++;
  }

  private long receivedInFullestPass() {
    return Math.max(received, receivedInEarlierPass);
  }

  private long heldInFullestPass() {
    return Math.max(received + keptScopes, heldInEarlierPass);
  }

  /** Whether what was added so far has a key on two pages, or would delete anything by absence. */
  public synchronized boolean mayHaveMissedRecords() {
    try (Session session = collector.warehouse().open()) {
      KeyComparison comparison =
          new KeyComparison(
              session,
              collector,
              summary(),
              spool,
              new RouteStore(session, collector.route()).position());
      return comparison.hasKeyOnTwoPages() || comparison.hasAbsences();
    }
  }

  /** Says that records may have been missed, so that the next extract reads this range too. */
  public synchronized void doubt() {
    watermarks.doubt();
  }

  /** Says that the source was asked for all of its records, whatever their cursors. */
  public synchronized void readsEverything() {
    everything = true;
  }

  /** Stores a watermark beside the route's own, unless the extract is in doubt. */
  public synchronized void setWatermark(Mark mark, Cursor value) {
    watermarks.setOther(mark, value);
  }

  /** Says that this is a closed `step` window: the watermark moves to its end, whatever it held. */
  public synchronized void endsWindowAt(Cursor end) {
    watermarks.endWindowAt(end);
  }

  /**
   * Says that this full extract holds no record with an earlier cursor, so those are not absent.
   */
  public synchronized void coversFrom(Cursor start) {
    coversFrom = start;
  }

  /** Stores a value with the records, for {@link Collector#recall}. */
  public synchronized void remember(Mark mark, String value) {
    marks.put(mark, value);
  }

  /** Runs more statements in the extract's transaction. */
  public synchronized void alongside(Consumer<Session> work) {
    alongside.add(work);
  }

  /** Enters the file in `pannier.files` under the plan's name. */
  public synchronized void recordFile(FileFacts facts) {
    file = facts;
  }

  /** Says that this delta file is a loaded one that has grown. */
  public synchronized void continues(FileStore.Loaded shorter) {
    if (shorter.endedInLine() && shorter.changed() > 0) {
      cutRecord = new TruncatedRecord(collector, plan.name(), shorter.lastSeq());
    }
  }

  /** Says that this file is read out of turn. */
  public synchronized void precedes(LaterFiles files) {
    later = files;
  }

  /** Commits a file that is loaded already: whatever was added is set aside. */
  public synchronized ExtractStore.Counts commitAsRepeated() {
    repeatedFile = true;
    incomplete = !collector.files().wasWhole(requireNonNull(file).sha256());

    return commit();
  }

  /**
   * Stores the extract.
   *
   * @throws GuardRefusal if it would delete too much, or lacks a field
   * @throws WarehouseFailure if the warehouse is at fault; any other failure is the extract's own
   */
  public synchronized ExtractStore.Counts commit() {
    RunReport report = collector.report();
    ExtractSummary summary = summary();
    ExtractGuard guard = new ExtractGuard(collector, summary);
    if (!repeatedFile && plan.kind() != ExtractKind.KEYS) {
      checkFields(summary, guard);
      collector.observer().beforeCommit(plan, heldInFullestPass());
    }
    report.step(
        new RunReport.Step(
            "read " + plan.name(), null, summary.received(), Times.millisSince(startNanos), null));
    ExtractStore.Counts outcome =
        new ExtractCommit(
                collector,
                summary,
                guard,
                spool,
                new FileChecks(
                    UnterminatedLine.of(collector, summary, lastEntry), later, cutRecord))
            .run(
                session -> {
                  MarkStore state = new MarkStore(session, collector.route().name());
                  watermarks.store(state, summary, fields.cursor());
                  shape.store(state);
                  if (everything) {
                    state.remove(Mark.READ_EVERYTHING);
                  }
                  marks.forEach(state::put);
                  alongside.forEach(work -> work.accept(session));
                });
    if ((incomplete || unreadable > 0)
        && (plan.mode() != ExtractMode.DELTA || kinds.contains(EncodedEntry.Kind.COMPLETE_SCOPE))) {
      report.warn(
          plan.name()
              + " has records that cannot be read or have no key, so nothing was deleted by"
              + " absence. See pannier queue.");
    }
    if (shape.hasGainedColumn() && OriginalColumns.concern(collector.route())) {
      report.warn(
          plan.name()
              + " has gained a column. Without a primary_key the rows that are stored cannot be"
              + " matched, so they stay without it. A new route would read them with it.");
    }
    collector.observer().afterCommit();
    return outcome;
  }

  private void checkFields(ExtractSummary summary, ExtractGuard guard) {
    // A stream has dead letters instead.
    if (encoder.anyRecord() && plan.kind() != ExtractKind.STREAM) {
      fields.requireNeeded();
    }
    shape.judge(summary, guard);
    if (encoder.anyRecord()) {
      marks.putAll(
          FieldTypoCheck.check(collector, guard, fields.optional(), shape.census().names()));
    }
  }

  private ExtractSummary summary() {
    CursorField cursors = fields.cursor();
    return new ExtractSummary(
        plan,
        fields.spelling(),
        startedAt,
        datedAt(),
        receivedInFullestPass(),
        repeatedFile ? Set.of() : Set.copyOf(kinds),
        new ExtractSummary.Fetches(answered, notFound, keptScopes),
        !incomplete,
        repeatedFile,
        plan.mode() == ExtractMode.FULL && collector.route().config().source().isPolled(),
        cursors != null && cursors.holdsTimes(),
        coversFrom,
        file);
  }

  @Override
  public synchronized void close() {
    spool.close();
  }
}
