package dev.pannier.mend;

import dev.pannier.collect.Collector;
import dev.pannier.collect.HistoryRewrite;
import dev.pannier.collect.Rereader;
import dev.pannier.config.Project;
import dev.pannier.config.Route;
import dev.pannier.error.Plural;
import dev.pannier.state.FailedFetches;
import dev.pannier.state.NotFoundStore;
import dev.pannier.state.RouteStore;
import dev.pannier.state.RouteTables;
import dev.pannier.state.UndoneStore;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/**
 * Follows an undo into the routes that fetch details.
 *
 * @param since when the first undone extract began
 */
record DetailsUndo(
    Session session, Project project, Instant since, Function<Route, Collector> collectors) {
  /**
   * Details that were fetched only because of what is taken back go too. Parents that have a later
   * version have moved in their PSA, and so are fetched again by themselves.
   *
   * @param lastSeq the parent's last PSA row before the rewriting
   */
  void takeBack(Route parent, long lastSeq, List<String> lines) {
    String keys = Sql.quote(RouteTables.keys(parent));
    String undone =
        new UndoneStore(session, parent.name()).undoneBy(collectors.apply(parent).report().runId());
    String hasLaterVersion =
        "exists (select 1 from %s k where k._key = u._key and k._seq > %d)"
            .formatted(keys, lastSeq);
    String reverted =
        "(select distinct _key as scope from %s u where not %s)".formatted(undone, hasLaterVersion);
    String wronglyDeleted =
        "(select _key from %s u where u._deleted and %s)".formatted(undone, hasLaterVersion);
    for (Route details : project.routes()) {
      long detailsSeq =
          details.config().parent() != null
                  && details.config().parent().route().equals(parent.name())
              ? new RouteStore(session, details).position().lastSeq()
              : -1;
      if (detailsSeq < 0) {
        continue;
      }
      if (detailsSeq > 0) {
        warnOfGaps(collectors.apply(details), wronglyDeleted);
      }
      new FailedFetches(session, details.name()).forget(reverted);
      new NotFoundStore(session, details.name()).askOnlyFor(reverted, keys);
      long rows =
          detailsSeq == 0
              ? 0
              : new HistoryRewrite(collectors.apply(details), session, Rereader.NONE)
                  .takeBackRows(
                      "_scope in %s and _collected_at >= %s"
                          .formatted(reverted, Sql.literal(since)));
      lines.add(
          String.format(
              Locale.ROOT,
              "Took back %s of %s. Its next run fetches the details of the records"
                  + " concerned again.",
              Plural.count(rows, "version"),
              details.name()));
      if (rows > 0) {
        takeBack(details, detailsSeq, lines);
      }
    }
  }

  /** What the source held while the parent counted as deleted was never fetched. */
  private void warnOfGaps(Collector details, String parents) {
    long affected =
        session.number(
            "select count(distinct _scope) from %s where _deleted and _scope in %s and _collected_at >= %s"
                .formatted(Sql.quote(details.route().psa()), parents, Sql.literal(since)));
    if (affected > 0) {
      details
          .report()
          .warn(
              "the details of %s were deleted with their parents, which have changed since. The next run fetches them again, but their history keeps that gap."
                  .formatted(Plural.count(affected, "record")));
    }
  }
}
