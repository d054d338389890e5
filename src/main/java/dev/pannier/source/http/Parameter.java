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

  static List<Parameter> allOf(Request request) {
    return Stream.concat(inQuery(request.url()), inDocument(request.body())).toList();
  }

  static Stream<Parameter> inQuery(URI url) {
    return Stream.ofNullable(url.getRawQuery())
        .flatMap(query -> Stream.of(query.split("&")))
        .map(pair -> pair.split("=", 2))
        .map(
            pair ->
                new Parameter(
                    List.of(Urls.decode(pair[0])), pair.length == 1 ? "" : Urls.decode(pair[1])));
  }

  static Stream<Parameter> inDocument(@Nullable JsonNode document) {
    return document == null ? Stream.empty() : leaves(List.of(), document);
  }

  private static Stream<Parameter> leaves(List<String> path, JsonNode node) {
    if (node.isObject()) {
      return node.propertyStream()
          .flatMap(
              field ->
                  leaves(
                      Stream.concat(path.stream(), Stream.of(field.getKey())).toList(),
                      field.getValue()));
    }
    if (node.isArray()) {
      return node.valueStream().flatMap(element -> leaves(path, element));
    }
    return node.isNull() ? Stream.empty() : Stream.of(new Parameter(path, node.asText()));
  }
}
