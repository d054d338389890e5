package dev.pannier.source.kafka;

import dev.pannier.collect.Entry;
import dev.pannier.collect.Extract;
import dev.pannier.collect.ExtractPlan;
import dev.pannier.collect.Intake;
import dev.pannier.collect.RouteState;
import dev.pannier.common.Failure;
import dev.pannier.config.ExtractMode;
import dev.pannier.config.KafkaConfig;
import dev.pannier.config.Route;
import dev.pannier.shape.RawRecord;
import dev.pannier.shape.Spelling;
import dev.pannier.source.Arrivals;
import dev.pannier.source.Messages;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Warehouse;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.kafka.common.KafkaException;

/** Stores a topic's messages in batches, each with the offsets that it reached. */
final class TopicCollector {
  private static final int BATCH_MESSAGES = 100_000;

  private final Route route;
  private final Topic topic;
  private final String mark;
  private volatile Offsets known = Offsets.NONE;
  private volatile boolean watched;

  TopicCollector(Route route) {
    this.route = route;
    this.topic = new Topic((KafkaConfig) route.config().source(), route.name());
    this.mark = "kafka:" + topic.name();
  }

  void collect(Intake intake) {
    known = Offsets.parse(intake.recall(mark));
    reading(
        reader -> {
          reader.open();
          List<TopicReader.Gap> gaps = reader.seek(startingPoint(reader, intake));
          while (!reader.isAtEnd() || isUnstored(reader.position())) {
            storeBatch(intake, reader, gaps);
            gaps = List.of();
          }
          // A group with members takes offsets only from them.
          if (!watched) {
            reader.publish();
          }
          return known;
        });
  }

  private boolean isUnstored(Offsets position) {
    return known.equals(Offsets.NONE)
        ? position.next().values().stream().anyMatch(offset -> offset > 0)
        : !position.equals(known);
  }

  private Offsets startingPoint(TopicReader reader, Intake intake) {
    if (reader.continues(known)) {
      if (intake.options().full()) {
        intake.report().note("--full reads no message twice: the PSA has them all.");
      }
      return known;
    }
    if (!intake.options().full()) {
      throw new Failure(
          "the topic %s was created again or cut back, so the stored offsets do not fit it. To read it from its beginning, run pannier run %s --full."
              .formatted(topic.name(), route.name()));
    }
    return Offsets.NONE;
  }

  private void storeBatch(Intake intake, TopicReader reader, List<TopicReader.Gap> gaps) {
    Spelling spelling = Spelling.json(route.zone());
    ExtractPlan plan =
        new ExtractPlan(
            "topic " + topic.name(),
            ExtractPlan.Kind.STREAM,
            ExtractMode.DELTA,
            null,
            () -> spelling);
    try (Extract extract = intake.begin(plan)) {
      for (TopicReader.Gap gap : gaps) {
        String lost =
            "partition %d, offsets %d to %d".formatted(gap.partition(), gap.first(), gap.last());
        String reason =
            lost
                + ": Kafka deleted these messages before they were read. Have them sent again, and"
                + " raise the topic's retention";
        intake.report().warn("topic " + topic.name() + ", " + reason + ".");
        extract.add(
            List.of(new Entry.Unreadable(lost + " of " + reader.position().topicId(), reason, 0)));
      }
      reader.read(
          BATCH_MESSAGES,
          message ->
              TopicEntries.of(message, route.config().primaryKey())
                  .forEach(entry -> Messages.add(extract, entry)));
      Offsets reached = reader.position();
      extract.remember(mark, reached.toJson());
      extract.commit();
      known = reached;
    }
  }

  String check() {
    return reading(reader -> "about " + reader.open() + " message(s) in the topic " + topic.name());
  }

  List<RawRecord> sample(int limit) {
    return reading(
        reader -> {
          List<RawRecord> records = new ArrayList<>();
          reader.open();
          reader.seek(Offsets.NONE);
          reader.read(
              limit,
              message -> {
                for (Entry entry : TopicEntries.of(message, route.config().primaryKey())) {
                  if (entry instanceof Entry.Received received && records.size() < limit) {
                    records.add(received.record());
                  }
                }
              });
          return records;
        });
  }

  Arrivals watch(Warehouse warehouse) {
    watched = true;
    return new TopicWatch(
        topic,
        () -> known,
        () -> {
          try (Session session = warehouse.open()) {
            known = Offsets.parse(new RouteState(session, route).recall(mark));
          }
        });
  }

  private <T> T reading(Function<TopicReader, T> work) {
    try (TopicReader reader = new TopicReader(topic)) {
      return work.apply(reader);
    } catch (KafkaException e) {
      throw topic.failure(e);
    }
  }
}
