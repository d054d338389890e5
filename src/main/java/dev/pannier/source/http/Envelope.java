package dev.pannier.source.http;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pannier.common.Failure;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a reply holds besides its records: paging, and sometimes an error. */
record Envelope(JsonNode document) {
  private static final Pattern MORE =
      Pattern.compile(
          "(has|is)?(more(results|records|items|pages|data|available)?|next(page)?|truncated)|incompleteresults");
  private static final Pattern LAST = Pattern.compile("(is)?last(page)?|done|endofstream");
  private static final Pattern NEXT =
      Pattern.compile(
          "(odata)?next(page|records)?(url|uri|link|href|cursor|token|offset|key|marker|number)?|(continuation|page)token|continuation|cursor|after");
  private static final Pattern TOTAL =
      Pattern.compile(
          "(odata)?count|total(count|results|records|items|elements|size|entries|rows)?");
  private static final Pattern PAGES = Pattern.compile("(total|num)?pages|pagecount|lastpage");
  private static final Pattern RECORD_ID =
      Pattern.compile(
          "(?!(?i:_?(request|trace|correlation|error|query|search|scroll)))(id|.+(_id|Id|ID))");
  private static final Pattern NO_ERROR = Pattern.compile("(?i)|0|200|false|null|ok|none|success");
  private static final Pattern FAILED = Pattern.compile("(?i)error|fail|failed|failure");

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
  private boolean describesRecord() {
    return document.propertyStream().anyMatch(field -> RECORD_ID.matcher(field.getKey()).matches());
  }

  private static boolean isError(JsonNode value) {
    if (value.has("code") && !value.get("code").isNull()) {
      return isError(value.get("code"));
    }
    return value.isContainerNode() ? !value.isEmpty() : !NO_ERROR.matcher(value.asText()).matches();
  }

  /** The path of a field which says that this was not the last page, or null. */
  @Nullable String signOfMore(long received, long pages) {
    Map<String, JsonNode> fields = new LinkedHashMap<>();
    flatten("", document, fields);
    String weakSign = null;
    boolean denied = false;
    for (Map.Entry<String, JsonNode> field : fields.entrySet()) {
      String path = field.getKey();
      String name =
          path.substring(path.lastIndexOf('\n') + 1)
              .toLowerCase(Locale.ROOT)
              .replaceAll("[^a-z]", "");
      JsonNode value = field.getValue();
      boolean more = MORE.matcher(name).matches();
      if (value.asText().matches("true|false") && (more || LAST.matcher(name).matches())) {
        if (value.asBoolean() == more) {
          return path.replace('\n', '.');
        }
        denied |= !name.matches(".*truncated|incomplete.*");
      } else if ((NEXT.matcher(name).matches() && isSet(value))
          || (name.equals("rel") && value.asText().equals("next"))
          || (TOTAL.matcher(name).matches() && count(value) > received && !describesRecord())
          || (PAGES.matcher(name).matches() && count(value) > pages)) {
        weakSign = requireNonNullElse(weakSign, path.replace('\n', '.'));
      }
    }
    return denied ? null : weakSign;
  }

  private static void flatten(String path, JsonNode node, Map<String, JsonNode> into) {
    node.forEachEntry(
        (name, value) -> {
          into.put(path + name, value);
          if (name.endsWith("links") && value.isArray()) {
            value
                .valueStream()
                .filter(link -> link.path("rel").asText().equals("next"))
                .forEach(link -> into.put(path + name + "\nrel", link.get("rel")));
          }
          flatten(path + name + "\n", value, into);
        });
  }

  private static boolean isSet(JsonNode value) {
    return value.isContainerNode()
        ? value.valueStream().anyMatch(Envelope::isSet)
        : !value.asText().matches("|0|-1|null|false");
  }

  /** A whole number, also where it is written as text; otherwise -1. */
  static long count(JsonNode value) {
    return value.asText().matches("\\d{1,18}") ? Long.parseLong(value.asText()) : -1;
  }
}
