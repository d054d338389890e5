package dev.pannier.source.kafka;

import dev.pannier.state.StoredJson;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * How far a topic has been read.
 *
 * @param topicId tells a topic from a later one of the same name; empty before the first batch
 * @param next by partition, the offset of the first message that is not stored
 */
record Offsets(String topicId, Map<Integer, Long> next) {
  static final Offsets NONE = new Offsets("", Map.of());

  Offsets {
    next = new TreeMap<>(next);
  }

  static Offsets parse(@Nullable String stored) {
    return stored == null ? NONE : StoredJson.read(stored, Offsets.class);
  }

  long of(int partition) {
    return next.getOrDefault(partition, 0L);
  }
}
