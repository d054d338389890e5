package dev.pannier.source.fanout;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pannier.io.Json;
import dev.pannier.record.RawRecord;
import dev.pannier.values.Names;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A listed ID or a parent, whose records are to be fetched.
 *
 * @param values of the {@link DetailFetcher#fields}; a field that it lacks is left out
 * @param gains the fields that its records gain
 * @param marker what `changed_field` was in the list
 * @param failures in how many runs its fetch has failed
 */
public record FetchKey(
    String scope, ObjectNode values, ObjectNode gains, @Nullable String marker, long failures) {

  FetchKey withFailures(long count) {
    return new FetchKey(scope, values, gains, marker, count);
  }

  JsonNode toJson() {
    return Json.array().add(scope).add(values).add(gains).add(marker).add(failures);
  }

  static FetchKey of(JsonNode json) {
    return new FetchKey(
        json.get(0).textValue(),
        (ObjectNode) json.get(1),
        (ObjectNode) json.get(2),
        json.get(3).textValue(),
        json.get(4).longValue());
  }

  /** Puts the parent's key first. A field of the same name that says something else is kept too. */
  RawRecord complete(ObjectNode record) {
    if (gains.isEmpty()) {
      return RawRecord.of(record);
    }
    ObjectNode whole = gains.deepCopy();
    for (Map.Entry<String, JsonNode> field : record.properties()) {
      JsonNode gained = gains.get(field.getKey());
      if (gained == null) {
        whole.set(field.getKey(), field.getValue());
      } else if (!gained.asText().equals(field.getValue().asText())) {
        whole.set(Names.distinct("own_" + field.getKey(), record::has), field.getValue());
      }
    }
    return RawRecord.of(whole);
  }
}
