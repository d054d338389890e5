package dev.pannier.mend;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.pannier.collect.Format1Identities;
import dev.pannier.collect.KeyText;
import dev.pannier.collect.LastRecord;
import dev.pannier.collect.Redaction;
import dev.pannier.config.Parent;
import dev.pannier.config.Project;
import dev.pannier.config.Route;
import dev.pannier.state.RouteTables;
import dev.pannier.values.Keys;
import dev.pannier.values.Names;
import dev.pannier.values.Spelling;
import dev.pannier.values.UnicodeForms;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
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
   * it. What the source types as text has no other meaning, so 1.0 never finds "1".
   */
  static List<TypedKey> readings(
      Session session, Project project, Route route, List<String> typed) {
    List<String> fields = project.keyFields(route);
    Spelling spelling = KeyErasure.lastSpelling(session, route);
    Optional<LastRecord> last = LastRecord.of(session, route);
    Predicate<String> isText =
        field ->
            !route.config().masks(field)
                && last.filter(record -> record.hasAsText(field)).isPresent();
    List<BiFunction<String, String, @Nullable String>> ways =
        List.of(
            (field, text) -> text,
            (field, text) -> UnicodeForms.normal(text),
            (field, text) ->
                isText.test(field)
                    ? null
                    : Keys.canonical(
                        TextNode.valueOf(UnicodeForms.normal(text)), () -> spelling.reader(field)));
    List<TypedKey> readings = new ArrayList<>();
    for (BiFunction<String, String, @Nullable String> way : ways) {
      Map<String, String> parts = new LinkedHashMap<>();
      for (int index = 0; index < fields.size(); index++) {
        parts.put(
            fields.get(index),
            requireNonNullElse(way.apply(fields.get(index), typed.get(index)), typed.get(index)));
      }
      readings.add(new TypedKey(parts));
    }
    if (fields.size() == 1
        && readings.stream()
            .noneMatch(
                key -> key.isIn(session, project, route, Sql.quote(RouteTables.keys(route))))) {
      padded(session, route, typed.get(0))
          .ifPresent(key -> readings.add(new TypedKey(Map.of(fields.get(0), key))));
    }
    return readings.stream().distinct().toList();
  }

  /** The one key that is this text with spaces around it, as a `char(n)` is. Nobody types those. */
  private static Optional<String> padded(Session session, Route route, String text) {
    String query = "select min(_key) from %s where trim(_key) = ? having count(*) = 1";
    return session.first(
        query.formatted(Sql.quote(RouteTables.keys(route))), row -> row.text(1), text);
  }

  /** Whether a table or subquery has its `_key`, in clear or masked. */
  boolean isIn(Session session, Project project, Route route, String table) {
    return session.exists(
        "select 1 from %s t where _key in (%s)"
            .formatted(table, storedKeys(session, project, route, forms(route))));
  }

  /** A query for the `_key` under which some keys are stored, if they are. */
  static String storedKeys(Session session, Project project, Route route, List<TypedKey> keys) {
    return keys.stream()
        .map(
            key ->
                "("
                    + Sql.literal(key.stored(session, project, route, UnaryOperator.identity()))
                    + ")")
        .distinct()
        .collect(Collectors.joining(", ", "select _key from (values ", ") typed (_key)"));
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
  private String stored(
      Session session, Project project, Route route, UnaryOperator<String> naming) {
    List<@Nullable String> all = new ArrayList<>();
    Parent parent = route.config().parent();
    if (parent != null) {
      all.add(
          stored(
              session,
              project,
              project.route(parent.route()),
              field -> naming.apply(Names.ofParent(field))));
    }
    route.config().primaryKey().forEach(field -> all.add(parts.get(naming.apply(field))));
    return new Format1Identities(session, route).storedKey(KeyText.of(all));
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
