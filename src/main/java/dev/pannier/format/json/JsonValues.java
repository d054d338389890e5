package dev.pannier.format.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pannier.format.MalformedInput;
import dev.pannier.format.MeteredInput;
import dev.pannier.io.Json;
import dev.pannier.io.Limits;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads the values of a JSON document one at a time, each within the limits of a record. */
final class JsonValues {
  static final ObjectReader TREES = Json.MAPPER.readerFor(JsonNode.class);

  private final MeteredParser parser;
  private final MeteredInput meter;

  /** The size of the fields that are kept beside the records. */
  private long keptSize;

  JsonValues(JsonParser parser, MeteredInput meter) {
    this.parser = new MeteredParser(parser);
    this.meter = meter;
  }

  @Nullable JsonToken next() throws IOException {
    return parser.nextToken();
  }

  /** Moves to the value of an object's next field, and returns its name; null at the end. */
  @Nullable String nextField() throws IOException {
    String name = parser.nextFieldName();
    if (name != null) {
      parser.nextToken();
    }
    return name;
  }

  /** Moves to an array's next element, if it has one. */
  boolean nextElement() throws IOException {
    return parser.nextToken() != JsonToken.END_ARRAY;
  }

  void requireEnd() throws IOException {
    if (parser.nextToken() != null) {
      throw new MalformedInput(
          line(),
          "more follows the end of the JSON. A file with a record on each line needs format:"
              + " jsonl");
    }
  }

  boolean atObject() {
    return parser.currentToken() == JsonToken.START_OBJECT;
  }

  boolean atArray() {
    return parser.currentToken() == JsonToken.START_ARRAY;
  }

  /** The current value, which is then no longer counted. */
  JsonNode record() throws IOException {
    JsonNode record = element();
    parser.restart();
    return record;
  }

  /** The current value, which stays in memory along with others. */
  JsonNode element() throws IOException {
    JsonNode element = TREES.readTree(parser);
    if (isDeeperThan(element, Limits.NESTING)) {
      throw tooDeep(line());
    }
    meter.restart();
    return element;
  }

  /** Adds the current value to an object. All that is kept so counts as one record. */
  void keep(String name, ObjectNode into) throws IOException {
    long start = offset();
    into.set(name, TREES.readTree(parser));
    keptSize += name.length() + offset() - start;
    if (keptSize > Limits.RECORD_BYTES) {
      throw MalformedInput.tooLarge(line());
    }
    meter.restart();
  }

  long keptSize() {
    return keptSize;
  }

  /** Stops counting what has been kept since {@link #keptSize} gave this size. */
  void release(long size) {
    keptSize = size;
    parser.restart();
  }

  /** Whether the values that are in memory leave little room for another. */
  boolean isHeapShort() {
    return parser.isHalfFull();
  }

  long line() {
    return parser.currentTokenLocation().getLineNr();
  }

  long offset() {
    return Math.max(
        parser.currentLocation().getByteOffset(), parser.currentLocation().getCharOffset());
  }

  static void checkNesting(JsonNode record, long line) {
    if (isDeeperThan(record, Limits.NESTING)) {
      throw tooDeep(line);
    }
  }

  private static boolean isDeeperThan(JsonNode node, int levels) {
    if (!node.isContainerNode()) {
      return false;
    }
    for (JsonNode child : node) {
      if (isDeeperThan(child, levels - 1)) {
        return true;
      }
    }
    return levels <= 0;
  }

  static MalformedInput tooDeep(long line) {
    return new MalformedInput(
        line, "a record's nesting is deeper than the limit of " + Limits.NESTING + " levels");
  }
}
