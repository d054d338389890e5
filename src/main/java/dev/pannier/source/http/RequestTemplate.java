package dev.pannier.source.http;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pannier.error.Secrets;
import dev.pannier.source.polled.Range;
import dev.pannier.source.polled.RangeUse;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A request as it is configured, with an absolute address and its placeholders still in it. */
record RequestTemplate(
    String method,
    String url,
    Map<String, JsonNode> params,
    Map<String, String> headers,
    @Nullable JsonNode body) {

  /** The method and address for messages, without the query, which may hold credentials. */
  String name() {
    return Secrets.hide(method + " " + Urls.withoutQuery(url));
  }

  /** Every placeholder, and whatever looks like one in a GraphQL query. */
  List<String> placeholders() {
    return texts(params.values().stream()).flatMap(Placeholders::in).distinct().toList();
  }

  /** The placeholders that cannot be anything else. */
  Stream<String> certainPlaceholders() {
    return texts(params.values().stream())
        .filter(text -> !Placeholders.hasOtherBraces(text))
        .flatMap(Placeholders::in);
  }

  private Stream<String> texts(Stream<JsonNode> parameters) {
    return Stream.concat(
        Stream.concat(Stream.of(url), headers.values().stream()),
        Stream.concat(parameters, Stream.ofNullable(body)).flatMap(Placeholders::strings));
  }

  RangeUse rangeUse() {
    List<String> used = placeholders();
    boolean needsStart =
        texts(params.values().stream().filter(value -> Placeholders.alone(value) == null))
            .flatMap(Placeholders::in)
            .anyMatch(Placeholders.SINCE::equals);
    return RangeUse.written(used, needsStart);
  }

  Request fill(Range range) {
    Map<String, JsonNode> values = new HashMap<>();
    Set<String> open = new HashSet<>();
    if (range.since() == null) {
      open.add(Placeholders.SINCE);
    } else {
      values.put(Placeholders.SINCE, range.written(range.since()));
    }
    if (range.until() == null) {
      open.add(Placeholders.UNTIL);
    }
    values.put(Placeholders.UNTIL, range.written(requireNonNullElse(range.until(), Range.HIGHEST)));
    return fill(values, open);
  }

  Request fill(Map<String, JsonNode> values) {
    return fill(values, new HashSet<>());
  }

  /** Leaves out each parameter that is just one of the open placeholders. */
  private Request fill(Map<String, JsonNode> values, Set<String> open) {
    Map<String, String> sent = new LinkedHashMap<>();
    headers.forEach(
        (name, value) -> sent.put(name, Placeholders.fill(value, values, text -> text)));
    Request request =
        new Request(
            method, Urls.parse(Placeholders.fill(url, values, Urls::encode)), sent, body(values));
    for (Map.Entry<String, JsonNode> parameter : params.entrySet()) {
      JsonNode value = parameter.getValue();
      if (!value.isNull() && !open.contains(Placeholders.alone(value))) {
        request = request.withParameter(parameter.getKey(), Placeholders.fill(value, values));
      }
    }
    return request;
  }

  private @Nullable JsonNode body(Map<String, JsonNode> values) {
    if (body == null || !body.isTextual() || Placeholders.alone(body) != null) {
      return body == null ? null : Placeholders.fill(body, values);
    }
    UnaryOperator<String> escape =
        Request.isForm(headers)
            ? Urls::encode
            : text -> new String(JsonStringEncoder.getInstance().quoteAsString(text));
    return TextNode.valueOf(Placeholders.fill(body.textValue(), values, escape));
  }
}
