package dev.pannier.source.polled;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pannier.collect.Extract;
import dev.pannier.config.HttpConfig;
import dev.pannier.config.Route;
import dev.pannier.error.Failure;
import dev.pannier.record.Entry;
import dev.pannier.record.RawRecord;
import java.util.List;
import java.util.stream.Stream;

/** A query that gives the records themselves. */
record RecordListReader(Query query) implements ExtractReader {

  @Override
  public void collect(Extract extract, ReadPlan plan) {
    Route route = extract.collector().route();
    var receiver =
        new EntryReceiver(extract) {
          long records;
          long others;

          @Override
          public void record(RawRecord record) {
            records++;
            add(new Entry.Received(record, 0));
          }

          @Override
          public void nextWindow() {
            // Without a key, only a new window tells a repeated row from a second, identical one.
            if (!route.hasKey()) {
              flush();
              extract.nextWindow();
            }
          }

          @Override
          public void value(JsonNode value) {
            others++;
            add(notARecord(value));
          }
        };
    if (!route.hasKey() && route.config().source() instanceof HttpConfig) {
      plan.readOnePassInto(extract, query, receiver);
    } else {
      plan.readInto(extract, query, receiver);
    }
    if (receiver.records == 0 && receiver.others > 0) {
      throw onlyValues();
    }
    extract.commit();
  }

  @Override
  public List<RawRecord> sample(Stream<Range> ranges, int limit) {
    List<JsonNode> elements = QuerySample.of(query, ranges, limit);
    List<RawRecord> records =
        elements.stream()
            .filter(JsonNode::isObject)
            .map(element -> RawRecord.of((ObjectNode) element))
            .toList();
    if (records.isEmpty() && !elements.isEmpty()) {
      throw onlyValues();
    }
    return records;
  }

  private Failure onlyValues() {
    return new Failure(
        query.name()
            + ": the list holds values, not objects. Check data_selector; if they are IDs, fetch"
            + " their records with each.");
  }
}
