package dev.pannier.source.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pannier.io.Json;
import java.net.URI;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One request, without the credentials of `auth`.
 *
 * @param body a JSON document, or text to send as it is
 */
record Request(String method, URI url, Map<String, String> headers, @Nullable JsonNode body) {
  static final String FORM = "application/x-www-form-urlencoded";

  Request {
    Map<String, String> anyCase = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    anyCase.putAll(headers);
    headers = Collections.unmodifiableMap(anyCase);
  }

  Request at(URI other) {
    return new Request(method, other, headers, body);
  }

  Request withHeader(String name, String value) {
    Map<String, String> more = new LinkedHashMap<>(headers);
    more.put(name, value);
    return new Request(method, url, more, body);
  }

  Request withParameter(String name, JsonNode value) {
    return at(Urls.withParameter(url, name, texts(value)));
  }

  private static List<String> texts(JsonNode value) {
    return Placeholders.elements(value).map(Placeholders::text).toList();
  }

  /** Sets a field of the body. A dotted name leads into objects, as in `variables.after`. */
  Request withBodyField(String name, JsonNode value) {
    ObjectNode copy = body instanceof ObjectNode object ? object.deepCopy() : Json.object();
    List<String> path = copy.has(name) ? List.of(name) : List.of(name.split("\\.", -1));
    ObjectNode holder = copy;
    for (String level : path.subList(0, path.size() - 1)) {
      holder = holder.get(level) instanceof ObjectNode inner ? inner : holder.putObject(level);
    }
    holder.set(path.get(path.size() - 1), value);
    return new Request(method, url, headers, copy);
  }

  static boolean isForm(Map<String, String> headers) {
    return headers.getOrDefault("Content-Type", "").startsWith(FORM);
  }

  @Nullable String bodyText() {
    if (body == null || body.isTextual()) {
      return body == null ? null : body.textValue();
    }
    if (!isForm(headers)) {
      return body.toString();
    }
    StringJoiner form = new StringJoiner("&");
    for (Map.Entry<String, JsonNode> field : body.properties()) {
      String name = Urls.encode(field.getKey());
      texts(field.getValue()).forEach(text -> form.add(name + "=" + Urls.encode(text)));
    }
    return form.toString();
  }
}
