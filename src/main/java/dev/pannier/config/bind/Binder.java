package dev.pannier.config.bind;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pannier.error.Suggestions;
import dev.pannier.io.Json;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;

/**
 * Fills configuration records from YAML. It works on the parser's nodes, since they keep both the
 * line of each value and its text as written: `007` and `no` stay what they are.
 */
public record Binder(YamlFile file, Conventions conventions) {
  private static final Pattern JSON_NUMBER = Pattern.compile("-?(0|[1-9]\\d*)(\\.\\d+)?");

  public <T> T bind(Class<T> type) {
    return type.cast(value(file.root(), type, "the file"));
  }

  /** Binds one top-level key, so that the variables of the others need not be set. */
  public <T> T bindKey(String key, Class<T> type) {
    NodeTuple entry = entries(file.root(), "the file").get(key);
    return type.cast(
        value(entry == null ? YamlFile.emptyMapping() : entry.getValueNode(), type, key));
  }

  private Object value(Node node, Type type, String key) {
    if (type instanceof ParameterizedType generic) {
      Type[] arguments = generic.getActualTypeArguments();
      return generic.getRawType() == List.class
          ? list(node, arguments[0], key)
          : map(node, arguments[1], key);
    }
    Class<?> wanted = (Class<?>) type;
    if (wanted == JsonNode.class) {
      return json(node, key);
    }
    if (KeySpec.hasVariants(wanted)) {
      return variant(node, wanted, key);
    }
    if (KeySpec.hasKeys(wanted) && (isNull(node) || !(node instanceof ScalarNode))) {
      return record(node, entries(node, key), wanted, key);
    }
    if (!(node instanceof ScalarNode scalar) || isNull(node)) {
      throw file.error(
          node, key + " takes a single value. One that begins with { or [ needs quotes.");
    }
    try {
      return Scalars.convert(conventions.expand(scalar.getValue(), wanted, key), wanted);
    } catch (IllegalArgumentException e) {
      throw file.error(node, key + ": " + e.getMessage());
    }
  }

  private List<Object> list(Node node, Type element, String key) {
    List<Node> items = node instanceof SequenceNode sequence ? sequence.getValue() : List.of(node);
    return items.stream().map(item -> value(item, element, key)).toList();
  }

  private Map<String, Object> map(Node node, Type element, String key) {
    Map<String, Object> map = new LinkedHashMap<>();
    entries(node, key)
        .forEach((name, entry) -> map.put(name, value(entry.getValueNode(), element, name)));
    return Collections.unmodifiableMap(map);
  }

  private Object variant(Node node, Class<?> sealed, String key) {
    Map<String, Class<?>> variants = KeySpec.variants(sealed);
    String choices = String.join(", ", variants.keySet());
    if (node instanceof ScalarNode && !isNull(node)) {
      return record(node, Map.of(), chosen(node, variants, key), key);
    }
    Map<String, NodeTuple> entries = entries(node, key);
    if (KeySpec.isChosenByType(sealed)) {
      NodeTuple type = entries.remove("type");
      if (type == null) {
        throw file.error(node, key + " needs 'type', one of " + choices);
      }
      return record(node, entries, chosen(type.getValueNode(), variants, key + " type"), key);
    }
    List<Class<?>> named =
        entries.values().stream()
            .<Class<?>>map(entry -> chosen(entry.getKeyNode(), variants, key))
            .toList();
    if (named.size() != 1) {
      throw file.error(node, key + " takes exactly one of " + choices);
    }
    Map.Entry<String, NodeTuple> only = entries.entrySet().iterator().next();
    return value(only.getValue().getValueNode(), named.get(0), only.getKey());
  }

  private Class<?> chosen(Node name, Map<String, Class<?>> variants, String key) {
    String text = (String) value(name, String.class, key);
    Class<?> choice = variants.get(text);
    if (choice == null) {
      // Anything but a word may be a token or a webhook's address, written one level too high.
      String quoted = text.matches("[A-Za-z_-]{1,16}\\d?") ? " '" + text + "'" : "";
      throw file.error(
          name, "unknown " + key + quoted + ". " + Suggestions.nearest(text, variants.keySet()));
    }
    return choice;
  }

  private Object record(Node node, Map<String, NodeTuple> entries, Class<?> type, String key) {
    List<String> known = KeySpec.names(type);
    for (Map.Entry<String, NodeTuple> entry : entries.entrySet()) {
      String name = entry.getKey();
      Node place = entry.getValue().getKeyNode();
      if (name.contains(":")) {
        // YAML takes {password:hunter2} for one key, which must not be quoted.
        throw file.error(place, "write a space after '" + name.split(":", 2)[0] + ":'");
      }
      if (!known.contains(name)) {
        String hint =
            conventions.placeOf(name, type).orElseGet(() -> Suggestions.nearest(name, known));
        throw file.error(place, "unknown key '" + name + "'. " + hint);
      }
    }
    return construct(node, entries, type, key);
  }

  private Object construct(Node node, Map<String, NodeTuple> entries, Class<?> type, String key) {
    List<@Nullable Object> arguments = new ArrayList<>();
    RecordComponent[] components = type.getRecordComponents();
    for (RecordComponent component : components) {
      KeySpec spec = KeySpec.of(component);
      if (spec == null) {
        arguments.add(conventions.supply(component.getType()));
      } else if (spec.key().inline()) {
        arguments.add(construct(node, entries, component.getType(), key));
      } else {
        arguments.add(argument(node, entries.get(spec.name()), spec, key));
      }
    }
    Class<?>[] parameters =
        Stream.of(components).map(RecordComponent::getType).toArray(Class<?>[]::new);
    try {
      return type.getDeclaredConstructor(parameters).newInstance(arguments.toArray());
    } catch (ReflectiveOperationException e) {
      if (e.getCause() instanceof InvalidKey invalid) {
        NodeTuple entry = entries.get(invalid.key());
        throw file.error(
            entry == null ? node : entry.getKeyNode(), String.valueOf(invalid.getMessage()));
      }
      throw new IllegalStateException(e);
    }
  }

  private @Nullable Object argument(
      Node holder, @Nullable NodeTuple entry, KeySpec spec, String key) {
    Node node = entry == null ? null : entry.getValueNode();
    Object written =
        node == null || isNull(node)
            ? null
            : conventions.valueOf(spec, node, () -> value(node, spec.type(), spec.name()));
    if (written != null) {
      return written;
    }
    if (!spec.key().otherwise().isEmpty()) {
      return value(YamlFile.fragment(spec.key().otherwise()), spec.type(), spec.name());
    }
    if (spec.isRequired()) {
      throw file.error(holder, key + " needs '" + spec.name() + "': " + spec.key().value());
    }
    if (spec.type() instanceof ParameterizedType generic && !spec.nullable()) {
      return generic.getRawType() == List.class ? List.of() : Map.of();
    }
    return null;
  }

  private JsonNode json(Node node, String key) {
    if (node instanceof SequenceNode sequence) {
      return Json.array()
          .addAll(sequence.getValue().stream().map(item -> json(item, key)).toList());
    }
    if (node instanceof MappingNode) {
      ObjectNode object = Json.object();
      entries(node, key)
          .forEach((name, entry) -> object.set(name, json(entry.getValueNode(), name)));
      return object;
    }
    if (isNull(node)) {
      return NullNode.getInstance();
    }
    String text = (String) value(node, String.class, key);
    boolean literal =
        ((ScalarNode) node).isPlain()
            && (JSON_NUMBER.matcher(text).matches() || text.equals("true") || text.equals("false"));
    return literal ? Json.parse(text) : TextNode.valueOf(text);
  }

  private Map<String, NodeTuple> entries(Node node, String key) {
    Map<String, NodeTuple> entries = new LinkedHashMap<>();
    if (isNull(node)) {
      return entries;
    }
    if (!(node instanceof MappingNode mapping)) {
      throw file.error(node, key + " takes keys with values, like {name: value}");
    }
    for (NodeTuple entry : mapping.getValue()) {
      if (!(entry.getKeyNode() instanceof ScalarNode name)) {
        throw file.error(
            entry.getKeyNode(),
            "a key must be plain text. A value that begins with { needs quotes.");
      }
      if (entries.put(name.getValue(), entry) != null) {
        throw file.error(name, "'" + name.getValue() + "' is given twice; keep one");
      }
    }
    return entries;
  }

  private static boolean isNull(Node node) {
    return node.getTag().equals(Tag.NULL);
  }
}
