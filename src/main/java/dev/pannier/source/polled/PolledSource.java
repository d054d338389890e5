package dev.pannier.source.polled;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pannier.collect.CollectOptions;
import dev.pannier.collect.Collector;
import dev.pannier.collect.Cursor;
import dev.pannier.collect.Extract;
import dev.pannier.collect.ExtractPlan;
import dev.pannier.config.ExtractMode;
import dev.pannier.config.Incremental;
import dev.pannier.config.JdbcConfig;
import dev.pannier.config.Route;
import dev.pannier.error.Plural;
import dev.pannier.error.UsageFailure;
import dev.pannier.io.Times;
import dev.pannier.record.RawRecord;
import dev.pannier.source.Source;
import dev.pannier.state.ExtractKind;
import dev.pannier.state.Mark;
import dev.pannier.values.Spelling;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An API or a database: decides what each run asks for, and in how many extracts. */
public final class PolledSource implements Source {
  private static final int CHECKED_RECORDS = 1;

  private final Route route;
  private final Supplier<String> name;
  private final RangeUse use;
  private final Supplier<Spelling> spelling;
  private final ExtractReader reader;
  private final Ranges ranges;
  private final @Nullable PeriodicTask fullPass;

  public PolledSource(
      Route route,
      Supplier<String> name,
      RangeUse use,
      Supplier<Spelling> spelling,
      ExtractReader reader) {
    this.route = route;
    this.name = name;
    this.use = use;
    this.spelling = spelling;
    this.reader = reader;
    this.ranges = new Ranges(route);
    Incremental settings = requireNonNullElse(route.config().incremental(), Incremental.NONE);
    this.fullPass =
        settings.fullEvery() == null
            ? null
            : new PeriodicTask(Mark.LAST_FULL_PASS, settings.fullEvery());
    ranges.checkUse(use, "source");
    if (use.since() && route.extract() == ExtractMode.FULL) {
      throw route.error(
          "extract",
          "under extract: full, every record from before since would be deleted. Remove it; for a"
              + " full pass now and then, set incremental.full_every.");
    }
    if (settings.step() != null && !(use.since() && use.until())) {
      throw route.error(
          "incremental.step", "step needs a source that asks for both since and until");
    }
  }

  public static Source of(Route route, Query query) {
    return new PolledSource(
        route, query::name, query.rangeUse(), query::spelling, new RecordListReader(query));
  }

  @Override
  public void collect(Collector collector) {
    CollectOptions options = collector.options();
    if (options.isBackfill() && !followsOtherRoutes()) {
      backfill(collector, options);
    } else if (options.full() || isFullPassDue(collector)) {
      everything(collector, ExtractMode.FULL);
    } else {
      windows(collector, use.any() ? ranges.after(collector.watermark()) : null, null);
      String reason = readsOnlyChanges() ? collector.reasonToReadEverything() : null;
      if (reason != null) {
        collector.report().note("all of " + name.get() + " is read, since " + reason + ".");
        everything(collector, route.extract());
      }
    }
  }

  /** Without a key, a record that has gained a column would be another record. */
  private boolean readsOnlyChanges() {
    return route.hasKey() && (use.since() || route.config().parent() != null);
  }

  /** Details and summaries have no range of their own, and take in what a backfill has brought. */
  private boolean followsOtherRoutes() {
    return route.config().parent() != null
        || (route.config().source() instanceof JdbcConfig jdbc
            && jdbc.readsWarehouse()
            && !use.any());
  }

  /** A route's first load reads everything anyway, and in windows that can resume. */
  private boolean isFullPassDue(Collector collector) {
    return fullPass != null
        && fullPass.isDue(collector)
        && (fullPass.wasEverDone(collector) || collector.watermark() != null);
  }

  private void backfill(Collector collector, CollectOptions options) {
    if (options.full()) {
      throw new UsageFailure("--full reads everything, so it cannot go with --from or --to");
    }
    if (options.from() != null ? !use.since() : !use.until()) {
      throw route.error(
          "source",
          "--from and --to need a source that asks for a range: set incremental, and use since and"
              + " until. To leave this route out, name the others.");
    }
    Cursor known = ranges.initial() != null ? ranges.initial() : collector.watermark();
    Cursor from = ranges.option("--from", options.from(), known);
    Cursor to = ranges.option("--to", options.to(), from != null ? from : known);
    if (from != null && to != null && from.compareTo(to) > 0) {
      throw new UsageFailure("--from is later than --to");
    }
    if (to != null && !use.until()) {
      collector.report().note(name.get() + " does not use until, so it is read past --to");
    }
    windows(collector, from != null ? from : ranges.initial(), to);
  }

  private void everything(Collector collector, ExtractMode mode) {
    try (Extract extract = begin(collector, mode)) {
      extract.marks().readEverything();
      Cursor initial = ranges.initial();
      if (initial != null && use.since()) {
        extract.scopes().coverFrom(initial);
      }
      if (fullPass != null && mode == ExtractMode.FULL) {
        fullPass.done(extract);
      }
      reader.collect(extract, new ReadPlan(mode, true, true, use.any(), ranges::everything));
    }
  }

  private void windows(Collector collector, @Nullable Cursor from, @Nullable Cursor to) {
    Cursor since = from;
    boolean stepping = true;
    Cursor doubted = null;
    for (boolean first = true; ; first = false) {
      Range window = window(collector, since, to, stepping, first);
      Cursor end = window.until();
      if (end == null || !window.closed() || end.equals(to)) {
        return;
      }
      if (end.isTime() || to != null) {
        // A window in doubt has left the watermark behind, which the next one must not pass.
        boolean again =
            !collector.options().isBackfill()
                && !end.equals(doubted)
                && isBehind(collector.watermark(), end);
        doubted = again ? end : null;
        since = again ? since : end;
        continue;
      }
      // Numbers have no present. Each window follows the highest one seen, and after a window
      // that shows none higher, an open one looks beyond any gap.
      Cursor highest = collector.watermark();
      stepping =
          highest != null
              && !collector.options().isBackfill()
              && highest.compareTo(requireNonNull(since)) > 0;
      if (stepping) {
        since = Times.min(requireNonNull(highest), end);
      }
    }
  }

  private static boolean isBehind(@Nullable Cursor watermark, Cursor end) {
    return watermark == null || watermark.compareTo(end) < 0;
  }

  private Range window(
      Collector collector,
      @Nullable Cursor since,
      @Nullable Cursor to,
      boolean stepping,
      boolean first) {
    try (Extract extract = begin(collector, route.extract())) {
      Instant now = extract.startedAt();
      Range window = stepping ? ranges.window(since, to, now) : ranges.whole(since, to, now);
      if (window.closed() && window.until() != null && !window.until().equals(to)) {
        collector.observer().forgoEarlyLoad();
      }
      if (window.closed() && window.until() != null && window.until().isTime()) {
        extract.marks().endWindowAt(window.until());
      }
      if (first
          && fullPass != null
          && !collector.options().isBackfill()
          && !fullPass.wasEverDone(collector)) {
        fullPass.done(extract);
      }
      reader.collect(
          extract,
          new ReadPlan(route.extract(), false, first, use.any(), later -> Stream.of(window)));
      return window;
    }
  }

  private Extract begin(Collector collector, ExtractMode mode) {
    return collector.begin(new ExtractPlan(name.get(), ExtractKind.PASS, mode, null, spelling));
  }

  @Override
  public String check() {
    List<RawRecord> first = reader.sample(ranges.everything(Times.now()).limit(1), CHECKED_RECORDS);
    String found =
        first.isEmpty()
            ? "no record yet"
            : "records of " + Plural.count(first.get(0).names().size(), "field");
    return name.get() + " gives " + found;
  }

  @Override
  public Sample sample(int limit) {
    List<RawRecord> records = reader.sample(ranges.everything(Times.now()), limit);
    return new Sample(records, spelling.get()).withAliasesOf(route);
  }
}
