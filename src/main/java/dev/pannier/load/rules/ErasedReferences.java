package dev.pannier.load.rules;

import dev.pannier.config.Project;
import dev.pannier.config.Target;
import dev.pannier.config.TargetConfig;
import dev.pannier.record.Field;
import dev.pannier.state.ErasedStore;
import dev.pannier.warehouse.Session;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells the references of one lookup that mean an erased record, for which no row must wait.
 *
 * @param matched the fields that the lookup matches on, in its order
 * @param key the fields of the other route's key
 */
public record ErasedReferences(ErasedStore store, List<String> matched, List<String> key) {
  static @Nullable ErasedReferences of(
      Session session, Project project, TargetConfig.Lookup lookup, List<Field> theirFields) {
    if (lookup.missing() != TargetConfig.Lookup.Missing.WAIT) {
      return null;
    }
    Target dimension = project.target(lookup.target());
    Stream<String> key = project.keyFields(project.route(dimension.route())).stream();
    return ErasedStore.find(session, dimension.route())
        .map(
            store ->
                new ErasedReferences(
                    store,
                    lookup.match().values().stream()
                        .map(name -> ErasedStore.fieldName(name, theirFields))
                        .toList(),
                    dimension.config().unnest() == null
                        ? key.map(name -> ErasedStore.fieldName(name, List.of())).toList()
                        : List.of()))
        .orElse(null);
  }

  /** The condition, given SQL for each of the matched values. */
  String include(List<String> values) {
    Map<String, String> byField = new HashMap<>();
    IntStream.range(0, values.size())
        .forEach(index -> byField.put(matched.get(index), values.get(index)));
    if (!key.isEmpty() && matched.containsAll(key)) {
      byField.keySet().retainAll(key);
    }
    return store.hasReference(byField);
  }
}
