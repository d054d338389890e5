package dev.pannier.source.fanout;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pannier.collect.Collector;
import dev.pannier.collect.Extract;
import dev.pannier.collect.KeyText;
import dev.pannier.config.Route;
import dev.pannier.error.Failure;
import dev.pannier.io.Json;
import dev.pannier.io.JsonSpool;
import dev.pannier.record.RawRecord;
import dev.pannier.source.polled.ExtractReader;
import dev.pannier.source.polled.FieldLookup;
import dev.pannier.source.polled.Query;
import dev.pannier.source.polled.QuerySample;
import dev.pannier.source.polled.Range;
import dev.pannier.source.polled.RangeUse;
import dev.pannier.source.polled.ReadPlan;
import dev.pannier.state.RouteTables;
import dev.pannier.values.Spelling;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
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
  public String name() {
    return list.name();
  }

  @Override
  public RangeUse rangeUse() {
    return list.rangeUse();
  }

  @Override
  public Spelling spelling() {
    return fetcher.details().spelling();
  }

  @Override
  public void collect(Collector collector, Extract extract, ReadPlan coverage) {
    try (IdList ids = new IdList(collector.scratch(), extract, this::subject);
        JsonSpool wanted = new JsonSpool(collector.scratch());
        FetchOutcomes ledger = new FetchOutcomes(collector, coverage.isFull())) {
      coverage.read(
          collector, extract, list, ids, () -> mayHaveMissedIds(collector, ids, coverage));
      checkShape(ids.lacksIds(), ids.lacksMarkers());
      try (Session session = collector.warehouse().open()) {
        ids.stage(session);
        session.stream(
            """
            select l.place, l.marker = m.marker, q.attempts
            from %1$s l left join pannier.markers m on m.route = %2$s and m.scope = l.scope left %3$s
            where l.place in (select max(place) from %1$s group by scope) order by l.place\
            """
                .formatted(
                    IdList.TABLE,
                    Sql.literal(route.name()),
                    FetchOutcomes.joinHeld(route, "l.scope")),
            row -> {
              FetchKey subject = ids.at(row.number(1));
              if (row.flag(2) && !coverage.again()) {
                extract.scopes().keep(subject.scope());
                ledger.unchanged(subject.scope());
              } else {
                wanted.add(subject.withFailures(row.number(3)).toJson());
              }
            });
        if (!coverage.isFull() && coverage.retriesHeld()) {
          addUnlistedFailures(session, wanted);
        }
      }
      fetcher.fetchAndCommit(collector, extract, wanted, ledger);
    }
  }

  private void addUnlistedFailures(Session session, JsonSpool wanted) {
    session.stream(
        """
        select scope, record, attempts from %s q
        where not exists (select 1 from %s l where l.scope = q.scope) order by scope\
        """
            .formatted(FetchOutcomes.toAskAgain(route), IdList.TABLE),
        row -> {
          String scope = row.text(1);
          ObjectNode values = (ObjectNode) Json.parse(row.text(2));
          wanted.add(new FetchKey(scope, values, Json.object(), null, row.number(3)).toJson());
        });
  }

  private boolean mayHaveMissedIds(Collector collector, IdList ids, ReadPlan coverage) {
    try (Session session = collector.warehouse().open()) {
      ids.stage(session);
      String twice = "select 1 from %s group by scope having min(page) < max(page) limit 1";
      String absent =
          "select 1 from %s h where not h._deleted and not exists (select 1 from %s l where l.scope = coalesce(h._scope, h._key)) limit 1"
              .formatted(Sql.quote(RouteTables.keys(route)), IdList.TABLE);
      return session.number(twice.formatted(IdList.TABLE)) > 0
          || (coverage.isFull() && session.number(absent) > 0);
    }
  }

  private void checkShape(boolean lacksIds, boolean lacksMarkers) {
    if (lacksIds) {
      throw new Failure(
          "%s: nothing in the list has the field(s) %s, which each needs. Check data_selector and primary_key."
              .formatted(name(), String.join(", ", fetcher.details().fields())));
    }
    if (lacksMarkers && changedField != null) {
      throw new Failure(
          "%s: nothing in the list has the field '%s', which each.changed_field names"
              .formatted(name(), changedField));
    }
  }

  /** Null for an element without an ID. */
  private @Nullable FetchKey subject(JsonNode element) {
    RawRecord object = element instanceof ObjectNode fields ? RawRecord.of(fields) : null;
    List<String> fields = fetcher.details().fields();
    ObjectNode values = Json.object();
    List<String> parts = new ArrayList<>();
    for (String field : fields) {
      JsonNode value = object == null ? element : listedValue(object, field);
      String part = FieldLookup.canonical(value, list.spelling());
      if (part == null || value.isContainerNode() || (object == null && fields.size() > 1)) {
        return null;
      }
      values.set(field, value);
      parts.add(part);
    }
    return new FetchKey(KeyText.of(parts), values, Json.object(), marker(object), 0);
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
    List<FetchKey> subjects =
        elements.stream().flatMap(element -> Stream.ofNullable(subject(element))).toList();
    if (!elements.isEmpty()) {
      checkShape(subjects.isEmpty(), subjects.stream().allMatch(each -> each.marker() == null));
    }
    return fetcher.sample(subjects, limit);
  }
}
