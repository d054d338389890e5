package dev.pannier.shape;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pannier.common.Json;
import java.text.Normalizer;

/**
 * One form for texts that look the same: composed (NFC), and with ordinary spaces for no-break
 * ones. It serves to compare records. What is stored stays as it came.
 */
public final class UnicodeForms {
  public static final String NO_BREAK_SPACES = "\u00a0\u2007\u202f";

  private static final char FIRST_COMBINING_MARK = '\u0300';

  private UnicodeForms() {}

  public static String normal(String text) {
    if (isSurelyNormal(text)) {
      return text;
    }
    String normal = Normalizer.normalize(text, Normalizer.Form.NFC);
    for (int index = 0; index < NO_BREAK_SPACES.length(); index++) {
      normal = normal.replace(NO_BREAK_SPACES.charAt(index), ' ');
    }
    return normal;
  }

  /** The record with every text in that form. Most records are returned as they are. */
  public static RawRecord normal(RawRecord record) {
    for (int position = 0; position < record.values().size(); position++) {
      if (!isSurelyNormal(record.values().get(position))) {
        return new RawRecord(
            record.names(), record.values().stream().map(UnicodeForms::normal).toList());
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
    return TextNode.valueOf(normal(value.textValue()));
  }

  private static boolean isSurelyNormal(JsonNode value) {
    if (value instanceof PlainText plain) {
      return plain.isSurelyNormal();
    }
    if (value.isTextual()) {
      return isSurelyNormal(value.textValue());
    }
    for (JsonNode part : value) {
      if (!isSurelyNormal(part)) {
        return false;
      }
    }
    return true;
  }

  private static boolean isSurelyNormal(String text) {
    for (int index = 0; index < text.length(); index++) {
      if (text.charAt(index) >= FIRST_COMBINING_MARK || text.charAt(index) == '\u00a0') {
        return false;
      }
    }
    return true;
  }

  /** Tells by the first byte of each character: Latin letters, Cyrillic and most ideographs. */
  static boolean isSurelyNormal(byte[] utf8, int start, int end) {
    for (int index = start; index < end; index++) {
      int first = utf8[index] & 0xff;
      boolean stable =
          first < 0xc2
              || (first >= 0xc3 && first <= 0xcb)
              || first == 0xd0
              || first == 0xd1
              || (first >= 0xe4 && first <= 0xe9);
      if (!stable) {
        return false;
      }
    }
    return true;
  }
}
