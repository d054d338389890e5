package dev.pannier.format.json;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import dev.pannier.format.MalformedInput;
import dev.pannier.format.MeteredInput;
import dev.pannier.io.Json;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/** Streams the records out of a JSON document, holding one at a time. */
public final class JsonRecords {
  /**
   * Takes what a document holds, each with its line.
   *
   * @param records takes what stands in a record's place, which may also be a plain value
   * @param strays takes an element at a `*` that has nothing at the rest of the path
   */
  record Sink(ObjLongConsumer<JsonNode> records, ObjLongConsumer<JsonNode> strays) {}

  /**
   * What is left of a document once its records are handed over.
   *
   * @param envelope the document, with an empty array or object where the records were
   * @param listed how many elements its list had. That is the list at the path's first `*`, if it
   *     has one, so each of them may have given several records
   * @param cutShort the field that says so of a list within one of those elements
   */
  public record Rest(JsonNode envelope, long listed, @Nullable String cutShort) {}

  private JsonRecords() {}

  /**
   * Reads a reply or a message. Without a path, its records are the top-level array, or the one
   * array in the top-level object. Records may have been handed over by the time a fault shows, so
   * keep none after an exception.
   *
   * @throws MalformedInput if the document is broken, past a limit, or has no records at the
   *     selector. For one that is cut off or is not JSON, its cause is a {@link
   *     JsonProcessingException}
   * @throws IOException if the stream itself fails
   */
  public static Rest read(InputStream input, DataSelector selector, Consumer<JsonNode> records)
      throws IOException {
    // So wrapped, a stray passes for no record, ID or key, and becomes a dead letter.
    Sink sink =
        new Sink(
            (record, line) -> records.accept(record),
            (stray, line) ->
                records.accept(
                    Json.array().add(Json.object().set("no record at data_selector", stray))));
    MeteredInput meter = new MeteredInput(input);
    try (JsonParser parser = Json.MAPPER.createParser(meter)) {
      return read(parser, meter, selector, new JsonOrigin.Reply(), sink);
    }
  }

  static Rest read(
      JsonParser parser, MeteredInput meter, DataSelector selector, JsonOrigin origin, Sink sink)
      throws IOException {
    try {
      JsonValues json = new JsonValues(parser, meter);
      if (json.next() == null) {
        JsonEOFException cause = new JsonEOFException(parser, null, "no content");
        throw new MalformedInput(0, "it is empty, where JSON was expected", cause);
      }
      if (!json.atArray() && !json.atObject()) {
        throw new MalformedInput("the JSON is a single value, not an array or an object");
      }
      String path = selector.path();
      return path == null && json.atObject()
          ? new DefaultSelection(json, selector, origin, sink).read()
          : new PathSelection(json, selector, requireNonNullElse(path, "."), sink).read();
    } catch (MeteredInput.Exceeded e) {
      throw MalformedInput.tooLarge(parser.currentLocation().getLineNr());
    } catch (JsonProcessingException e) {
      throw describe(
          e, parser.currentLocation().getLineNr(), parser.currentLocation().getColumnNr());
    }
  }

  /** Lets a parser past the bare NaN and Infinity that Python writes. */
  public static JsonParser allowingNan(JsonParser parser) {
    return parser.enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS.mappedFeature());
  }

  /** Reads a text that is to be one record and no more. */
  public static JsonNode readOne(JsonParser parser) throws IOException {
    try {
      JsonNode record = JsonValues.TREES.readTree(new MeteredParser(parser));
      if (parser.nextToken() != null) {
        throw new MalformedInput("more follows the end of the JSON record");
      }
      JsonValues.checkNesting(record, 0);
      return record;
    } catch (JsonProcessingException e) {
      throw describe(e, 0, parser.currentLocation().getColumnNr());
    }
  }

  /** Jackson's own messages quote the input, which an error must not. */
  private static MalformedInput describe(JsonProcessingException cause, long line, int column) {
    String message = String.valueOf(cause.getOriginalMessage());
    if (cause instanceof StreamConstraintsException) {
      if (message.contains("nesting")) {
        return JsonValues.tooDeep(line);
      }
      return message.startsWith("String")
          ? MalformedInput.tooLarge(line)
          : new MalformedInput(
              line, "a number or a field's name is longer than the JSON reader's limit");
    }
    return new MalformedInput(
        line,
        cause instanceof JsonEOFException || message.contains("end-of-input")
            ? "the JSON is cut off before its end"
            : "this is not valid JSON, near column " + column + hint(message),
        cause);
  }

  private static String hint(String message) {
    if (message.startsWith("Unexpected character ('/'")) {
      return ": JSON has no comments";
    }
    return message.startsWith("Unexpected character ('}'")
            || message.startsWith("Unexpected character (']'")
        ? ": a value is missing, or a comma before it is one too many"
        : "";
  }
}
