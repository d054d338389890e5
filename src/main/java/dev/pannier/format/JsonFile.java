package dev.pannier.format;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pannier.collect.Entry;
import dev.pannier.common.Json;
import dev.pannier.common.Limits;
import dev.pannier.shape.Names;
import dev.pannier.shape.RawRecord;
import dev.pannier.shape.Spelling;
import dev.pannier.shape.Style;
import dev.pannier.shape.Value;
import dev.pannier.shape.ValueReader;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** A JSON document, or JSON Lines. */
final class JsonFile {
  /** How many records tell what each field holds, for tables that the route is sent later. */
  private static final int SAMPLE_RECORDS = 100;

  private final Reading reading;
  private final Consumer<Entry> entries;
  private final Set<String> nullValues;
  private final Map<String, Style> columns;
  private final ValueReader values;
  private long records;

  JsonFile(Reading reading, Consumer<Entry> entries) {
    this.reading = reading;
    this.entries = entries;
    this.nullValues = Set.copyOf(reading.options().nullValues());
    this.columns = new HashMap<>(reading.earlier().columns());
    this.values = reading.typedSpelling(Map.of(), Map.of()).reader("");
  }

  Spelling readDocument(Reader text, MeteredInput meter) throws IOException {
    try (JsonParser parser = Json.MAPPER.createParser(text)) {
      JsonRecords.read(parser, meter, reading.options().dataSelector(), this::element);
    }
    return reading.typedSpelling(Map.of(), columns);
  }

  Spelling readLines(Reader text, MeteredInput meter) throws IOException {
    BufferedReader lines = new BufferedReader(text);
    long number = 0;
    long written = 0;
    try {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        number++;
        if (!line.isBlank()) {
          meter.restart();
          written++;
          line(line, number, meter);
        }
      }
    } catch (MeteredInput.Exceeded e) {
      throw Malformed.tooLarge(number + 1);
    }
    if (written == 0) {
      throw Malformed.empty();
    }
    return reading.typedSpelling(Map.of(), columns);
  }

  private void line(String line, long number, MeteredInput meter) throws IOException {
    List<JsonNode> found = new ArrayList<>(1);
    String selector = reading.options().dataSelector();
    try (JsonParser parser = Json.MAPPER.createParser(line)) {
      if (selector != null) {
        JsonRecords.read(parser, meter, selector, (record, place) -> found.add(record));
      } else {
        found.add(JsonRecords.readOne(parser));
      }
    } catch (Malformed e) {
      entries.accept(new Entry.Unreadable(line, String.valueOf(e.getMessage()), number));
      return;
    }
    found.forEach(record -> element(record, number));
  }

  private void element(JsonNode element, long line) {
    if (!(element instanceof ObjectNode object)) {
      entries.accept(
          new Entry.Unreadable(element.toString(), "a record must be a JSON object", line));
      return;
    }
    if (object.size() > Limits.COLUMNS) {
      throw Malformed.tooWide(line);
    }
    if (!nullValues.isEmpty()) {
      blankOut(object);
    }
    if (records++ < SAMPLE_RECORDS && columns.size() < Limits.COLUMNS) {
      object.properties().forEach(field -> learn(field.getKey(), field.getValue()));
    }
    entries.accept(new Entry.Received(RawRecord.of(object), line));
  }

  private void blankOut(ObjectNode object) {
    for (Map.Entry<String, JsonNode> field : object.properties()) {
      if (field.getValue() instanceof ObjectNode nested) {
        blankOut(nested);
      } else if (field.getValue().isValueNode() && nullValues.contains(field.getValue().asText())) {
        field.setValue(NullNode.instance);
      }
    }
  }

  private void learn(String field, JsonNode raw) {
    Value value = values.infer(raw);
    Style.Content content = Style.Content.TEXT;
    if (value instanceof Value.Numeric) {
      content = Style.Content.NUMBERS;
    } else if (value instanceof Value.Day || value instanceof Value.Moment) {
      content = Style.Content.DATES;
    }
    if (value != Value.Plain.NULL && reading.earlier().column(field) == null) {
      columns.merge(
          Names.loose(field),
          Style.of(content),
          (one, other) -> one.equals(other) ? one : Style.of(Style.Content.TEXT));
    }
  }
}
