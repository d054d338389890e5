package dev.pannier.collect;

import static java.util.Objects.requireNonNullElse;

import dev.pannier.common.RunReport;
import dev.pannier.common.Times;
import dev.pannier.config.ExtractMode;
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
  /** What a commit added to the PSA. */
  public record Outcome(long received, long changed, long deleted) {}

  private final Intake intake;
  private final ExtractPlan plan;
  private final Instant startedAt = Times.now();
  private final long startNanos = System.nanoTime();
  private final ExtractSpool spool;
  private final RecordEncoder encoder;
  private final Map<String, String> marks = new LinkedHashMap<>();
  private final List<Consumer<Session>> alongside = new ArrayList<>();
  private final Set<Incoming.Kind> kinds = EnumSet.noneOf(Incoming.Kind.class);
  private int pass;
  private int page;
  private long received;
  private long receivedInEarlierPass;
  private long unreadable;
  private long keptScopes;
  private long heldInEarlierPass;
  private boolean incomplete;
  private boolean movesWatermark;
  private @Nullable Cursor windowEnd;
  private @Nullable Cursor coversFrom;
  private @Nullable String sha256;
  private boolean repeatedFile;

  Extract(Intake intake, ExtractPlan plan) {
    this.intake = intake;
    this.plan = plan;
    this.spool = new ExtractSpool(intake.scratch());
    this.encoder = new RecordEncoder(intake.route(), plan, spool);
    this.movesWatermark =
        intake.route().config().incremental() != null
            && plan.kind() != ExtractPlan.Kind.KEYS
            && !intake.options().isBackfill();
  }

  static String place(ExtractPlan plan, long line) {
    return line > 0 ? plan.name() + ":" + line : plan.name();
  }

  public Instant startedAt() {
    return startedAt;
  }

  public synchronized void add(List<? extends Entry> batch) {
    incomplete |= spoolAll(batch, "") > 0;
    intake.report().progress("reading " + plan.name(), received);
  }

  /**
   * Adds every record of one parent or listed ID, so that its other stored records are deleted.
   * With no entries, the parent or ID is gone.
   *
   * @param scope from {@link KeyText}; for a parent, its `_key`
   */
  public synchronized void addScope(String scope, List<? extends Entry> all) {
    nextPage();
    addToScope(scope, all);
    completeScope(scope);
  }

  /**
   * Adds some records of a scope that is too large for one list. End it with {@link
   * #completeScope}.
   */
  public synchronized void addToScope(String scope, List<? extends Entry> some) {
    if (spoolAll(some, scope) > 0) {
      append(Incoming.ofScope(Incoming.Kind.KEPT_SCOPE, scope));
    }
  }

  public synchronized void completeScope(String scope) {
    append(Incoming.ofScope(Incoming.Kind.COMPLETE_SCOPE, scope));
  }

  /** Says that a listed ID or parent exists but was not read: its stored records stay. */
  public synchronized void keepScope(String scope) {
    keptScopes++;
    append(Incoming.ofScope(Incoming.Kind.KEPT_SCOPE, scope));
  }

  /** Returns how many of the entries have no key that can be read. */
  private long spoolAll(List<? extends Entry> batch, String scope) {
    long before = unreadable;
    for (Entry entry : batch) {
      Incoming incoming = encoder.encode(entry, scope, pass, page);
      unreadable += incoming.kind() == Incoming.Kind.REJECTED ? 1 : 0;
      append(incoming);
    }
    received += batch.size();
    return unreadable - before;
  }

  private void append(Incoming incoming) {
    kinds.add(incoming.kind());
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
    try (Session session = intake.warehouse().open()) {
      Comparison comparison =
          new Comparison(
              session,
              intake,
              summary(),
              spool,
              new RouteState(session, intake.route()).position());
      return comparison.hasKeyOnTwoPages() || comparison.hasAbsences();
    }
  }

  /** Says that this is a closed `step` window: the watermark moves to its end, whatever it held. */
  public synchronized void endsWindowAt(Cursor end) {
    windowEnd = end;
  }

  /**
   * Says that this full extract holds no record with an earlier cursor, so those are not absent.
   */
  public synchronized void coversFrom(Cursor start) {
    coversFrom = start;
  }

  /** Stores a value with the records, for {@link Intake#recall}. */
  public synchronized void remember(String name, String value) {
    marks.put(name, value);
  }

  /** Runs more statements in the extract's transaction. */
  public synchronized void alongside(Consumer<Session> work) {
    alongside.add(work);
  }

  /** Enters the file in `pannier.files` under the plan's name. */
  public synchronized void recordFile(String sha256) {
    this.sha256 = sha256;
  }

  /** Commits a file that equals the last one of its name: whatever was added is set aside. */
  public synchronized Outcome commitAsRepeated() {
    repeatedFile = true;
    incomplete = !intake.files().wasWhole(plan.name());
    movesWatermark = false;
    return commit();
  }

  /**
   * Stores the extract.
   *
   * @throws GuardRefusal if it would delete too much
   * @throws WarehouseFailure if the warehouse is at fault; any other failure is the extract's own
   */
  public synchronized Outcome commit() {
    RunReport report = intake.report();
    if (!repeatedFile) {
      encoder.checkShape();
      if (intake.namesOptionalFields() && intake.isEmpty()) {
        encoder.checkNames(report);
      }
      intake.observer().beforeCommit(plan, heldInFullestPass());
    }
    ExtractSummary summary = summary();
    report.step(
        new RunReport.Step(
            "read " + plan.name(), null, summary.received(), Times.millisSince(startNanos), null));
    Outcome outcome =
        new ExtractCommit(intake, summary, plan.spelling().get(), spool)
            .run(
                session -> {
                  RouteState state = new RouteState(session, intake.route());
                  moveWatermark(state);
                  marks.forEach(state::remember);
                  alongside.forEach(work -> work.accept(session));
                });
    if ((incomplete || unreadable > 0)
        && (plan.mode() != ExtractMode.DELTA || kinds.contains(Incoming.Kind.COMPLETE_SCOPE))) {
      report.warn(
          plan.name()
              + " has records that cannot be read or have no key, so nothing was deleted by"
              + " absence. See pannier queue.");
    }
    intake.observer().afterCommit();
    return outcome;
  }

  private ExtractSummary summary() {
    Instant asOf = intake.options().asOfIn(intake.route().zone());
    Instant datedAt = asOf != null ? asOf : requireNonNullElse(plan.datedAt(), startedAt);
    Cursor highest = encoder.highestCursor();
    return new ExtractSummary(
        plan,
        startedAt,
        datedAt,
        receivedInFullestPass(),
        repeatedFile ? Set.of() : Set.copyOf(kinds),
        !incomplete,
        repeatedFile,
        highest != null && highest.isTime(),
        coversFrom,
        sha256);
  }

  private void moveWatermark(RouteState state) {
    Cursor start = Cursor.of(startedAt);
    Cursor reached =
        windowEnd != null
            ? windowEnd
            : intake.route().cursorField() == null ? start : encoder.highestCursor();
    if (!movesWatermark || reached == null) {
      return;
    }
    state.advanceWatermark(
        reached.isTime() && reached.compareTo(start) > 0 ? start : reached, plan.name());
  }

  @Override
  public synchronized void close() {
    spool.close();
  }
}
