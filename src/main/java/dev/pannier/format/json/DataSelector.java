package dev.pannier.format.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pannier.record.RawRecord;
import dev.pannier.shape.Aliases;
import dev.pannier.shape.FieldPath;
import dev.pannier.values.Names;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where the records of a JSON document are, and how to know one.
 *
 * @param path dotted, with `*` for each element or value. A final dot is the object itself
 * @param key the fields of the route's key
 */
public record DataSelector(@Nullable String path, List<String> key, Aliases aliases) {
  public static final DataSelector NONE = new DataSelector(null, List.of());

  public DataSelector(@Nullable String path, List<String> key) {
    this(path, key, Aliases.NONE);
  }

  public boolean isWholeDocument() {
    return ".".equals(path);
  }

  /** Whether the route has a key, and this has a value for each of its fields. */
  public boolean findsKeyIn(JsonNode value) {
    return !key.isEmpty()
        && value instanceof ObjectNode object
        && valuesOf(key, object).count() == key.size();
  }

  boolean isKeyField(String name) {
    return key.stream()
        .anyMatch(field -> Names.closeness(field, List.of(aliases.fieldOf(name))) > 0);
  }

  /** Whether the name that a record stands under is also its key, or without one its `id`. */
  boolean findsNameIn(ObjectNode record, String name) {
    return valuesOf(key.isEmpty() ? List.of("id") : key, record)
        .anyMatch(value -> value.asText().equals(name));
  }

  private Stream<JsonNode> valuesOf(List<String> fields, ObjectNode object) {
    RawRecord record = aliases.apply(RawRecord.of(object));
    return fields.stream()
        .flatMap(
            field ->
                object.has(field)
                    ? Stream.of(object.get(field))
                    : Stream.ofNullable(FieldPath.find(field, record))
                        .map(found -> found.valueIn(record)))
        .filter(value -> value.isValueNode() && !value.isNull());
  }
}
