package dev.pannier.shape;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pannier.common.Json;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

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
            (header, style) ->
                json.withObjectProperty("columns")
                    .putObject(header)
                    .put("content", written(style.content()))
                    .put("order", written(style.order()))
                    .put("dotted_order", written(style.dottedOrder()))
                    .put("mark", written(style.mark())));
    return json.put("delimiter", layout.delimiter())
        .put("date_format", layout.dateFormat())
        .put("mark", written(layout.textMark()))
        .put("forced_pattern", spelling.forcedPattern())
        .toString();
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
    Map<String, Style> columns = new HashMap<>();
    for (Map.Entry<String, JsonNode> column : json.path("columns").properties()) {
      JsonNode style = column.getValue();
      columns.put(
          column.getKey(),
          new Style(
              constant(Style.Content.class, style.path("content")),
              constant(Style.DateOrder.class, style.path("order")),
              constant(Style.DateOrder.class, style.path("dotted_order")),
              constant(Style.DecimalMark.class, style.path("mark"))));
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
            constant(Style.DecimalMark.class, json.path("mark"))),
        json.path("forced_pattern").textValue());
  }

  private static String written(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  private static <E extends Enum<E>> E constant(Class<E> type, JsonNode written) {
    return Enum.valueOf(type, written.asText().toUpperCase(Locale.ROOT));
  }
}
