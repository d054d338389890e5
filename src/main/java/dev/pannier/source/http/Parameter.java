package dev.pannier.source.http;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.URI;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One value of a request's query or body, decoded.
 *
 * @param path the names that lead to it, outermost first
 */
record Parameter(List<String> path, String value) {
  /** The innermost name. */
  String name() {
    return path.isEmpty() ? "" : path.get(path.size() - 1);
  }

  /** A value that is written under a name within this one. */
  Parameter inner(String name, String innerValue) {
    return new Parameter(extended(path, name), innerValue);
  }

  private static List<String> extended(List<String> path, String name) {
    return Stream.concat(path.stream(), Stream.of(name)).toList();
  }

  static List<Parameter> allOf(Request request) {
    return Stream.concat(inQuery(request.url()), inDocument(request.body())).toList();
  }

  private static Stream<Parameter> inQuery(URI url) {
    return Stream.ofNullable(url.getRawQuery())
        .flatMap(query -> Stream.of(query.split("&")))
        .map(pair -> (pair.contains("=") ? pair : pair + "=").split("=", 2))
        .map(pair -> new Parameter(List.of(Urls.decode(pair[0])), Urls.decode(pair[1])));
  }

  static Stream<Parameter> inDocument(@Nullable JsonNode document) {
    return document == null ? Stream.empty() : leaves(List.of(), document);
  }

  private static Stream<Parameter> leaves(List<String> path, JsonNode node) {
    if (node.isObject()) {
      return node.propertyStream()
          .flatMap(field -> leaves(extended(path, field.getKey()), field.getValue()));
    }
    if (node.isArray()) {
      return node.valueStream().flatMap(element -> leaves(path, element));
    }
    return node.isNull() ? Stream.empty() : Stream.of(new Parameter(path, node.asText()));
  }
}
