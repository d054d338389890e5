package dev.pannier.source.kafka;

import static java.util.Objects.requireNonNull;

import dev.pannier.error.Failure;
import dev.pannier.io.Times;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/** Reads every partition from given offsets to where it ends now. */
final class TopicReader implements AutoCloseable {
  private static final Duration POLL = Duration.ofMillis(100);

  private final Topic topic;
  private final Topic.Layout layout;
  private final KafkaConsumer<byte[], byte[]> consumer;
  private final Map<TopicPartition, Long> ends = new HashMap<>();

  /** Offsets whose messages the brokers deleted before they were read. */
  record Gap(int partition, long first, long last) {}

  TopicReader(Topic topic) {
    this.topic = topic;
    this.layout = topic.layout();
    this.consumer = topic.reader();
  }

  /** Notes where the topic ends, and returns how many offsets it holds. */
  long open() {
    consumer.assign(layout.partitions());
    consumer.resume(layout.partitions());
    ends.putAll(consumer.endOffsets(layout.partitions()));
    return consumer.beginningOffsets(layout.partitions()).entrySet().stream()
        .mapToLong(beginning -> end(beginning.getKey()) - beginning.getValue())
        .sum();
  }

  Compaction compaction() {
    return layout.compaction();
  }

  /** Whether the offsets were counted in this very topic. */
  boolean continues(Offsets stored) {
    return stored.equals(Offsets.NONE)
        || (stored.topicId().equals(layout.id())
            && layout.partitions().stream()
                .allMatch(part -> stored.of(part.partition()) <= end(part)));
  }

  List<Gap> seek(Offsets stored) {
    List<Gap> gaps = new ArrayList<>();
    Map<TopicPartition, Long> beginnings = consumer.beginningOffsets(layout.partitions());
    beginnings.forEach(
        (part, beginning) -> {
          long next = stored.of(part.partition());
          if (next < beginning && !stored.equals(Offsets.NONE)) {
            gaps.add(new Gap(part.partition(), next, beginning - 1));
          }
          consumer.seek(part, Math.max(next, beginning));
        });
    return gaps;
  }

  /** Hands over messages until about so many are read, or the end is reached. */
  void read(long limit, Consumer<ConsumerRecord<byte[], byte[]>> messages) {
    long movedNanos = System.nanoTime();
    for (long count = 0; count < limit && !isAtEnd(); ) {
      Offsets before = position();
      consumer.pause(layout.partitions().stream().filter(this::isAtEnd).toList());
      for (ConsumerRecord<byte[], byte[]> message : consumer.poll(POLL)) {
        messages.accept(message);
        count++;
      }
      if (!position().equals(before)) {
        movedNanos = System.nanoTime();
      } else if (Times.millisSince(movedNanos) > topic.patience().toMillis()) {
        throw new Failure(
            "Kafka stopped sending the topic %s. Check the brokers; the next run carries on."
                .formatted(topic.name()));
      }
    }
  }

  boolean isAtEnd() {
    return layout.partitions().stream().allMatch(this::isAtEnd);
  }

  private boolean isAtEnd(TopicPartition part) {
    return consumer.position(part) >= end(part);
  }

  private long end(TopicPartition part) {
    return requireNonNull(ends.get(part));
  }

  Offsets position() {
    return new Offsets(
        layout.id(),
        layout.partitions().stream()
            .collect(Collectors.toMap(TopicPartition::partition, consumer::position)));
  }

  void publish() {
    topic.publish(consumer, position());
  }

  @Override
  public void close() {
    consumer.close();
  }
}
