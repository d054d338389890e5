package dev.pannier.format.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pannier.io.Json;
import dev.pannier.io.Limits;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Finds the records of a top-level object without a `data_selector`. The key may follow the array,
 * so its elements are held back until the object ends, or the array is so long that it must stream.
 */
final class DefaultSelection {
  /** How much is held back of an object that has not shown the key. */
  private static final int HELD_BYTES = 1 << 20;

  private record Element(JsonNode value, long line) {}

  private final JsonValues json;
  private final DataSelector selector;
  private final JsonOrigin origin;
  private final JsonRecords.Sink sink;
  private final ObjectNode object = Json.object();
  private final List<String> arrays = new ArrayList<>();
  private final List<Element> held = new ArrayList<>();
  private long elements;
  private boolean streamed;

  DefaultSelection(
      JsonValues json, DataSelector selector, JsonOrigin origin, JsonRecords.Sink sink) {
    this.origin = origin;
    this.json = json;
    this.selector = selector;
    this.sink = sink;
  }

  JsonRecords.Rest read() throws IOException {
    long line = json.line();
    for (String name = json.nextField(); name != null; name = json.nextField()) {
      if (json.atArray()) {
        array(name);
      } else {
        json.keep(name, object);
        RecordMap.refuseEarly(object, "", selector);
      }
    }
    json.requireEnd();
    if (!soFar().isRecord(origin)) {
      handOver();
      object.putArray(arrays.get(0));
      return new JsonRecords.Rest(object, elements, null);
    }
    if (streamed) {
      throw soFar().doubt("has the key, but also a long array", arrays.get(0));
    }
    JsonValues.checkNesting(object, line);
    sink.records().accept(object, line);
    return new JsonRecords.Rest(Json.object(), 1, null);
  }

  private void array(String name) throws IOException {
    boolean likelyRecord =
        origin instanceof JsonOrigin.File && (!arrays.isEmpty() || selector.findsKeyIn(object));
    long limit = likelyRecord ? Limits.RECORD_BYTES : HELD_BYTES;
    arrays.add(name);
    ArrayNode array = object.putArray(name);
    while (json.nextElement()) {
      elements++;
      long line = json.line();
      if (streamed) {
        sink.records().accept(json.record(), line);
      } else {
        JsonNode element = json.element();
        array.add(element);
        held.add(new Element(element, line));
        if (json.offset() > limit || json.isHeapShort()) {
          streamed = true;
          object.putArray(name).add(array.get(0).deepCopy());
          array.removeAll();
          handOver();
        }
      }
    }
  }

  private void handOver() {
    if (arrays.size() > 1) {
      throw soFar().severalArrays();
    }
    held.forEach(element -> sink.records().accept(element.value(), element.line()));
    held.clear();
    json.release(json.keptSize());
  }

  private TopLevelObject soFar() {
    return new TopLevelObject(object, arrays, elements, selector);
  }
}
