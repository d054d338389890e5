package dev.pannier.source.kafka;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pannier.io.Json;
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

  static Offsets parse(@Nullable String stored) {
    if (stored == null) {
      return NONE;
    }
    JsonNode json = Json.parse(stored);
    Map<Integer, Long> next = new TreeMap<>();
    json.path("next")
        .properties()
        .forEach(entry -> next.put(Integer.valueOf(entry.getKey()), entry.getValue().asLong()));
    return new Offsets(json.path("topic_id").asText(), next);
  }

  long of(int partition) {
    return next.getOrDefault(partition, 0L);
  }

  String toJson() {
    ObjectNode json = Json.object().put("topic_id", topicId);
    ObjectNode partitions = json.putObject("next");
    new TreeMap<>(next)
        .forEach((partition, offset) -> partitions.put(partition.toString(), offset));
    return json.toString();
  }
}
