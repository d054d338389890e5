package dev.pannier.values;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pannier.io.Json;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A spelling as the warehouse stores it. Old extracts are read for good: only ever add to it. */
final class SpellingJson {
  private SpellingJson() {}

  static String write(Spelling spelling) {
    Spelling.Layout layout = spelling.layout();
    ObjectNode json =
        Json.object().put("cells", spelling.cells()).put("zone", spelling.zone().getId());
    spelling.fields().forEach(field -> json.withArrayProperty("fields").add(field));
    new TreeMap<>(spelling.types())
        .forEach(
            (field, type) ->
                json.withObjectProperty("types")
                    .putObject(field)
                    .put("kind", written(type.kind()))
                    .put("precision", type.precision())
                    .put("scale", type.scale())
                    .put("native", type.nativeName()));
    new TreeMap<>(layout.columns())
        .forEach(
            (header, style) -> write(style, json.withObjectProperty("columns").putObject(header)));
    if (layout.fileDate() != null) {
      json.put("file_date", layout.fileDate().toString());
    }
    return json.put("edition", layout.edition())
        .put("delimiter", layout.delimiter())
        .put("date_format", layout.dateFormat())
        .put("mark", written(layout.textMark()))
        .put("forced_pattern", spelling.forcedPattern())
        .toString();
  }

  private static void write(ColumnStyle style, ObjectNode json) {
    json.put("content", written(style.content()))
        .put("order", written(style.order()))
        .put("dotted_order", written(style.dottedOrder()))
        .put("mark", written(style.mark()));
    if (!style.unit().isEmpty()) {
      json.put("unit", style.unit());
    }
    style.traits().stream()
        .sorted()
        .forEach(trait -> json.withArrayProperty("traits").add(written(trait)));
    if (style.keyYears() != null) {
      json.putObject("key_years")
          .put("last_day", style.keyYears().years().lastDay().toString())
          .put("earliest", style.keyYears().earliest());
    }
  }

  static Spelling read(String text) {
    JsonNode json = Json.parse(text);
    Map<String, ColumnType> types = new HashMap<>();
    for (Map.Entry<String, JsonNode> field : json.path("types").properties()) {
      JsonNode type = field.getValue();
      types.put(
          field.getKey(),
          new ColumnType(
              constant(ColumnType.Kind.class, type.path("kind")),
              type.path("precision").asInt(),
              type.path("scale").asInt(),
              type.path("native").asText()));
    }
    int edition = json.path("edition").asInt(Spelling.Layout.FIRST_EDITION);
    Map<String, ColumnStyle> columns = new HashMap<>();
    for (Map.Entry<String, JsonNode> column : json.path("columns").properties()) {
      columns.put(column.getKey(), style(column.getValue(), edition));
    }
    return new Spelling(
        json.path("cells").asBoolean(),
        ZoneId.of(json.path("zone").asText()),
        json.path("fields").valueStream().map(JsonNode::asText).toList(),
        types,
        new Spelling.Layout(
            columns,
            json.path("delimiter").asText(),
            json.path("date_format").textValue(),
            constant(ColumnStyle.DecimalMark.class, json.path("mark")),
            json.has("file_date") ? LocalDate.parse(json.path("file_date").asText()) : null,
            edition),
        json.path("forced_pattern").textValue());
  }

  private static ColumnStyle style(JsonNode json, int edition) {
    ColumnStyle.Content content = constant(ColumnStyle.Content.class, json.path("content"));
    return new ColumnStyle(
        content,
        constant(ColumnStyle.DateOrder.class, json.path("order")),
        constant(ColumnStyle.DateOrder.class, json.path("dotted_order")),
        constant(ColumnStyle.DecimalMark.class, json.path("mark")),
        json.path("unit").asText(),
        json.path("traits")
            .valueStream()
            .map(trait -> constant(ColumnStyle.Trait.class, trait))
            .collect(Collectors.toSet()),
        // The first edition did not note which columns had two-digit years.
        edition == Spelling.Layout.FIRST_EDITION && content == ColumnStyle.Content.DATES
            ? new ColumnStyle.KeyYears(
                TwoDigitYears.FIXED, TwoDigitYears.FIXED.lastDay().getYear() - 99)
            : keyYears(json.path("key_years")));
  }

  private static ColumnStyle.@Nullable KeyYears keyYears(JsonNode json) {
    return json.isMissingNode()
        ? null
        : new ColumnStyle.KeyYears(
            new TwoDigitYears(LocalDate.parse(json.path("last_day").asText())),
            json.path("earliest").asInt());
  }

  private static String written(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  private static <E extends Enum<E>> E constant(Class<E> type, JsonNode written) {
    return Enum.valueOf(type, written.asText().toUpperCase(Locale.ROOT));
  }
}
