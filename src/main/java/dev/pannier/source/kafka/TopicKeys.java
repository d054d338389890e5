package dev.pannier.source.kafka;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pannier.collect.Extract;
import dev.pannier.record.Entry;
import dev.pannier.record.RawRecord;
import dev.pannier.source.polled.FieldLookup;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Lists the live keys of a compacted topic, so that the stored ones that it lacks are deleted. */
final class TopicKeys {
  private record MessageKey(int partition, ByteBuffer bytes) {
    static MessageKey of(ConsumerRecord<byte[], byte[]> message) {
      return new MessageKey(
          message.partition(),
          ByteBuffer.wrap(message.key() == null ? new byte[0] : message.key()));
    }
  }

  private TopicKeys() {}

  static void listInto(Extract extract, TopicReader reader, List<String> primaryKey) {
    // A value stays until it is compacted, and listing it would bring its deleted record back.
    Map<MessageKey, Long> deletedAt = new HashMap<>();
    readAll(
        reader,
        message -> {
          if (message.value() == null) {
            deletedAt.put(MessageKey.of(message), message.offset());
          }
        });
    readAll(
        reader,
        message -> {
          if (message.value() != null
              && message.offset() > deletedAt.getOrDefault(MessageKey.of(message), -1L)) {
            extract.add(keys(message, primaryKey).stream().map(Entry.Listed::new).toList());
          }
        });
  }

  private static void readAll(TopicReader reader, Consumer<ConsumerRecord<byte[], byte[]>> each) {
    reader.open();
    reader.seek(Offsets.NONE);
    reader.read(Long.MAX_VALUE, each);
    // A message that was compacted away meanwhile has its successor past the old end.
    reader.open();
    reader.read(Long.MAX_VALUE, each);
  }

  /** A value that cannot be read still shows that its message's key is live. */
  private static List<RawRecord> keys(
      ConsumerRecord<byte[], byte[]> message, List<String> primaryKey) {
    List<RawRecord> records =
        TopicEntries.records(message, primaryKey)
            .filter(record -> hasKey(record, primaryKey))
            .toList();
    return !records.isEmpty() || message.key() == null
        ? records
        : Stream.ofNullable(TopicEntries.key(message.key(), primaryKey))
            .filter(key -> hasKey(key, primaryKey))
            .toList();
  }

  private static boolean hasKey(RawRecord record, List<String> primaryKey) {
    return primaryKey.stream()
        .map(field -> FieldLookup.find(record, field))
        .noneMatch(TopicKeys::isEmpty);
  }

  private static boolean isEmpty(JsonNode value) {
    return value.isNull() || (!value.isContainerNode() && value.asText().isBlank());
  }
}
