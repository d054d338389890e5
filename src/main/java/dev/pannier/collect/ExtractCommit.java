package dev.pannier.collect;

import dev.pannier.config.Route;
import dev.pannier.config.TargetConfig.Period;
import dev.pannier.error.Plural;
import dev.pannier.record.RunReport;
import dev.pannier.state.ExtractKind;
import dev.pannier.state.ExtractStore;
import dev.pannier.state.FeedEntryStore;
import dev.pannier.state.RouteStore;
import dev.pannier.state.TargetStore;
import dev.pannier.values.Durations;
import dev.pannier.values.Spelling;
import dev.pannier.warehouse.BulkWriter;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An extract's transaction. One session streams the comparison while another writes the new
 * versions, since a connection cannot do both at once.
 */
record ExtractCommit(
    Collector collector,
    ExtractSummary extract,
    ExtractSpool spool,
    ExtractFile file,
    @Nullable UnterminatedLine lastLine) {
  private static final Logger LOG = LoggerFactory.getLogger(ExtractCommit.class);

  /** Two threads that each hold several copies of a larger record would not fit a small heap. */
  private static final int LARGEST_READ_TWICE = 1 << 20;

  private record Stored(VersionWriter versions, long deadLetters) {}

  void run(ExtractGuard guard, Consumer<Session> alongside) {
    Route route = collector.route();
    Stored stored;
    try (Session reader = collector.warehouse().open();
        Session writer = collector.warehouse().open();
        RejectedEntries rejects = new RejectedEntries(collector, extract.plan(), spool)) {
      writer.dialect().makeRoomFor(writer, spool.largestText());
      RouteStore routes = new RouteStore(writer, route);
      RouteStore.Position position = routes.position();
      StagedKeys staged = StagedKeys.stage(reader, collector, extract, spool, position);
      KeyComparison comparison = new KeyComparison(staged, collector.report());
      comparison.prepare();
      guard.judgeFetches(new LiveKeys(staged));
      staged.eachRejected(entry -> rejects.add(entry, entry.key()));
      NewEntries fresh = NewEntries.of(staged).orElse(null);
      NewEntries first = isFirst(position) ? fresh : null;

      Supplier<Stored> work =
          () -> {
            routes.claim(position);
            VersionWriter versions = storeVersions(writer, comparison, fresh, guard, rejects);

            if (versions.lastSeq() > position.lastSeq()) {
              new KeyTableUpdate(writer, collector, extract)
                  .run(position.lastSeq(), versions, first);
              routes.advanceTo(versions.lastSeq());
            }
            long deadLetters = rejects.store(writer);
            storeKeyList(writer, comparison);
            log(writer, position.lastExtract() + 1, versions);
            if (file.later != null) {
              file.later.judgePartitions(writer);
            }
            alongside.accept(writer);
            return new Stored(versions, deadLetters);
          };
      Supplier<Stored> commit = () -> writer.transactionResult(work);
      stored = first == null ? commit.get() : commitFirst(writer, first, commit);
    }
    tell(stored);
  }

  /** Offers the versions to a load, as early as the warehouse would show it their commit. */
  private Stored commitFirst(Session writer, NewEntries entries, Supplier<Stored> commit) {
    FirstVersions versions = new FirstVersions(entries);
    if (writer.dialect().isServer()) {
      return collector.observer().whileStoring(versions, commit);
    }
    Stored stored = commit.get();
    return collector.observer().whileStoring(versions, () -> stored);
  }

  /**
   * Whether it brings the route's first versions, and they are stored just as the spool has them.
   */
  private boolean isFirst(RouteStore.Position position) {
    return position.lastSeq() == 0
        && spool.records() > 0
        && spool.largestText() <= LARGEST_READ_TWICE
        && file.later == null
        && !file.repeated
        && !extract.isStream();
  }

  private void storeKeyList(Session writer, KeyComparison comparison) {
    Route route = collector.route();
    if (extract.isFeed()) {
      new FeedEntryStore(writer, route.name()).replaceWith(spool::writeDeletionsWithoutCursor);
    } else if (extract.plan().kind() == ExtractKind.KEYS && route.config().source().isPolled()) {
      UncollectedKeys.store(writer, route, comparison);
    }
  }

  private VersionWriter storeVersions(
      Session writer,
      KeyComparison comparison,
      @Nullable NewEntries fresh,
      ExtractGuard guard,
      RejectedEntries rejects) {
    RouteStore.Position position = comparison.staged().stored();
    LiveKeys live = new LiveKeys(comparison.staged());
    long start = System.nanoTime();
    VersionWriter versions;
    long stated;
    try (BulkWriter psa =
        writer.bulk(collector.route().psa(), fresh == null ? 0 : spool.records())) {
      versions =
          new VersionWriter(
              extract, position, collector.report().runId(), spool, psa, rejects::addOvertaken);
      if (fresh == null) {
        comparison.eachCandidate(candidate -> offer(candidate, versions));
      } else {
        fresh.each(candidate -> offer(candidate, versions));
      }
      if (file.cutShort != null) {
        new TruncatedRecord(collector, extract.plan().name(), file.cutShort.lastSeq())
            .takeBack(comparison.staged().session(), spool, versions);
      }
      stated = versions.count(ChangeKind.DELETED);
      live.eachAbsent(versions::absent);
      psa.finish();
    }
    long stored = versions.lastSeq() - position.lastSeq();
    collector.report().step("store versions", stored, start);
    long deleted = versions.count(ChangeKind.DELETED);
    if (lastLine != null) {
      guard.judgeUnterminatedLine(deleted - stated, lastLine.shortensStoredValue(writer, spool));
    }
    if (file.unmarkedEnd) {
      guard.judgeUnmarkedEnd(deleted - stated);
    }
    guard.judgeDeletions(live, versions.liveGained(), stated, deleted - stated);
    if (versions.restoredWithoutRecord()) {
      copyRestoredRecords(writer, position.lastSeq());
    }
    return versions;
  }

  private void offer(KeyComparison.Candidate candidate, VersionWriter versions) {
    if (file.later == null || file.later.admit(candidate)) {
      versions.accept(candidate);
      if (lastLine != null) {
        lastLine.see(candidate);
      }
    }
  }

  /** A list brings a key back without its record, which an earlier row with the same hash has. */
  private void copyRestoredRecords(Session writer, long afterSeq) {
    String update =
        """
        update %1$s as restored set _record = earlier._record, _extract = earlier._extract
        from (select r._seq, coalesce(max(e._seq), r._first_seq) as earlier_seq from %1$s r
            left join %1$s e on e._hash = r._hash and e._key = r._key and e._record is not null and e._seq <> e._first_seq
            where r._seq > %2$d and r._change = 'restored' and r._record is null group by r._seq, r._first_seq) pair
          join %1$s earlier on earlier._seq = pair.earlier_seq
        where restored._seq = pair._seq and earlier._hash = restored._hash\
        """
            .formatted(Sql.quote(collector.route().psa()), afterSeq);
    writer.step(collector.report(), "restore records", null, update);
  }

  private void log(Session writer, long extractId, VersionWriter versions) {
    RouteStore.Position end = new RouteStore.Position(versions.lastSeq(), extractId);
    ExtractPlan plan = extract.plan();
    ExtractStore extracts = new ExtractStore(writer, collector.route().name());
    ExtractStore.Row row = extract.row(collector, end, versions.counts(), spool.largestText());
    if (plan.kind() != ExtractKind.KEYS && makesArrays(row.spelling(), extracts)) {
      new TargetStore(writer).markStale(collector.route().name());
    }
    if (plan.kind() != ExtractKind.FILE) {
      removeEmptyPolls(extracts, row);
    }
    extracts.add(row);
    if (file.facts != null) {
      collector.files().add(writer, row, file.facts);
    }
  }

  /** Whether an XML element that is loaded as a single one has now repeated. */
  private static boolean makesArrays(Spelling next, ExtractStore extracts) {
    return next.isXml()
        && extracts
            .lastSpellingUpTo(Long.MAX_VALUE)
            .map(Spelling::layout)
            .filter(before -> !before.withRepeatsOf(next.layout()).equals(before))
            .isPresent();
  }

  /**
   * An extract that stored nothing matters only as the last of its snapshot period, so one a day
   * stays, or more if a target's periods are shorter.
   */
  private void removeEmptyPolls(ExtractStore extracts, ExtractStore.Row next) {
    List<Period> periods =
        collector.route().targets().stream()
            .flatMap(target -> Stream.ofNullable(target.config().period()))
            .toList();
    ChronoUnit period = periods.contains(Period.HOUR) ? ChronoUnit.HOURS : ChronoUnit.DAYS;
    extracts.removeEmptyBefore(
        next,
        extract.datedAt().atZone(collector.route().zone()).truncatedTo(period).toInstant(),
        periods.contains(Period.RUN) ? collector.report().startedAt() : Instant.EPOCH);
  }

  private void tell(Stored stored) {
    RunReport report = collector.report();
    String name = extract.plan().name();
    ExtractStore.Counts outcome = stored.versions.counts();
    long neverCollected = stored.versions.neverCollected();
    report.add(
        RunReport.Count.RECEIVED,
        extract.plan().kind() == ExtractKind.KEYS ? 0 : outcome.received());
    report.add(RunReport.Count.CHANGED, outcome.changed());
    report.add(RunReport.Count.DELETED, outcome.deleted());
    report.add(RunReport.Count.NEW_DEAD_LETTERS, stored.deadLetters);
    String took = Durations.format(Duration.between(extract.startedAt(), Instant.now()));
    String message = "{}: {} received, {} new or changed, {} deleted in {}";
    LOG.info(message, name, extract.received(), outcome.changed(), outcome.deleted(), took);
    if (file.later != null) {
      file.later.tell(name);
    }
    if (neverCollected > 0) {
      report.note(
          "%s lists %s never collected."
              .formatted(name, Plural.count(neverCollected, "key that was", "keys that were")));
    }
  }
}
