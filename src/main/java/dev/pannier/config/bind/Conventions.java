package dev.pannier.config.bind;

import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.nodes.Node;

/** What a {@link Binder} leaves to its user, who knows what the keys mean. */
public interface Conventions {
  /** The text to convert, for a single value of this type as it is written. */
  String expand(String written, Class<?> type, String key);

  /**
   * A key's value, or null if what is written counts as nothing.
   *
   * @param bound binds the node in the usual way
   */
  @Nullable Object valueOf(KeySpec key, Node node, Supplier<Object> bound);

  /** The value of a record's component that is no {@link Key}. */
  Object supply(Class<?> type);

  /** Where a key that this record lacks does belong, if that is known. */
  Optional<String> placeOf(String key, Class<?> record);
}
