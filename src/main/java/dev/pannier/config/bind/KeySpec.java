package dev.pannier.config.bind;

import static java.util.Objects.requireNonNull;

import dev.pannier.values.Names;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One key of a configuration record, as both the reader and the JSON Schema see it. */
public record KeySpec(Class<?> holder, String name, Type type, Key key, boolean nullable) {
  /** Null for a component that is no key. */
  static @Nullable KeySpec of(RecordComponent component) {
    Key key = component.getAnnotation(Key.class);
    return key == null
        ? null
        : new KeySpec(
            component.getDeclaringRecord(),
            Names.snake(component.getName()),
            component.getGenericType(),
            key,
            component.getAnnotatedType().isAnnotationPresent(Nullable.class));
  }

  /** The keys that a user may write for a record, those of inline records among them. */
  static List<KeySpec> written(Class<?> record) {
    return Stream.of(record.getRecordComponents())
        .flatMap(component -> Stream.ofNullable(of(component)))
        .flatMap(
            spec -> spec.key.inline() ? written((Class<?>) spec.type).stream() : Stream.of(spec))
        .toList();
  }

  public static List<String> names(Class<?> record) {
    return written(record).stream().map(KeySpec::name).toList();
  }

  /** The choices of a sealed type, by name. Only a `permits` clause fixes their order. */
  static Map<String, Class<?>> variants(Class<?> sealed) {
    Map<String, Class<?>> variants = new LinkedHashMap<>();
    for (Class<?> choice : sealed.getPermittedSubclasses()) {
      variants.put(requireNonNull(choice.getAnnotation(Variant.class)).value(), choice);
    }
    return variants;
  }

  static boolean hasVariants(Class<?> type) {
    return type.isSealed() && type.isInterface() && shorthand(type).isEmpty();
  }

  static boolean isChosenByType(Class<?> sealed) {
    return requireNonNull(sealed.getPermittedSubclasses()[0].getAnnotation(Variant.class)).byType();
  }

  /** The static `parse(String)` of a type that can be written as a single value. */
  static Optional<Method> shorthand(Class<?> type) {
    return Stream.of(type.getDeclaredMethods())
        .filter(method -> method.getName().equals("parse") && method.getReturnType() == type)
        .findFirst();
  }

  /** Whether a record can be written key by key. */
  static boolean hasKeys(Class<?> type) {
    return type.isRecord()
        && Stream.of(type.getRecordComponents())
            .anyMatch(component -> component.isAnnotationPresent(Key.class));
  }

  public boolean isRequired() {
    return !nullable && key.otherwise().isEmpty() && !(type instanceof ParameterizedType);
  }
}
