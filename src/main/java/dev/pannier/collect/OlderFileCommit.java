package dev.pannier.collect;

import dev.pannier.config.Route;
import dev.pannier.record.RunReport;
import dev.pannier.state.ExtractHistory;
import dev.pannier.state.ExtractStore;
import dev.pannier.state.FileFacts;
import dev.pannier.state.RouteStore;
import dev.pannier.warehouse.Session;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The transaction of a file that takes its place before later ones. */
record OlderFileCommit(
    Extract extract,
    ExtractFile.Place place,
    FileFacts facts,
    @Nullable UnterminatedLine lastLine) {
  private static final Logger LOG = LoggerFactory.getLogger(OlderFileCommit.class);

  void run(ExtractGuard guard, Consumer<Session> alongside) {
    Collector collector = extract.collector();
    ExtractSummary summary = extract.summary();
    Route route = collector.route();
    RunReport report = collector.report();
    ExtractStore.Counts counts;
    try (Session session = collector.warehouse().open()) {
      new Format1Identities(session, route).prepare();
      counts =
          session.transactionResult(
              () -> {
                RouteStore.Position end = new RouteStore(session, route).position();
                ExtractHistory history = new ExtractHistory(session, route);
                KeylessSpellings.requireAlike(
                    history, place.next().extractId(), summary.spelling());
                RouteStore.Position entered =
                    new RouteStore.Position(end.lastSeq(), end.lastExtract() + 1);
                ExtractStore.Row row =
                    summary.row(
                        collector,
                        entered,
                        new ExtractStore.Counts(summary.received(), 0, 0),
                        extract.spool().largestText());
                new ExtractStore(session, route.name()).add(row);
                collector.files().add(session, row, facts);
                Replay.Tally tally =
                    new HistoryRewrite(collector, session, place.archive())
                        .insert(
                            extract,
                            history.from(entered.lastExtract()).get(0),
                            place.next().extractId());
                if (lastLine != null) {
                  guard.judgeUnterminatedLine(tally.absent, false);
                }
                guard.judgeShrink(tally.liveBefore, tally.liveAfter);
                alongside.accept(session);
                return history.from(entered.lastExtract()).get(0).counts();
              });
    }
    report.add(RunReport.Count.RECEIVED, counts.received());
    report.add(RunReport.Count.CHANGED, counts.changed());
    report.add(RunReport.Count.DELETED, counts.deleted());
    LOG.info(
        "{}: {} received, {} changed, {} deleted, at its place in the history before {}",
        summary.plan().name(),
        counts.received(),
        counts.changed(),
        counts.deleted(),
        place.next().name());
  }
}
