package dev.pannier.source.http;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pannier.io.Json;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds and fills `{name}` in configured text. What is filled in is never looked at again. */
final class Placeholders {
  static final String SINCE = "since";
  static final String UNTIL = "until";
  static final String PARENT = "parent.";

  private static final Pattern PLACEHOLDER =
      Pattern.compile("\\{(parent\\.[^{}]+|[\\p{L}_][\\p{L}\\p{N}_.-]*)}");

  private Placeholders() {}

  static Stream<String> in(String text) {
    return PLACEHOLDER.matcher(text).results().map(match -> match.group(1));
  }

  /** The name, if the value is one placeholder and nothing else. */
  static @Nullable String alone(JsonNode value) {
    Matcher match = PLACEHOLDER.matcher(value.asText());
    return match.matches() ? match.group(1) : null;
  }

  /** Whether braces belong to the text's own language, as in GraphQL. */
  static boolean hasOtherBraces(String text) {
    return PLACEHOLDER.matcher(text).replaceAll("").contains("{");
  }

  /** Fills in the names that have values. A list's elements are joined by commas. */
  static String fill(String text, Map<String, JsonNode> values, UnaryOperator<String> escape) {
    return PLACEHOLDER
        .matcher(text)
        .replaceAll(
            match -> {
              JsonNode value = values.get(match.group(1));
              return Matcher.quoteReplacement(
                  value == null
                      ? match.group()
                      : elements(value).map(Placeholders::text).map(escape).collect(joining(",")));
            });
  }

  /** Fills in all strings of a document. One that is just a placeholder takes the value's type. */
  static JsonNode fill(JsonNode template, Map<String, JsonNode> values) {
    if (template.isTextual()) {
      String name = alone(template);
      return name != null && values.containsKey(name)
          ? values.get(name)
          : TextNode.valueOf(fill(template.textValue(), values, text -> text));
    }
    if (template.isArray()) {
      return Json.array().addAll(template.valueStream().map(each -> fill(each, values)).toList());
    }
    if (template.isObject()) {
      ObjectNode filled = Json.object();
      template.forEachEntry((name, value) -> filled.set(name, fill(value, values)));
      return filled;
    }
    return template;
  }

  static Stream<JsonNode> elements(JsonNode value) {
    return value.isArray() ? value.valueStream() : Stream.of(value);
  }

  /** Every string in a document. */
  static Stream<String> strings(JsonNode document) {
    return document.isTextual()
        ? Stream.of(document.textValue())
        : document.valueStream().flatMap(Placeholders::strings);
  }

  static String text(JsonNode value) {
    return value.isContainerNode() ? value.toString() : value.asText();
  }
}
