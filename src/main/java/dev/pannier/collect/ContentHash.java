package dev.pannier.collect;

import com.dynatrace.hash4j.hashing.HashStream128;
import com.dynatrace.hash4j.hashing.HashValue128;
import com.dynatrace.hash4j.hashing.Hashing;
import com.fasterxml.jackson.databind.JsonNode;
import dev.pannier.shape.Names;
import dev.pannier.shape.RawRecord;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * A record's hash, which tells whether it changed. The order of fields does not count, nor whether
 * an empty field is null or left out. Stored hashes depend on every detail here.
 */
final class ContentHash {
  private final HashStream128 stream = Hashing.murmur3_128().hashStream();
  private final boolean headers;
  private List<String> names = List.of();
  private int[] order = {};
  private long[] nameHashes = {};

  /**
   * @param headers whether names are a file's headers, whose case and spacing do not count either
   */
  ContentHash(boolean headers) {
    this.headers = headers;
  }

  HashValue128 of(RawRecord record) {
    if (!record.names().equals(names)) {
      learn(record.names());
    }
    stream.reset();
    for (int position : order) {
      JsonNode value = record.values().get(position);
      if (!value.isNull()) {
        stream.putLong(nameHashes[position]);
        put(value);
      }
    }
    return stream.get();
  }

  private void learn(List<String> newNames) {
    List<String> loose = headers ? newNames.stream().map(Names::loose).toList() : newNames;
    List<String> compared = Set.copyOf(loose).size() == loose.size() ? loose : newNames;
    names = newNames;
    order =
        IntStream.range(0, names.size())
            .boxed()
            .sorted(Comparator.comparing(compared::get))
            .mapToInt(Integer::intValue)
            .toArray();
    nameHashes = compared.stream().mapToLong(Hashing.murmur3_128()::hashCharsToLong).toArray();
  }

  private void put(JsonNode value) {
    if (value.isTextual()) {
      stream.putByte((byte) '"').putString(value.textValue());
    } else if (value.isArray()) {
      stream.putByte((byte) '[').putInt(value.size());
      value.forEach(this::put);
    } else if (value.isObject()) {
      stream.putByte((byte) '{');
      value
          .propertyStream()
          .filter(field -> !field.getValue().isNull())
          .sorted(Map.Entry.comparingByKey())
          .forEach(
              field -> {
                stream.putString(field.getKey());
                put(field.getValue());
              });
      stream.putByte((byte) '}');
    } else {
      stream.putByte((byte) '=').putString(value.asText());
    }
  }
}
