package dev.pannier.source.polled;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pannier.collect.Collector;
import dev.pannier.collect.Extract;
import dev.pannier.config.HttpConfig;
import dev.pannier.error.Failure;
import dev.pannier.record.Entry;
import dev.pannier.record.RawRecord;
import dev.pannier.values.Spelling;
import java.util.List;
import java.util.stream.Stream;

/** A query that gives the records themselves. */
record RecordListReader(Query query) implements ExtractReader {
  @Override
  public String name() {
    return query.name();
  }

  @Override
  public RangeUse rangeUse() {
    return query.rangeUse();
  }

  @Override
  public Spelling spelling() {
    return query.spelling();
  }

  @Override
  public void collect(Collector collector, Extract extract, ReadPlan plan) {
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
            if (!collector.route().hasKey()) {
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
    if (!collector.route().hasKey() && collector.route().config().source() instanceof HttpConfig) {
      plan.readOnePassInto(collector, extract, query, receiver);
    } else {
      plan.readInto(collector, extract, query, receiver);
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
        name()
            + ": the list holds values, not objects. Check data_selector; if they are IDs, fetch"
            + " their records with each.");
  }
}
