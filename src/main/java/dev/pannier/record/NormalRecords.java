package dev.pannier.record;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pannier.io.Json;
import dev.pannier.values.UnicodeForms;
import dev.pannier.values.plain.PlainText;

/** Applies {@link UnicodeForms} to whole records. */
public final class NormalRecords {
  private NormalRecords() {}

  /** The record with every text in the one form. Most records are returned as they are. */
  public static RawRecord of(RawRecord record) {
    for (int position = 0; position < record.values().size(); position++) {
      if (!isSurelyNormal(record.values().get(position))) {
        return new RawRecord(
            record.names(), record.values().stream().map(NormalRecords::normal).toList());
      }
    }
    return record;
  }

  private static JsonNode normal(JsonNode value) {
    if (isSurelyNormal(value)) {
      return value;
    }
    if (value.isArray()) {
      ArrayNode array = Json.array();
      value.forEach(element -> array.add(normal(element)));
      return array;
    }
    if (value.isObject()) {
      ObjectNode object = Json.object();
      value.properties().forEach(field -> object.set(field.getKey(), normal(field.getValue())));
      return object;
    }
    return TextNode.valueOf(UnicodeForms.normal(value.textValue()));
  }

  private static boolean isSurelyNormal(JsonNode value) {
    if (value instanceof PlainText plain) {
      return plain.isSurelyNormal();
    }
    if (value.isTextual()) {
      return UnicodeForms.isSurelyNormal(value.textValue());
    }
    for (JsonNode part : value) {
      if (!isSurelyNormal(part)) {
        return false;
      }
    }
    return true;
  }
}
