package dev.pannier.collect;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import com.fasterxml.jackson.databind.JsonNode;
import dev.pannier.record.RawRecord;
import dev.pannier.shape.FieldPath;
import dev.pannier.values.Names;
import dev.pannier.values.Value;
import dev.pannier.values.ValueReader;
import dev.pannier.values.plain.PlainText;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A record's hash, which tells whether it changed. It is a sum over the fields, so their order does
 * not count, nor whether an empty one is null or left out. Stored hashes depend on every detail
 * here.
 */
final class ContentHash {
  /** Longer text is hashed by its characters, since encoding it takes several times its room. */
  private static final int LONGEST_ENCODED = 16 << 10;

  private final Hasher64 hasher;
  private final @Nullable Function<String, ValueReader> fileReaders;
  private final List<String> keyFields;
  private List<String> names = List.of();
  private int[] counted = {};
  private Hasher64[] byName = {};
  private @Nullable ValueReader[] readers = {};

  /**
   * @param fileReaders for a file, the reader of each field. The case and spacing of its headers do
   *     not count, but which way it means a cell like 03/04/2026 does
   * @param keyFields are left out, as a key is the same however it is spelled
   */
  ContentHash(
      long seed, @Nullable Function<String, ValueReader> fileReaders, List<String> keyFields) {
    this.keyFields = keyFields;
    this.hasher = Hashing.komihash5_0(seed);
    this.fileReaders = fileReaders;
  }

  long of(RawRecord record) {
    if (!record.hasNames(names)) {
      learn(record.names());
      Set<Integer> keys =
          keyFields.stream()
              .flatMap(field -> Stream.ofNullable(FieldPath.find(field, record)))
              .filter(field -> field.path().size() == 1)
              .map(FieldPath::position)
              .collect(Collectors.toSet());
      counted =
          IntStream.range(0, names.size()).filter(position -> !keys.contains(position)).toArray();
    }
    long sum = 0;
    for (int position : counted) {
      JsonNode value = record.values().get(position);
      sum += field(byName[position], value);
      if (fileReaders != null
          && PlainText.formOf(value) == PlainText.Form.NONE
          && value.isTextual()) {
        sum += reading(position, value, fileReaders);
      }
    }
    return sum;
  }

  /** Which way the file means a cell that has two readings; 0 for any other. */
  private long reading(int position, JsonNode cell, Function<String, ValueReader> readerOf) {
    String text = cell.textValue();
    if (ValueReader.hasTwoReadings(text)) {
      return byName[position].hashLongToLong(meaning(cell, reader(position, readerOf)));
    }
    // It adds nothing where the column holds such amounts as text.
    return ValueReader.isAmountWithTwoReadings(text)
            && reader(position, readerOf).readsWithComma(cell)
        ? byName[position].hashLongToLong(',')
        : 0;
  }

  private ValueReader reader(int position, Function<String, ValueReader> readerOf) {
    ValueReader reader =
        readers[position] == null
            ? readerOf.apply(names.get(position)).undated()
            : readers[position];
    readers[position] = reader;
    return reader;
  }

  private static long meaning(JsonNode cell, ValueReader reader) {
    Value value = reader.infer(cell);
    if (value instanceof Value.Numeric number) {
      return number.value().movePointRight(3).longValue();
    }
    return value instanceof Value.Time time ? time.day(reader.zone()).toEpochDay() : 0;
  }

  private void learn(List<String> newNames) {
    List<String> loose =
        fileReaders != null ? newNames.stream().map(Names::loose).toList() : newNames;
    names = newNames;
    readers = new ValueReader[names.size()];
    byName =
        (Set.copyOf(loose).size() == loose.size() ? loose : newNames)
            .stream().map(this::hasherFor).toArray(Hasher64[]::new);
  }

  private Hasher64 hasherFor(String name) {
    return Hashing.komihash5_0(hasher.hashCharsToLong(name));
  }

  private long field(Hasher64 ofName, JsonNode value) {
    return value.isNull() ? 0 : value(ofName, value);
  }

  private long value(Hasher64 by, JsonNode value) {
    if (value instanceof PlainText plain && plain.length() <= LONGEST_ENCODED) {
      return plain.hash(by);
    }
    return value.isTextual() && value.textValue().length() <= LONGEST_ENCODED
        ? by.hashBytesToLong(value.textValue().getBytes(UTF_8))
        : by.hashLongLongToLong(
            value.isArray() ? '[' : value.isObject() ? '{' : '=', content(value));
  }

  private long content(JsonNode value) {
    long hash = 0;
    if (value.isArray()) {
      for (JsonNode element : value) {
        hash = hasher.hashLongLongToLong(hash, value(hasher, element));
      }
    } else if (value.isObject()) {
      for (Map.Entry<String, JsonNode> field : value.properties()) {
        hash += field(hasherFor(field.getKey()), field.getValue());
      }
    } else {
      hash = hasher.hashCharsToLong(value.asText());
    }
    return hash;
  }
}
