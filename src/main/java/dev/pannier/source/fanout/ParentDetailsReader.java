package dev.pannier.source.fanout;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pannier.collect.Collector;
import dev.pannier.collect.Extract;
import dev.pannier.collect.ParentChange;
import dev.pannier.config.Route;
import dev.pannier.io.Json;
import dev.pannier.io.JsonSpool;
import dev.pannier.record.RawRecord;
import dev.pannier.source.Source;
import dev.pannier.source.polled.ExtractReader;
import dev.pannier.source.polled.Range;
import dev.pannier.source.polled.ReadPlan;
import dev.pannier.state.Mark;
import dev.pannier.state.RouteStore;
import dev.pannier.values.Spelling;
import dev.pannier.warehouse.Session;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** Fetches details for the parent route's records that changed since the last good extract. */
record ParentDetailsReader(
    Route parent, List<String> parentKey, Fetcher fetcher, Function<Route, Source> sources)
    implements ExtractReader {

  /** Some parents have no details, so a sample looks at more of them than it needs records. */
  private static final int FEWEST_SAMPLED = 5;

  @Override
  public void collect(Extract extract, ReadPlan plan) {
    Collector collector = extract.collector();
    String stored = collector.recall(Mark.PARENT_SEQ);
    long checkpoint = stored == null || plan.again() || plan.isFull() ? 0 : Long.parseLong(stored);
    try (JsonSpool wanted = new JsonSpool(collector.scratch());
        FetchOutcomes outcomes = new FetchOutcomes(collector, plan.isFull())) {
      try (Session session = collector.warehouse().open()) {
        long lastSeq = new RouteStore(session, parent).position().lastSeq();
        extract.marks().put(Mark.PARENT_SEQ, Long.toString(lastSeq));
        Consumer<ParentChange> take =
            change -> {
              if (change.record() == null) {
                extract.scopes().complete(change.key(), Extract.Evidence.PARENT_DELETED);
                outcomes.deleted(change.key());
              } else {
                FetchKey key = fetchKey(change.key(), change.record(), change.spelling());
                wanted.add(key.withFailures(change.failures()).toJson());
              }
            };
        if (lastSeq > 0) {
          ParentChange.each(session, collector.route(), parent, checkpoint, take);
        }
      }
      fetcher.fetchAndCommit(extract, wanted, outcomes);
    }
  }

  private FetchKey fetchKey(String scope, RawRecord record, Spelling spelling) {
    ObjectNode values = Json.object();
    for (String field : fetcher.details().fields()) {
      JsonNode value = ParentFields.valueOf(record, field, spelling);
      if (!value.isMissingNode()) {
        values.set(field, value);
      }
    }
    return new FetchKey(scope, values, new ParentFields(parentKey).of(record, spelling), null, 0);
  }

  @Override
  public List<RawRecord> sample(Stream<Range> ranges, int limit) {
    Source.Sample parents = sources.apply(parent).sample(Math.max(limit, FEWEST_SAMPLED));
    return fetcher.sample(
        parents.records().stream().map(record -> fetchKey("", record, parents.spelling())).toList(),
        limit);
  }
}
