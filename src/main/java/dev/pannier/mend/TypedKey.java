package dev.pannier.mend;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.pannier.collect.KeyText;
import dev.pannier.collect.Redaction;
import dev.pannier.config.Parent;
import dev.pannier.config.Project;
import dev.pannier.config.Route;
import dev.pannier.values.Keys;
import dev.pannier.values.Names;
import dev.pannier.values.Spelling;
import dev.pannier.values.UnicodeForms;
import dev.pannier.values.ValueWords;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One reading of a key that a person has typed.
 *
 * @param parts canonical, by the fields of {@link Project#keyFields}, in their order
 */
record TypedKey(Map<String, String> parts) {
  /**
   * The ways to read it, the most literal first: as it stands, and as the route's source would mean
   * it.
   */
  static List<TypedKey> readings(List<String> fields, List<String> typed, Spelling spelling) {
    List<BiFunction<String, String, String>> ways =
        List.of(
            (field, text) -> ValueWords.trim(text),
            (field, text) -> UnicodeForms.normal(ValueWords.trim(text)),
            (field, text) ->
                requireNonNullElse(
                    Keys.part(
                        TextNode.valueOf(UnicodeForms.normal(text)), () -> spelling.reader(field)),
                    text));
    return ways.stream()
        .map(
            way -> {
              Map<String, String> parts = new LinkedHashMap<>();
              for (int index = 0; index < fields.size(); index++) {
                parts.put(fields.get(index), way.apply(fields.get(index), typed.get(index)));
              }
              return new TypedKey(parts);
            })
        .distinct()
        .toList();
  }

  /** The key in clear, as it was stored before any mask, and masked. */
  List<TypedKey> forms(Route route) {
    Map<String, String> masked = new LinkedHashMap<>(parts);
    masked.replaceAll(
        (field, part) -> route.config().masks(field) ? Redaction.maskedKeyPart(route, part) : part);
    return Stream.of(this, new TypedKey(masked)).distinct().toList();
  }

  /** As a {@link KeyMatcher} takes it. */
  String joined() {
    return KeyText.of(List.copyOf(parts.values()));
  }

  /** The `_key`, in which a parent's whole key is one part. */
  String stored(Project project, Route route) {
    return stored(project, route, UnaryOperator.identity());
  }

  private String stored(Project project, Route route, UnaryOperator<String> naming) {
    List<@Nullable String> all = new ArrayList<>();
    Parent parent = route.config().parent();
    if (parent != null) {
      all.add(
          stored(
              project,
              project.route(parent.route()),
              field -> naming.apply(Names.ofParent(field))));
    }
    route.config().primaryKey().forEach(field -> all.add(parts.get(naming.apply(field))));
    return KeyText.of(all);
  }

  /** The same key, under the fields in which details and unnested rows have it. */
  TypedKey ofParent() {
    Map<String, String> renamed = new LinkedHashMap<>();
    parts.forEach((field, part) -> renamed.put(Names.ofParent(field), part));
    return new TypedKey(renamed);
  }

  List<String> fields() {
    return List.copyOf(parts.keySet());
  }
}
