package dev.pannier.config.bind;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pannier.config.RouteConfig;
import dev.pannier.config.Settings;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The tables of docs/configuration.md, written from the configuration records. */
public final class Reference {
  private final Map<Class<?>, String> titles = new LinkedHashMap<>();
  private final StringBuilder text = new StringBuilder();

  private Reference() {}

  public static String markdown() {
    Reference reference = new Reference();
    reference.section("config/pannier.yaml", Settings.class);
    reference.section("routes/<name>.yaml", RouteConfig.class);
    return reference.text.toString();
  }

  private void section(String file, Class<?> root) {
    text.append("\n## `").append(file).append("`\n");
    table(root, "");
  }

  private void table(Class<?> record, String path) {
    List<KeySpec> keys = KeySpec.written(record);
    if (!keys.isEmpty()) {
      text.append(path.isEmpty() ? "" : "\n### `" + path + "`\n")
          .append("\n| Key | Takes | Default | Meaning |\n|---|---|---|---|\n");
    }
    Map<Class<?>, String> nested = new LinkedHashMap<>();
    for (KeySpec key : keys) {
      String otherwise = key.key().otherwise();
      String fallback =
          key.isRequired()
              ? "required"
              : List.of("", "{}", "''").contains(otherwise) ? "" : "`" + otherwise + "`";
      String takes =
          takes(key.type(), path.isEmpty() ? key.name() : path + "." + key.name(), nested);
      text.append(
          "| `%s` | %s | %s | %s |\n"
              .formatted(
                  key.name(),
                  takes,
                  fallback,
                  key.key().value().replace("<", "&lt;").replace("|", "\\|")));
    }
    nested.forEach(this::table);
  }

  private String takes(Type type, String path, Map<Class<?>, String> nested) {
    if (type instanceof ParameterizedType generic) {
      Type[] arguments = generic.getActualTypeArguments();
      return generic.getRawType() == List.class
          ? "list: " + takes(arguments[0], path, nested)
          : "by name: " + takes(arguments[1], path + ".<name>", nested);
    }
    Class<?> plain = (Class<?>) type;
    if (KeySpec.hasVariants(plain)) {
      boolean byType = KeySpec.isChosenByType(plain);
      return KeySpec.variants(plain).entrySet().stream()
          .map(
              variant ->
                  link(
                      variant.getKey(),
                      variant.getValue(),
                      path + (byType ? ": " : ".") + variant.getKey(),
                      nested))
          .collect(joining(", ", byType ? "`type`: " : "one of ", ""));
    }
    if (KeySpec.hasKeys(plain)) {
      return (KeySpec.shorthand(plain).isPresent() ? "a value, or " : "")
          + link("keys", plain, path, nested);
    }
    if (plain.isEnum()) {
      return Scalars.choices(plain).stream().collect(joining("`, `", "`", "`"));
    }
    if (plain == boolean.class || plain == Boolean.class) {
      return "`true`, `false`";
    }
    if (plain.isPrimitive() || Number.class.isAssignableFrom(plain)) {
      return "number";
    }
    return plain == Duration.class ? "duration" : plain == JsonNode.class ? "any value" : "text";
  }

  private String link(String label, Class<?> record, String path, Map<Class<?>, String> nested) {
    if (KeySpec.written(record).isEmpty()) {
      return "`" + label + "`";
    }
    if (titles.putIfAbsent(record, path) == null) {
      nested.put(record, path);
    }
    return "[%s](#%s)"
        .formatted(label, titles.get(record).replaceAll("[^\\w ]", "").replace(' ', '-'));
  }
}
