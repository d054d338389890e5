package dev.pannier.source.kafka;

import dev.pannier.io.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/**
 * Finds where compaction may have removed a deletion before it was read: at an offset that has no
 * message, and that may have been written longer ago than deletions are kept. An offset alone does
 * not tell, since a transaction's marker and a superseded value leave the same hole.
 */
final class LostDeletions {
  private final Duration retention;
  private final Instant readAt;
  private final Map<Integer, Long> expected;

  /** By partition, a time after which the next offset was written. */
  private final Map<Integer, Instant> writtenAfter = new HashMap<>();

  private final Map<Integer, TopicReader.Gap> gaps = new TreeMap<>();

  /**
   * @param readAt when the topic last held nothing that was unread
   */
  LostDeletions(Duration retention, Offsets start, Instant readAt) {
    this.retention = retention;
    this.readAt = readAt;
    this.expected = new HashMap<>(start.next());
  }

  void see(ConsumerRecord<?, ?> message) {
    reach(message.partition(), message.offset());
    expected.put(message.partition(), message.offset() + 1);
    Instant stamp = Instant.ofEpochMilli(message.timestamp());
    // Producers set the stamps, and one from the future says nothing.
    if (stamp.isAfter(readAt) && message.timestamp() <= System.currentTimeMillis()) {
      writtenAfter.put(message.partition(), stamp);
    }
  }

  /** For each partition, the span of the doubtful offsets since the last call. */
  List<TopicReader.Gap> takeUpTo(Offsets position) {
    position.next().forEach(this::reach);
    List<TopicReader.Gap> found = List.copyOf(gaps.values());
    gaps.clear();
    return found;
  }

  private void reach(int partition, long offset) {
    Long first = expected.put(partition, offset);
    if (first != null
        && first < offset
        && Duration.between(writtenAfter.getOrDefault(partition, readAt), Times.now())
                .compareTo(retention)
            > 0) {
      gaps.merge(
          partition,
          new TopicReader.Gap(partition, first, offset - 1),
          (earlier, later) -> new TopicReader.Gap(partition, earlier.first(), later.last()));
    }
  }
}
