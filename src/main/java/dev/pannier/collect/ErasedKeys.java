package dev.pannier.collect;

import dev.pannier.config.Route;
import dev.pannier.record.Entry;
import dev.pannier.state.ErasedStore;
import dev.pannier.state.Mark;
import dev.pannier.state.MarkStore;
import dev.pannier.state.StoredJson;
import dev.pannier.values.Spelling;
import dev.pannier.warehouse.Session;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What has been erased from a route, and is never to be stored again.
 *
 * @param hashes by their kinds in {@link ErasedStore}. A key is known by the fields that it had
 *     when it was erased, so it outlasts a change of `primary_key`
 */
public record ErasedKeys(String salt, Map<String, Set<String>> hashes) {
  private static final ErasedKeys NONE = new ErasedKeys("", Map.of());

  public static ErasedKeys read(Session session, Route route) {
    return read(session, route, new MarkStore(session, route.name()).get(Mark.ERASURE_SALT));
  }

  static ErasedKeys read(Session session, Route route, @Nullable String salt) {
    return salt == null
        ? NONE
        : new ErasedKeys(salt, new ErasedStore(session, route.name(), salt).keysAndIds());
  }

  public boolean hasKey(List<String> fields, String key) {
    return has(StoredJson.write(fields), key);
  }

  public boolean hasListedId(String scope) {
    return has(ErasedStore.LISTED_ID, scope);
  }

  /** Whether any dead letter without a key has had erased values. */
  boolean anyDeadLetter() {
    return hashes.containsKey(ErasedStore.DEAD_LETTER);
  }

  boolean hasDeadLetter(long fingerprint) {
    return has(ErasedStore.DEAD_LETTER, Long.toHexString(fingerprint));
  }

  private boolean has(String kind, String text) {
    Set<String> ofKind = hashes.get(kind);
    return ofKind != null && ofKind.contains(ErasedStore.hash(salt, text));
  }

  /** Null if there are none, so that other routes do no work for each record. */
  @Nullable Predicate<Entry> among(Route route, Supplier<Spelling> spelling) {
    return hashes.keySet().stream()
        .filter(
            kind -> !kind.equals(ErasedStore.LISTED_ID) && !kind.equals(ErasedStore.DEAD_LETTER))
        .map(
            kind ->
                new KeyMatcher(
                    route,
                    List.of(StoredJson.read(kind, String[].class)),
                    key -> has(kind, key),
                    spelling))
        .<Predicate<Entry>>map(matcher -> matcher::matches)
        .reduce(Predicate::or)
        .orElse(null);
  }
}
