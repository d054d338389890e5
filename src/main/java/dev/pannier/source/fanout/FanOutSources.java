package dev.pannier.source.fanout;

import static java.util.Objects.requireNonNull;

import dev.pannier.config.ExtractMode;
import dev.pannier.config.Route;
import dev.pannier.source.CamelRoutes;
import dev.pannier.source.Source;
import dev.pannier.source.SourceContext;
import dev.pannier.source.polled.ExtractReader;
import dev.pannier.source.polled.PolledSource;
import dev.pannier.source.polled.Query;
import dev.pannier.source.polled.RangeUse;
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
    List<String> listed = new ArrayList<>(each.fields());
    if (listed.contains("id")) {
      listed.addAll(route.config().primaryKey());
    }
    Stream.ofNullable(changedField).forEach(listed::add);
    refuseMasks(
        route, listed, "the list's values are kept as they are, to be fetched by and compared");
    Fetcher fetcher = fetcher(route, "each", context, each);
    ExtractReader reader = new IdListReader(route, list, changedField, fetcher);
    return new PolledSource(route, list::name, list.rangeUse(), each::spelling, reader);
  }

  /** A route that fetches the details of another route's records. */
  public static Source ofParent(
      Route route, SourceContext context, DetailFetcher details, Function<Route, Source> sources) {
    Fetcher fetcher = fetcher(route, "parent", context, details);
    Route parent = context.project().route(requireNonNull(route.config().parent()).route());
    if (!parent.hasKey()) {
      throw route.error("parent", "the parent route '" + parent.name() + "' needs a primary_key");
    }
    List<String> parentKey = context.project().keyFields(parent);
    refuseMasks(
        parent,
        Stream.concat(parentKey.stream(), details.fields().stream()).toList(),
        "the route " + route.name() + " needs it for its details");
    refuseMasks(route, parentKey.stream().map(Names::ofParent).toList(), "it is the parent's key");
    ExtractReader reader = new ParentDetailsReader(parent, parentKey, fetcher, sources);
    return new PolledSource(route, details::name, RangeUse.NONE, details::spelling, reader);
  }

  private static Fetcher fetcher(
      Route route, String option, SourceContext context, DetailFetcher details) {
    if (route.extract() == ExtractMode.PARTITION) {
      throw route.error(
          "extract",
          "with " + option + ", each fetch is complete in itself; remove extract: partition");
    }
    CamelRoutes.Sender fanOutRoute = context.camel().sender(CamelRoutes.Template.FAN_OUT, route);
    return new Fetcher(route, details, context.project().dataFolder(), fanOutRoute);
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
