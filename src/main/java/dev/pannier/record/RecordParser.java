package dev.pannier.record;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pannier.io.Json;
import dev.pannier.values.plain.RecordTemplate;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the PSA's records back. Those with the same fields in the same order share their names. */
public final class RecordParser {
  /** A record, and how many bytes its JSON took. */
  public record Parsed(RawRecord record, int length) {}

  private static final ObjectReader TREES = Json.MAPPER.readerFor(JsonNode.class);

  private List<String> names = List.of();

  /** Made once two records in a row have the same names. */
  private @Nullable RecordTemplate template;

  /** Reads the record that the bytes begin with, and may hold on to them. */
  public Parsed parse(byte[] json) {
    List<JsonNode> values = new ArrayList<>(names.size());
    int length = template == null ? 0 : template.read(json, values);
    return length > 0 ? new Parsed(new RawRecord(names, values), length) : parseAny(json);
  }

  private Parsed parseAny(byte[] json) {
    int bytes;
    List<JsonNode> values = new ArrayList<>(names.size());
    List<String> differing = null;
    try (JsonParser parser = Json.FACTORY.createParser(json)) {
      parser.nextToken();
      for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
        if (differing == null
            && (values.size() == names.size() || !name.equals(names.get(values.size())))) {
          differing = new ArrayList<>(names.subList(0, values.size()));
        }
        if (differing != null) {
          differing.add(name);
        }
        values.add(value(parser));
      }
      bytes = (int) parser.currentLocation().getByteOffset();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (differing != null || values.size() < names.size()) {
      names = List.copyOf(differing != null ? differing : names.subList(0, values.size()));
      template = null;
    } else if (template == null) {
      template = new RecordTemplate(names);
    }
    return new Parsed(new RawRecord(names, values), bytes);
  }

  /** Asking Jackson for a tree costs more than most single values do. */
  private static JsonNode value(JsonParser parser) throws IOException {
    return switch (parser.nextToken()) {
      case VALUE_STRING -> TextNode.valueOf(parser.getText());
      case VALUE_NULL -> NullNode.getInstance();
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> DecimalNode.valueOf(parser.getDecimalValue());
      default -> TREES.readTree(parser);
    };
  }
}
