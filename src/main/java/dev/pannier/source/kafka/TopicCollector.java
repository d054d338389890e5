package dev.pannier.source.kafka;

import dev.pannier.collect.Collector;
import dev.pannier.config.KafkaConfig;
import dev.pannier.config.Route;
import dev.pannier.error.Plural;
import dev.pannier.record.RawRecord;
import dev.pannier.source.Arrivals;
import dev.pannier.state.Mark;
import dev.pannier.state.MarkStore;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Warehouse;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.kafka.common.KafkaException;

/** Collects, samples and watches one route's topic, and keeps what its runs and its watch share. */
final class TopicCollector {
  private final Route route;
  private final Topic topic;
  private volatile Offsets known = Offsets.NONE;
  private volatile boolean watched;
  private volatile Instant watchedUntil = Instant.EPOCH;

  TopicCollector(Route route) {
    this.route = route;
    this.topic = new Topic((KafkaConfig) route.config().source(), route.name());
  }

  void collect(Collector collector) {
    withReader(
        reader -> {
          new TopicRun(collector, topic, reader, stored -> known = stored).collect(watchedUntil);
          // A group with members takes offsets only from them.
          if (!watched) {
            reader.publish();
          }
          return known;
        });
  }

  String check() {
    return withReader(
        reader ->
            "about " + Plural.count(reader.open(), "message") + " in the topic " + topic.name());
  }

  List<RawRecord> sample(int limit) {
    return withReader(
        reader -> {
          List<RawRecord> records = new ArrayList<>();
          reader.open();
          reader.seek(Offsets.NONE);
          List<String> key = route.config().primaryKey();
          reader.read(limit, message -> TopicEntries.records(message, key).forEach(records::add));
          return records.subList(0, Math.min(limit, records.size()));
        });
  }

  Arrivals watch(Warehouse warehouse) {
    watched = true;
    Function<Session, Offsets> stored =
        session ->
            Offsets.parse(new MarkStore(session, route.name()).get(Mark.offsets(topic.name())));
    Runnable recall = () -> known = warehouse.ask(stored);
    return new TopicWatch(topic, () -> known, recall, caughtUp -> watchedUntil = caughtUp);
  }

  private <T> T withReader(Function<TopicReader, T> work) {
    try (TopicReader reader = new TopicReader(topic)) {
      return work.apply(reader);
    } catch (KafkaException e) {
      throw topic.failure(e);
    }
  }
}
