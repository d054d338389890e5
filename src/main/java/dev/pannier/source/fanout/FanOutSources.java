package dev.pannier.source.fanout;

import static java.util.Objects.requireNonNull;

import dev.pannier.config.ExtractMode;
import dev.pannier.config.Route;
import dev.pannier.source.Source;
import dev.pannier.source.SourceContext;
import dev.pannier.source.polled.PolledSource;
import dev.pannier.source.polled.Query;
import dev.pannier.values.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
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
    List<String> listed = new ArrayList<>(each.fields());
    if (listed.contains("id")) {
      listed.addAll(route.config().primaryKey());
    }
    Stream.ofNullable(changedField).forEach(listed::add);
    refuseMasks(
        route, listed, "the list's values are kept as they are, to be fetched by and compared");
    return new PolledSource(
        route, new IdListReader(route, list, changedField, new Fetcher(route, context, each)));
  }

  /** A route that fetches the details of another route's records. */
  public static Source ofParent(
      Route route, SourceContext context, DetailFetcher details, Function<Route, Source> sources) {
    refusePartitions(route, "parent");
    Route parent = context.project().route(requireNonNull(route.config().parent()).route());
    List<String> parentKey = context.project().keyFields(parent);
    refuseMasks(
        parent,
        Stream.concat(parentKey.stream(), details.fields().stream()).toList(),
        "the route " + route.name() + " needs it for its details");
    refuseMasks(route, parentKey.stream().map(Names::ofParent).toList(), "it is the parent's key");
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

  private static void refuseMasks(Route route, List<String> fields, String reason) {
    for (String field : fields) {
      if (route.config().masks(field)) {
        throw route.error(
            "mask",
            "'%s' cannot be masked: %s. Take it out of mask; a target can exclude it."
                .formatted(field, reason));
      }
    }
  }
}
