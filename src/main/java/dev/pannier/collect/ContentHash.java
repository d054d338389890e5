package dev.pannier.collect;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import com.fasterxml.jackson.databind.JsonNode;
import dev.pannier.shape.Names;
import dev.pannier.shape.RawRecord;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A record's hash, which tells whether it changed. It is a sum over the fields, so their order does
 * not count, nor whether an empty one is null or left out. Stored hashes depend on every detail
 * here.
 */
final class ContentHash {
  private final Hasher64 hasher;
  private final boolean headers;
  private List<String> names = List.of();
  private long[] nameHashes = {};

  /**
   * @param headers whether names are a file's headers, whose case and spacing do not count either
   */
  ContentHash(long seed, boolean headers) {
    this.hasher = Hashing.komihash5_0(seed);
    this.headers = headers;
  }

  long of(RawRecord record) {
    if (!record.hasNames(names)) {
      learn(record.names());
    }
    long sum = 0;
    for (int position = 0; position < nameHashes.length; position++) {
      sum += field(nameHashes[position], record.values().get(position));
    }
    return sum;
  }

  private void learn(List<String> newNames) {
    List<String> loose = headers ? newNames.stream().map(Names::loose).toList() : newNames;
    names = newNames;
    nameHashes =
        (Set.copyOf(loose).size() == loose.size() ? loose : newNames)
            .stream().mapToLong(hasher::hashCharsToLong).toArray();
  }

  private long field(long nameHash, JsonNode value) {
    return value.isNull() ? 0 : hasher.hashLongLongToLong(nameHash, value(value));
  }

  private long value(JsonNode value) {
    if (value.isTextual()) {
      return hasher.hashCharsToLong(value.textValue());
    }
    long hash = 0;
    if (value.isArray()) {
      for (JsonNode element : value) {
        hash = hasher.hashLongLongToLong(hash, value(element));
      }
    } else if (value.isObject()) {
      for (Map.Entry<String, JsonNode> field : value.properties()) {
        hash += field(hasher.hashCharsToLong(field.getKey()), field.getValue());
      }
    } else {
      hash = hasher.hashCharsToLong(value.asText());
    }
    return hasher.hashLongLongToLong(value.isArray() ? '[' : value.isObject() ? '{' : '=', hash);
  }
}
