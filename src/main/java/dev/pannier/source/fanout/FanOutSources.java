package dev.pannier.source.fanout;

import dev.pannier.config.ExtractMode;
import dev.pannier.config.Route;
import dev.pannier.source.Source;
import dev.pannier.source.SourceContext;
import dev.pannier.source.polled.PolledSource;
import dev.pannier.source.polled.Query;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Makes the sources that fetch for each of many keys. */
public final class FanOutSources {
  private FanOutSources() {}

  /** A route whose query lists IDs, each of which is then fetched. */
  public static Source ofIdList(
      Route route,
      SourceContext context,
      Query list,
      DetailFetcher each,
      @Nullable String changedField) {
    refusePartitions(route, "each");
    return new PolledSource(
        route, new IdListReader(route, list, changedField, new Fetcher(route, context, each)));
  }

  /** A route that fetches the details of another route's records. */
  public static Source ofParent(
      Route route, SourceContext context, DetailFetcher details, Function<Route, Source> sources) {
    refusePartitions(route, "parent");
    return new PolledSource(
        route,
        new ParentDetailsReader(
            route, context.project(), new Fetcher(route, context, details), sources));
  }

  private static void refusePartitions(Route route, String option) {
    if (route.extract() == ExtractMode.PARTITION) {
      throw route.error(
          "extract",
          "with " + option + ", each fetch is complete in itself; remove extract: partition");
    }
  }
}
