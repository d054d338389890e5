package dev.pannier.source.kafka;

import dev.pannier.error.Failure;
import dev.pannier.io.Times;
import dev.pannier.source.Arrivals;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Listens as a member of the consumer group, which gives each partition to one process. It only
 * looks at where partitions end: messages are read under the route's lock, from the stored offsets.
 */
final class TopicWatch implements Arrivals {
  /** The member that has a partition may be another route or program, and never store it here. */
  private static final Duration LEFT_TO_OTHERS = Duration.ofSeconds(10);

  private final Topic topic;
  private final Supplier<Offsets> known;
  private final Runnable recall;
  private final Consumer<Instant> caughtUp;
  private @Nullable KafkaConsumer<byte[], byte[]> member;
  private Offsets published = Offsets.NONE;
  private Offsets seen = Offsets.NONE;
  private long movedNanos = System.nanoTime();

  /**
   * @param known the stored offsets, as this process last saw them
   * @param recall reads them from the warehouse again
   * @param caughtUp is told each time at which the topic held nothing unread
   */
  TopicWatch(Topic topic, Supplier<Offsets> known, Runnable recall, Consumer<Instant> caughtUp) {
    this.topic = topic;
    this.known = known;
    this.recall = recall;
    this.caughtUp = caughtUp;
  }

  @Override
  public List<?> waiting() {
    try {
      KafkaConsumer<byte[], byte[]> consumer = member();
      consumer.pause(consumer.assignment());
      consumer.poll(Duration.ofMillis(100));
      Offsets stored = known.get();
      Instant askedAt = Times.now();
      // Asking after every partition shows brokers that are gone, also to a member that has none.
      List<TopicPartition> all =
          consumer.partitionsFor(topic.name()).stream()
              .map(part -> new TopicPartition(part.topic(), part.partition()))
              .toList();
      if (all.isEmpty()) {
        throw new Failure("there is no topic " + topic.name());
      }
      List<TopicPartition> unread =
          consumer.endOffsets(all).entrySet().stream()
              .filter(end -> end.getValue() != stored.of(end.getKey().partition()))
              .map(Map.Entry::getKey)
              .toList();
      if (unread.isEmpty()) {
        caughtUp.accept(askedAt);
      }
      if (unread.isEmpty() || !stored.equals(seen)) {
        seen = stored;
        movedNanos = System.nanoTime();
      }
      boolean behind =
          unread.stream().anyMatch(consumer.assignment()::contains)
              || Times.millisSince(movedNanos) > LEFT_TO_OTHERS.toMillis();
      if (!stored.equals(published) && !consumer.assignment().isEmpty()) {
        topic.publish(consumer, stored);
        published = stored;
      }
      return behind ? List.of(topic.name()) : List.of();
    } catch (KafkaException e) {
      close();
      throw topic.failure(e);
    }
  }

  private KafkaConsumer<byte[], byte[]> member() {
    if (member == null) {
      member = topic.member();
      member.subscribe(List.of(topic.name()));
    }
    return member;
  }

  @Override
  public boolean stillWaiting() {
    recall.run();
    return !waiting().isEmpty();
  }

  @Override
  public void close() {
    KafkaConsumer<byte[], byte[]> leaving = member;
    member = null;
    if (leaving != null) {
      leaving.close(CloseOptions.timeout(Duration.ofSeconds(2)));
    }
  }
}
