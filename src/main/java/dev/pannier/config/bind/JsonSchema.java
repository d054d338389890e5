package dev.pannier.config.bind;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pannier.io.Json;
import dev.pannier.values.ColumnType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Describes a configuration record to editors, from the same keys that {@link Binder} reads. */
public final class JsonSchema {
  private JsonSchema() {}

  public static ObjectNode of(Class<?> record) {
    return Json.object()
        .put("$schema", "http://json-schema.org/draft-07/schema#")
        .setAll(keys(record));
  }

  private static ObjectNode schema(Type type) {
    if (type instanceof ParameterizedType generic) {
      Type[] arguments = generic.getActualTypeArguments();
      return generic.getRawType() == List.class
          ? anyOf(List.of(typed("array").set("items", schema(arguments[0])), schema(arguments[0])))
          : typed("object").set("additionalProperties", schema(arguments[1]));
    }
    Class<?> plain = (Class<?>) type;
    if (plain == JsonNode.class) {
      return Json.object();
    }
    if (KeySpec.hasVariants(plain)) {
      return variants(plain);
    }
    if (KeySpec.hasKeys(plain)) {
      return KeySpec.shorthand(plain).isPresent()
          ? anyOf(List.of(keys(plain), typed("string")))
          : keys(plain);
    }
    if (plain.isEnum()) {
      return orVariable(oneOf(Scalars.choices(plain)));
    }
    if (plain == Duration.class) {
      return orVariable(typed("string").put("pattern", "^\\d+ ?(ms|s|m|h|d)$"));
    }
    if (plain == boolean.class || plain == Boolean.class) {
      return orVariable(typed("boolean"));
    }
    if (plain.isPrimitive() || Number.class.isAssignableFrom(plain)) {
      return orVariable(typed("integer").put("minimum", 0));
    }
    ObjectNode text = typed("string", "number", "boolean");
    if (plain == ColumnType.class) {
      ColumnType.CHOICES.forEach(text.putArray("examples")::add);
    }
    return text;
  }

  private static ObjectNode keys(Class<?> record) {
    List<KeySpec> keys = KeySpec.written(record);
    List<String> required = keys.stream().filter(KeySpec::isRequired).map(KeySpec::name).toList();
    ObjectNode schema =
        (required.isEmpty() ? typed("object", "null") : typed("object"))
            .put("additionalProperties", false);
    required.forEach(schema.putArray("required")::add);
    ObjectNode properties = schema.putObject("properties");
    for (KeySpec key : keys) {
      String otherwise = key.key().otherwise();
      String usual =
          otherwise.isEmpty() || otherwise.equals("{}") ? "" : " Default: " + otherwise + ".";
      properties.set(key.name(), schema(key.type()).put("description", key.key().value() + usual));
    }
    return schema;
  }

  private static ObjectNode variants(Class<?> sealed) {
    List<ObjectNode> choices = new ArrayList<>();
    KeySpec.variants(sealed)
        .forEach(
            (name, variant) -> {
              ObjectNode keys = keys(variant);
              if (keys.path("required").isEmpty()) {
                choices.add(oneOf(List.of(name)));
              }
              if (KeySpec.isChosenByType(sealed)) {
                keys.withObjectProperty("properties").set("type", oneOf(List.of(name)));
                keys.withArrayProperty("required").add("type");
                choices.add(keys);
              } else {
                ObjectNode holder = typed("object").put("additionalProperties", false);
                holder.putObject("properties").set(name, keys);
                holder.putArray("required").add(name);
                choices.add(holder);
              }
            });
    return anyOf(choices);
  }

  private static ObjectNode orVariable(ObjectNode schema) {
    return anyOf(List.of(schema, typed("string").put("pattern", "\\$\\{")));
  }

  private static ObjectNode typed(String... types) {
    ObjectNode schema = Json.object();
    Stream.of(types).forEach(schema.putArray("type")::add);
    return schema;
  }

  private static ObjectNode oneOf(List<String> values) {
    ObjectNode schema = Json.object();
    values.forEach(schema.putArray("enum")::add);
    return schema;
  }

  private static ObjectNode anyOf(List<ObjectNode> choices) {
    return Json.object().set("anyOf", Json.array().addAll(choices));
  }
}
