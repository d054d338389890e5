package dev.pannier.source.http;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pannier.common.Failure;
import dev.pannier.common.Json;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a reply holds besides its records: paging, and sometimes an error. */
record Envelope(JsonNode document) {
  private static final Pattern RECORD_ID =
      Pattern.compile(
          "(?!(?i:_?(request|trace|correlation|error|query|search|scroll)))(id|.+(_id|Id|ID))");
  private static final Pattern NO_ERROR = Pattern.compile("(?i)|0|200|false|null|ok|none|success");
  private static final Pattern FAILED = Pattern.compile("(?i)error|fail|failed|failure");

  /** Hands over a reply's records, and refuses it if the rest reports an error. */
  static Envelope read(
      Reply reply, String name, @Nullable String selector, Consumer<JsonNode> records) {
    Envelope envelope =
        new Envelope(
            reply.hasNoContent() ? Json.object() : reply.elements(name, selector, records));
    envelope.refuseError(name, selector);
    return envelope;
  }

  /** The value at a dotted path, in which a field's own name may have dots; or a missing node. */
  JsonNode at(String path) {
    return at(document, path);
  }

  private static JsonNode at(JsonNode node, String path) {
    JsonNode found = child(node, path);
    for (int dot = path.indexOf('.');
        dot >= 0 && found.isMissingNode();
        dot = path.indexOf('.', dot + 1)) {
      found = at(child(node, path.substring(0, dot)), path.substring(dot + 1));
    }
    return found;
  }

  private static JsonNode child(JsonNode node, String name) {
    return node.isArray() && name.matches("\\d{1,9}")
        ? node.path(Integer.parseInt(name))
        : node.path(name);
  }

  /** Refuses a reply that reports an error under a status of success. */
  void refuseError(String name, @Nullable String selector) {
    for (Map.Entry<String, JsonNode> field : document.properties()) {
      JsonNode value = field.getValue();
      boolean selected = selector != null && (selector + ".").startsWith(field.getKey() + ".");
      boolean reports =
          switch (field.getKey().toLowerCase(Locale.ROOT)) {
            // Without a selector, the only array was taken for the records.
            case "error", "errors", "fault" ->
                !selected && (isError(value) || (selector == null && value.isArray()));
            case "ok", "success" -> value.isBoolean() && !value.booleanValue();

            case "status" -> FAILED.matcher(value.asText()).matches() && !describesRecord();
            default -> false;
          };
      if (reports) {
        throw new Failure(
            "%s: the reply has a status of success, but reports an error in its field '%s'. Check url, params and auth."
                .formatted(name, field.getKey()));
      }
    }
  }

  /** Beside an ID, a total or a status is that of a record, such as the parent of some lines. */
  boolean describesRecord() {
    return isRecord(document);
  }

  static boolean isRecord(JsonNode object) {
    return object.propertyStream().anyMatch(field -> RECORD_ID.matcher(field.getKey()).matches());
  }

  private static boolean isError(JsonNode value) {
    if (value.has("code") && !value.get("code").isNull()) {
      return isError(value.get("code"));
    }
    return value.isContainerNode() ? !value.isEmpty() : !NO_ERROR.matcher(value.asText()).matches();
  }

  /** A whole number, also where it is written as text; otherwise -1. */
  static long count(JsonNode value) {
    return value.asText().matches("\\d{1,18}") ? Long.parseLong(value.asText()) : -1;
  }
}
