package dev.pannier.source.fanout;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pannier.collect.Collector;
import dev.pannier.collect.Extract;
import dev.pannier.collect.Format1Identities;
import dev.pannier.collect.KeyText;
import dev.pannier.collect.ListedIds;
import dev.pannier.config.Route;
import dev.pannier.error.Failure;
import dev.pannier.error.Plural;
import dev.pannier.io.Json;
import dev.pannier.io.JsonSpool;
import dev.pannier.record.RawRecord;
import dev.pannier.source.polled.ExtractReader;
import dev.pannier.source.polled.FieldLookup;
import dev.pannier.source.polled.Query;
import dev.pannier.source.polled.QuerySample;
import dev.pannier.source.polled.Range;
import dev.pannier.source.polled.ReadPlan;
import dev.pannier.values.Keys;
import dev.pannier.values.ValueReader;
import dev.pannier.warehouse.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A query that lists IDs, whose records are then fetched where they may have changed. */
record IdListReader(Route route, Query list, @Nullable String changedField, Fetcher fetcher)
    implements ExtractReader {

  /** So that one ID that is gone, or fails, does not fail a check. */
  private static final int FEWEST_SAMPLED = 3;

  @Override
  public void collect(Extract extract, ReadPlan plan) {
    Collector collector = extract.collector();
    boolean asWritten =
        collector
            .warehouse()
            .ask(session -> new Format1Identities(session, route).takesIdsAsWritten());
    try (IdList ids =
            new IdList(collector.scratch(), extract, element -> fetchKey(element, asWritten));
        JsonSpool wanted = new JsonSpool(collector.scratch());
        FetchOutcomes outcomes = new FetchOutcomes(collector, plan.isFull())) {
      plan.read(extract, list, ids, () -> mayHaveMissedIds(collector, ids, plan));
      requireFields(ids.lacksIds(), ids.lacksMarkers());
      try (Session session = collector.warehouse().open()) {
        ListedIds listed = ListedIds.stage(session, route, ids::writeTo);
        listed.each(
            id -> {
              FetchKey key = ids.at(id.place());
              if (id.unchanged() && !plan.again()) {
                extract.scopes().keep(key.scope());
                outcomes.unchanged(key.scope());
              } else {
                wanted.add(key.withFailures(id.failures()).toJson());
              }
            });
        if (!plan.isFull() && plan.retriesHeld()) {
          listed.eachUnlistedRetry(
              id ->
                  wanted.add(
                      new FetchKey(id.scope(), id.values(), Json.object(), null, id.failures())
                          .toJson()));
        }
      }
      fetcher.fetchAndCommit(extract, wanted, outcomes);
    }
  }

  private boolean mayHaveMissedIds(Collector collector, IdList ids, ReadPlan plan) {
    try (Session session = collector.warehouse().open()) {
      ListedIds listed = ListedIds.stage(session, route, ids::writeTo);
      return listed.hasIdOnTwoPages() || (plan.isFull() && listed.lacksLiveRecord());
    }
  }

  private void requireFields(boolean lacksIds, boolean lacksMarkers) {
    if (lacksIds) {
      throw new Failure(
          "%s: nothing in the list has the %s %s, which each needs. Check data_selector and primary_key."
              .formatted(
                  list.name(),
                  Plural.noun(fetcher.details().fields().size(), "field"),
                  String.join(", ", fetcher.details().fields())));
    }
    if (lacksMarkers && changedField != null) {
      throw new Failure(
          "%s: nothing in the list has the field '%s', which each.changed_field names"
              .formatted(list.name(), changedField));
    }
  }

  /** Null for an element without an ID. */
  private @Nullable FetchKey fetchKey(JsonNode element, boolean asWritten) {
    RawRecord object = element instanceof ObjectNode fields ? RawRecord.of(fields) : null;
    List<String> fields = fetcher.details().fields();
    ObjectNode values = Json.object();
    List<String> parts = new ArrayList<>();
    for (String field : fields) {
      JsonNode value = object == null ? element : listedValue(object, field);
      String part =
          asWritten
              ? Keys.part(value, () -> reader(object, value))
              : FieldLookup.canonical(value, list.spelling());
      if (part == null || value.isContainerNode() || (object == null && fields.size() > 1)) {
        return null;
      }
      values.set(field, value);
      parts.add(part);
    }
    return new FetchKey(KeyText.of(parts), values, Json.object(), marker(object), 0);
  }

  /** The reader of the column that a value stands in. */
  private ValueReader reader(@Nullable RawRecord object, JsonNode value) {
    int position = object == null ? -1 : object.values().indexOf(value);
    return list.spelling()
        .reader(object == null || position < 0 ? "" : object.names().get(position));
  }

  /** In an object without a field called id, `{id}` is the route's key. */
  private JsonNode listedValue(RawRecord object, String field) {
    JsonNode value = FieldLookup.find(object, field);
    List<String> key = route.config().primaryKey();
    return value.isMissingNode() && field.equals("id") && key.size() == 1
        ? FieldLookup.find(object, key.get(0))
        : value;
  }

  /** An empty value says nothing about changes, but shows that the list has the field. */
  private @Nullable String marker(@Nullable RawRecord object) {
    if (object == null || changedField == null) {
      return null;
    }
    JsonNode value = FieldLookup.find(object, changedField);
    return value.isMissingNode() ? null : KeyText.of(List.of(value.toString()));
  }

  @Override
  public List<RawRecord> sample(Stream<Range> ranges, int limit) {
    List<JsonNode> elements = QuerySample.of(list, ranges, Math.max(limit, FEWEST_SAMPLED));
    List<FetchKey> keys =
        elements.stream().flatMap(element -> Stream.ofNullable(fetchKey(element, true))).toList();
    if (!elements.isEmpty()) {
      requireFields(keys.isEmpty(), keys.stream().allMatch(each -> each.marker() == null));
    }
    return fetcher.sample(keys, limit);
  }
}
