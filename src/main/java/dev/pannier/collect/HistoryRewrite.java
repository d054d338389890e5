package dev.pannier.collect;

import static java.util.Objects.requireNonNullElse;

import dev.pannier.collect.Timeline.Basis;
import dev.pannier.collect.Timeline.Step;
import dev.pannier.config.Route;
import dev.pannier.error.Plural;
import dev.pannier.record.RunReport;
import dev.pannier.state.Coverage;
import dev.pannier.state.ExtractHistory;
import dev.pannier.state.QueueStore;
import dev.pannier.state.RouteStore;
import dev.pannier.state.StoredExtract;
import dev.pannier.state.UndoneStore;
import dev.pannier.warehouse.BulkWriter;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Works a route's history out again from some extract on, by the rules of collecting, and puts it
 * in the place of the old one. A version that stays keeps its surrogate key, and the route's
 * targets are marked for a refill.
 *
 * <p>Call one method once, under the route's lock and inside a transaction of the session that has
 * not changed the route's PSA. Only the keys that the change touches are worked out again, and an
 * extract is read again only where its rows do not tell what it held for one of them.
 */
public final class HistoryRewrite {
  private final Collector collector;
  private final Route route;
  private final Session session;
  private final Rereader rereader;
  private final ExtractHistory extracts;
  private final Set<Step> toRead = new LinkedHashSet<>();

  public HistoryRewrite(Collector collector, Session session, Rereader rereader) {
    this.collector = collector;
    this.route = collector.route();
    this.session = session;
    this.rereader = rereader;
    this.extracts = new ExtractHistory(session, route);
  }

  /**
   * Takes these extracts back, which are in order, with their dead letters. Their rows are kept
   * apart.
   */
  public void takeBack(List<StoredExtract> undone) {
    Timeline timeline = timeline(undone.get(0).id(), null);
    Set<StoredExtract> chosen = Set.copyOf(undone);
    List<String> ranges = new ArrayList<>();
    long before = timeline.start().lastSeq();
    long deadLetters = 0;
    for (Step step : timeline.steps()) {
      if (chosen.contains(step.stored)) {
        step.basis = Basis.TAKEN_BACK;
        ranges.add("_seq between " + (before + 1) + " and " + step.follows);
        deadLetters += new QueueStore(session).removeRejected(route.name(), step.stored);
        new UndoneStore(session, route.name()).addExtract(step.stored, collector.report().runId());
      }
      before = step.follows;
    }
    if (deadLetters > 0) {
      // A dead letter is entered only once, so later files may have had the same.
      List<Step> files = timeline.staying().stream().filter(HistoryRewrite::wasRead).toList();
      files.stream()
          .filter(step -> !step.stored.whole() || step.equals(files.get(files.size() - 1)))
          .forEach(toRead::add);
    }
    rewrite(timeline, String.join(" or ", ranges), evidence -> {});
  }

  /** Ends each key's history before its first row that meets a condition. Returns how many do. */
  public long takeBackRows(String condition) {
    String rows = " from " + Sql.quote(route.psa()) + " where " + condition;
    long count = session.number("select count(*)" + rows);
    if (count > 0) {
      rewrite(
          timeline(extracts.storing(session.number("select min(_seq)" + rows)), null),
          condition,
          evidence -> {});
    }
    return count;
  }

  /**
   * Puts an extract before another.
   *
   * @param added the extract as it has just been entered, after the route's last and without rows
   * @return what it did to the records that were live at its place
   */
  Replay.Tally insert(Extract extract, StoredExtract added, long before) {
    Timeline timeline = timeline(before, added);
    return rewrite(
        timeline,
        null,
        evidence ->
            collector
                .report()
                .add(
                    RunReport.Count.NEW_DEAD_LETTERS,
                    evidence.add(timeline.steps().get(0), extract, Basis.REPLACED)));
  }

  /** Works all of the history out again, from the entries that are given for each extract. */
  void replaceAll(boolean withNewKeys, BiConsumer<Timeline, EvidenceTables> adding) {
    Timeline timeline = timeline(1, null);
    timeline.steps().forEach(step -> step.basis = Basis.REPLACED);
    rewrite(
        timeline,
        "false",
        evidence -> {
          evidence.replaceAll(withNewKeys);
          adding.accept(timeline, evidence);
        });
  }

  private Timeline timeline(long first, @Nullable StoredExtract inserted) {
    boolean cursorIsTime =
        route.cursorField() != null
            && session.number(
                    "select 1 from %s where _cursor_at is not null limit 1"
                        .formatted(Sql.quote(route.psa())))
                > 0;
    Timeline timeline = new Timeline(extracts.before(first));
    extracts.filesBefore(first).forEach(timeline::know);
    if (inserted != null) {
      timeline.add(inserted, false, route, cursorIsTime);
    }
    extracts.from(first).stream()
        .filter(stored -> !stored.equals(inserted))
        .forEach(stored -> timeline.add(stored, true, route, cursorIsTime));
    return timeline;
  }

  /**
   * @param takenBack the condition for the rows that are taken back, if any are
   * @param replacing adds the extracts whose old rows count for nothing
   */
  private Replay.Tally rewrite(
      Timeline timeline, @Nullable String takenBack, Consumer<EvidenceTables> replacing) {
    RouteStore.Position end = new RouteStore(session, route).position();
    try (Session reader = collector.warehouse().open()) {
      EvidenceTables evidence = new EvidenceTables(collector, reader, session, end);
      evidence.create(requireNonNullElse(takenBack, "false"), timeline);
      replacing.accept(evidence);
      new InheritedSpellings(collector, extracts, rereader).follow(timeline, evidence);
      Map<Step, String> unread = new HashMap<>();
      Replay replay;
      do {
        toRead.stream()
            .filter(step -> step.basis == Basis.ROWS)
            .forEach(step -> read(step, evidence, unread));
        replay = replay(timeline, evidence, end);
        toRead.clear();
        replay.wanted().stream()
            .filter(step -> step.basis == Basis.ROWS && step.stored.isFile())
            .forEach(toRead::add);
      } while (!toRead.isEmpty());
      warnOf(timeline.steps().stream().filter(replay.doubtful()::contains).toList(), unread);
      if (takenBack != null) {
        new UndoneStore(session, route.name())
            .addRows(EvidenceTables.TAKEN_BACK, collector.report());
        new Format1Identities(session, route).forget();
      }
      new Renumbering(collector, session, timeline, end)
          .apply(evidence.touched(), evidence.largestText());
      return replay.tally();
    }
  }

  private static boolean wasRead(Step step) {
    return step.stored.isFile() && step.stored.coverage() != Coverage.REPEAT;
  }

  private void read(Step step, EvidenceTables evidence, Map<Step, String> unread) {
    try (Extract extract = rereader.read(step.stored, extracts.spelling(step.stored.id()))) {
      evidence.add(step, extract, Basis.READ);
    } catch (Rereader.Unavailable e) {
      step.basis = Basis.ROWS_ONLY;
      unread.put(step, e.getMessage());
    }
  }

  private Replay replay(Timeline timeline, EvidenceTables evidence, RouteStore.Position end) {
    long start = System.nanoTime();
    try (BulkWriter rows =
        session.bulk(session.createTemporary(Renumbering.ROWS, Replay.COLUMNS))) {
      Replay replay = new Replay(route, timeline, end.lastSeq(), rows);
      AtomicLong keys = new AtomicLong();
      evidence.eachKey(
          timeline,
          key -> {
            replay.accept(key);
            if (keys.incrementAndGet() % 10_000 == 0) {
              collector.report().progress("working out the history", keys.get());
            }
          });
      rows.finish();
      collector.report().step("work out history", keys.get(), start);
      return replay;
    }
  }

  /** An API or a database is asked again instead. */
  private void warnOf(List<Step> doubtful, Map<Step, String> unread) {
    RunReport report = collector.report();
    List<Step> files = doubtful.stream().filter(unread::containsKey).toList();
    if (!files.isEmpty()) {
      report.warn(
          "%s %s%s. What it merely repeated left no row in the PSA, so some records may now have an earlier version than it gave them. Deliver the newest versions of the route's records again."
              .formatted(
                  files.get(0).stored.name(),
                  unread.get(files.get(0)),
                  files.size() > 1
                      ? ", and "
                          + Plural.count(files.size() - 1, "more file")
                          + " cannot be read either"
                      : ""));
    }
    doubtful.stream()
        .filter(step -> step.summary.isStream() || step.stored.isFeed())
        .findFirst()
        .ifPresent(
            step ->
                report.warn(
                    "%s, in run %d, repeated something that was stored then. That left no row in the PSA and cannot be read again, so if it repeated what is now taken back, have the source send it again."
                        .formatted(step.stored.name(), step.stored.runId())));
  }
}
