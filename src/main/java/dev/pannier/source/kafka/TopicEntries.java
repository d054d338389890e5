package dev.pannier.source.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pannier.io.Json;
import dev.pannier.record.Entry;
import dev.pannier.record.RawRecord;
import dev.pannier.source.Messages;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** What a Kafka message says: records, or with a null value that its key is deleted. */
final class TopicEntries {
  private TopicEntries() {}

  static List<Entry> of(ConsumerRecord<byte[], byte[]> message, List<String> primaryKey) {
    String place = "partition " + message.partition() + ", offset " + message.offset() + ": ";
    if (message.value() != null) {
      return Messages.read(message.value(), place);
    }
    RawRecord key =
        message.key() == null || primaryKey.isEmpty() ? null : key(message.key(), primaryKey);
    if (key != null) {
      return List.of(new Entry.Deleted(key));
    }
    String reason =
        primaryKey.isEmpty()
            ? "a null value deletes its key, but the route has no primary_key"
            : "a null value deletes its key, which must be a JSON object with the fields of"
                + " primary_key, or the one field's value as text";
    String written = message.key() == null ? "no key" : new String(message.key(), UTF_8);
    return List.of(new Entry.Unreadable(place + written, place + reason, 0));
  }

  static Stream<RawRecord> records(
      ConsumerRecord<byte[], byte[]> message, List<String> primaryKey) {
    return of(message, primaryKey).stream()
        .filter(Entry.Received.class::isInstance)
        .map(entry -> ((Entry.Received) entry).record());
  }

  static @Nullable RawRecord key(byte[] key, List<String> primaryKey) {
    int first = Messages.firstByte(key);
    if (first == '{' && Messages.read(key, "").get(0) instanceof Entry.Received fields) {
      return fields.record();
    }
    try {
      String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(key)).toString();
      // Control characters show a binary key, which as text would match no record.
      if (primaryKey.size() > 1 || text.strip().chars().anyMatch(Character::isISOControl)) {
        return null;
      }
      return new RawRecord(
          primaryKey, List.of(first == '"' ? Json.MAPPER.readTree(text) : TextNode.valueOf(text)));
    } catch (CharacterCodingException | JsonProcessingException e) {
      return null;
    }
  }
}
