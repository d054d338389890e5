package dev.pannier.format;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pannier.common.Json;
import dev.pannier.common.Limits;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/** Streams the records out of a JSON document, holding one at a time. */
public final class JsonRecords {
  private static final ObjectReader TREES = Json.MAPPER.readerFor(JsonNode.class);

  private final MeteredParser parser;
  private final MeteredInput meter;
  private final ObjLongConsumer<JsonNode> records;
  private final List<String> found = new ArrayList<>();
  private long envelopeSize;

  private JsonRecords(JsonParser parser, MeteredInput meter, ObjLongConsumer<JsonNode> records) {
    this.parser = new MeteredParser(parser);
    this.meter = meter;
    this.records = records;
  }

  /**
   * Hands over each element of the array at the selector; an object there is the only record.
   * Records may have been handed over by the time a fault shows, so keep none after an exception.
   *
   * @param selector a dotted path; without one, the top-level array or the one array in the
   *     top-level object
   * @return the rest of the document, with an empty array where the records were
   * @throws Malformed if the document is broken, past a limit, or has no records at the selector.
   *     For one that is cut off or is not JSON, its cause is a {@link JsonProcessingException}
   * @throws IOException if the stream itself fails
   */
  public static JsonNode read(
      InputStream input, @Nullable String selector, Consumer<JsonNode> records) throws IOException {
    MeteredInput meter = new MeteredInput(input);
    try (JsonParser parser = Json.MAPPER.createParser(meter)) {
      return read(parser, meter, selector, (record, line) -> records.accept(record));
    }
  }

  static JsonNode read(
      JsonParser parser,
      MeteredInput meter,
      @Nullable String selector,
      ObjLongConsumer<JsonNode> records)
      throws IOException {
    try {
      return new JsonRecords(parser, meter, records).document(selector);
    } catch (MeteredInput.Exceeded e) {
      throw Malformed.tooLarge(parser.currentLocation().getLineNr());
    } catch (JsonProcessingException e) {
      throw describe(
          e, parser.currentLocation().getLineNr(), parser.currentLocation().getColumnNr());
    }
  }

  /** Reads a text that is to be one record and no more. */
  public static JsonNode readOne(JsonParser parser) throws IOException {
    try {
      JsonNode record = TREES.readTree(new MeteredParser(parser));
      if (parser.nextToken() != null) {
        throw new Malformed(0, "more follows the end of the JSON record");
      }
      checkNesting(record, 0);
      return record;
    } catch (JsonProcessingException e) {
      throw describe(e, 0, parser.currentLocation().getColumnNr());
    }
  }

  /** Jackson's own messages quote the input, which an error must not. */
  private static Malformed describe(JsonProcessingException cause, long line, int column) {
    String message = String.valueOf(cause.getOriginalMessage());
    if (cause instanceof StreamConstraintsException) {
      if (message.contains("nesting")) {
        return tooDeep(line);
      }
      return message.startsWith("String")
          ? Malformed.tooLarge(line)
          : new Malformed(
              line, "a number or a field's name is longer than the JSON reader's limit");
    }
    return new Malformed(
        line,
        cause instanceof JsonEOFException || message.contains("end-of-input")
            ? "the JSON is cut off before its end"
            : "this is not valid JSON, near column " + column,
        cause);
  }

  private static void checkNesting(JsonNode record, long line) {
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

  private static Malformed tooDeep(long line) {
    return new Malformed(
        line, "a record's nesting is deeper than the limit of " + Limits.NESTING + " levels");
  }

  private JsonNode document(@Nullable String selector) throws IOException {
    JsonToken first = parser.nextToken();
    if (first == null) {
      throw new Malformed(
          0,
          "it is empty, where JSON was expected",
          new JsonEOFException(parser, null, "no content"));
    }
    JsonNode envelope;
    if (first == JsonToken.START_OBJECT) {
      envelope = object(selector);
    } else if (first == JsonToken.START_ARRAY && selector == null) {
      envelope = take("");
    } else {
      throw new Malformed(
          0,
          first == JsonToken.START_ARRAY
              ? "data_selector '"
                  + selector
                  + "' matches nothing, as the JSON is an array; leave it out"
              : "the JSON is a single value, not an array or an object");
    }
    if (parser.nextToken() != null) {
      throw new Malformed(
          line(),
          "more follows the end of the JSON. A file with a record on each line needs format:"
              + " jsonl");
    }
    if (found.isEmpty()) {
      String fields =
          envelope.properties().stream().limit(20).map(Map.Entry::getKey).collect(joining(", "));
      throw new Malformed(
          0,
          (selector == null
                  ? "the JSON holds no top-level array; set data_selector to the path of the"
                      + " records"
                  : "data_selector '" + selector + "' matches no array or object")
              + ". The top-level fields are: "
              + fields);
    }
    return envelope;
  }

  /** Reads an object, in which the records are at what remains of the selector. */
  private ObjectNode object(@Nullable String selector) throws IOException {
    ObjectNode envelope = Json.object();
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      JsonToken token = requireNonNull(parser.nextToken());
      if (selector == null
          ? token == JsonToken.START_ARRAY
          : selector.equals(name) && token.isStructStart()) {
        envelope.set(name, take(name));
      } else if (selector != null
          && token == JsonToken.START_OBJECT
          && selector.startsWith(name + ".")) {
        envelope.set(name, object(selector.substring(name.length() + 1)));
      } else {
        envelope.set(name, other(name));
      }
    }
    return envelope;
  }

  private JsonNode other(String name) throws IOException {
    long start = offset();
    JsonNode value = TREES.readTree(parser);
    envelopeSize += name.length() + offset() - start;
    if (envelopeSize > Limits.RECORD_BYTES) {
      throw Malformed.tooLarge(line());
    }
    meter.restart();
    return value;
  }

  private JsonNode take(String name) throws IOException {
    found.add(name);
    if (found.size() > 1) {
      throw new Malformed(
          0,
          "the JSON holds several arrays ("
              + String.join(", ", found)
              + "); set data_selector to the one with the records");
    }
    if (parser.currentToken() == JsonToken.START_OBJECT) {
      record();
    } else {
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        record();
      }
    }
    return Json.array();
  }

  private void record() throws IOException {
    long line = line();
    JsonNode record = TREES.readTree(parser);
    checkNesting(record, line);
    meter.restart();
    parser.restart();
    records.accept(record, line);
  }

  private long line() {
    return parser.currentTokenLocation().getLineNr();
  }

  private long offset() {
    return Math.max(
        parser.currentLocation().getByteOffset(), parser.currentLocation().getCharOffset());
  }
}
