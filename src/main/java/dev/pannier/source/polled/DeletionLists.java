package dev.pannier.source.polled;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pannier.collect.Collector;
import dev.pannier.collect.Cursor;
import dev.pannier.collect.Extract;
import dev.pannier.collect.ExtractPlan;
import dev.pannier.config.Deletes;
import dev.pannier.config.ExtractMode;
import dev.pannier.config.Route;
import dev.pannier.error.Failure;
import dev.pannier.error.Plural;
import dev.pannier.io.Times;
import dev.pannier.record.Entry;
import dev.pannier.record.RawRecord;
import dev.pannier.source.Arrivals;
import dev.pannier.source.Source;
import dev.pannier.state.ExtractKind;
import dev.pannier.state.Mark;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Adds `deletes.feed` and `deletes.keys` to any source. They are read after its records. */
public final class DeletionLists implements Source {

  /** Makes the query for a listing that stands under this dotted key. */
  public interface Queries {
    Query of(Deletes.Listing listing, String key);
  }

  private record KeyQuery(Query query, String option, PeriodicTask task) {}

  private final Source records;
  private final Route route;
  private final Ranges ranges;
  private final @Nullable KeyQuery feed;
  private final @Nullable KeyQuery keys;

  public static Source around(Source records, Route route, Queries queries) {
    Deletes deletes = route.deletes();
    return deletes.keys() == null && deletes.feed() == null
        ? records
        : new DeletionLists(records, route, queries);
  }

  private DeletionLists(Source records, Route route, Queries queries) {
    this.records = records;
    this.route = route;
    this.ranges = new Ranges(route);
    if (route.config().parent() != null) {
      throw route.error(
          "deletes",
          "each fetch is complete for its parent, so this route needs no list. Put keys or feed"
              + " on the parent route.");
    }
    Deletes deletes = route.deletes();
    this.feed = keyQuery(deletes.feed(), "deletes.feed", Mark.LAST_FEED, null, queries);
    this.keys =
        keyQuery(deletes.keys(), "deletes.keys", Mark.LAST_KEY_LIST, deletes.every(), queries);
    if (feed != null) {
      ranges.checkUse(feed.query.rangeUse(), feed.option);
    }
    if (keys != null && keys.query.rangeUse().any()) {
      throw route.error(
          keys.option, "the key list must hold every live key, so it cannot use since or until");
    }
  }

  private static @Nullable KeyQuery keyQuery(
      Deletes.@Nullable Listing listing,
      String option,
      Mark lastRead,
      @Nullable Duration every,
      Queries queries) {
    if (listing == null) {
      return null;
    }
    Duration pause = requireNonNullElse(listing.every(), requireNonNullElse(every, Duration.ZERO));
    return new KeyQuery(queries.of(listing, option), option, new PeriodicTask(lastRead, pause));
  }

  @Override
  public void collect(Collector collector) {
    collector.observer().forgoEarlyLoad();
    records.collect(collector);
    if (feed != null && feed.task.isDue(collector)) {
      readFeed(collector, feed);
    }
    if (keys != null && keys.task.isDue(collector)) {
      String reason = collector.reasonToReadEverything();
      try (Extract extract = begin(collector, keys, ExtractMode.FULL)) {
        read(extract, keys, ExtractMode.FULL, Range.ALL);
      }
      if (reason == null && collector.reasonToReadEverything() != null) {
        records.collect(collector);
      }
    }
  }

  /**
   * The feed follows the route's watermark with a copy of its own, which a failure leaves behind.
   */
  private void readFeed(Collector collector, KeyQuery list) {
    try (Extract extract = begin(collector, list, ExtractMode.DELTA)) {
      Range range = Range.ALL;
      if (list.query.rangeUse().any()) {
        Cursor since = ranges.after(collector.watermark(Mark.FEED_WATERMARK));
        range = ranges.whole(since, null, extract.startedAt());
        Cursor watermark = collector.watermark();
        if (watermark != null) {
          extract.marks().setWatermark(Mark.FEED_WATERMARK, watermark);
        }
      }
      read(extract, list, ExtractMode.DELTA, range);
    }
  }

  private static Extract begin(Collector collector, KeyQuery list, ExtractMode mode) {
    return collector.begin(
        new ExtractPlan(name(list), ExtractKind.KEYS, mode, null, list.query::spelling));
  }

  private static String name(KeyQuery list) {
    return list.option + " (" + list.query.name() + ")";
  }

  private void read(Extract extract, KeyQuery list, ExtractMode mode, Range range) {
    var receiver =
        new EntryReceiver(extract) {
          boolean anyElement;
          boolean anyKey;

          @Override
          public void record(RawRecord element) {
            RawRecord fields = asKey(element, list);
            anyElement = true;
            anyKey = anyKey || hasKey(extract.aliases().apply(fields));
            add(mode == ExtractMode.FULL ? new Entry.Listed(fields) : new Entry.Deleted(fields));
          }

          @Override
          public void value(JsonNode value) {
            record(keyOf(value));
          }
        };
    new ReadPlan(mode, false, false, mode == ExtractMode.DELTA, now -> Stream.of(range))
        .readInto(extract, list.query, receiver);
    if (receiver.anyElement && !receiver.anyKey) {
      throw withoutKeys(list);
    }
    list.task.done(extract);
    extract.commit();
  }

  /** An XML element with nothing but text, as in a list of IDs, is a bare value. */
  private RawRecord asKey(RawRecord element, KeyQuery list) {
    return element.names().equals(List.of(RawRecord.VALUE)) && list.query.spelling().isXml()
        ? keyOf(element.values().get(0))
        : element;
  }

  /** A bare value is a key of one field, and an array holds the fields in order. */
  private RawRecord keyOf(JsonNode value) {
    List<String> fields = route.config().primaryKey();
    List<JsonNode> parts = value.isArray() ? value.valueStream().toList() : List.of(value);
    return parts.size() == fields.size() && parts.stream().noneMatch(JsonNode::isObject)
        ? new RawRecord(fields, parts)
        : new RawRecord(List.of("listed"), List.of(value));
  }

  private boolean hasKey(RawRecord fields) {
    return route.config().primaryKey().stream()
        .noneMatch(field -> FieldLookup.find(fields, field).isMissingNode());
  }

  private Failure withoutKeys(KeyQuery list) {
    return new Failure(
        "%s: nothing in the list has the %s %s, which primary_key names. Check %s."
            .formatted(
                name(list),
                Plural.noun(route.config().primaryKey().size(), "field"),
                String.join(", ", route.config().primaryKey()),
                list.option));
  }

  @Override
  public String check() {
    StringBuilder found = new StringBuilder(records.check());
    for (KeyQuery list : Stream.concat(Stream.ofNullable(feed), Stream.ofNullable(keys)).toList()) {
      Range range = ranges.whole(ranges.initial(), null, Times.now());
      for (JsonNode first : QuerySample.of(list.query, Stream.of(range), 1)) {
        if (!hasKey(
            first instanceof ObjectNode object
                ? asKey(RawRecord.of(object), list)
                : keyOf(first))) {
          throw withoutKeys(list);
        }
      }
      found.append("; ").append(list.option).append(" answers");
    }
    return found.toString();
  }

  @Override
  public Sample sample(int limit) {
    return records.sample(limit);
  }

  @Override
  public Arrivals watch(Runnable wake) {
    return records.watch(wake);
  }
}
