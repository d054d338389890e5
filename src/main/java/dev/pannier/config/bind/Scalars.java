package dev.pannier.config.bind;

import dev.pannier.error.Suggestions;
import dev.pannier.values.Durations;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.nio.charset.Charset;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** Turns the text of a single YAML value into the type that its key wants. */
final class Scalars {
  private static final Map<Class<?>, Function<String, Object>> READERS =
      Map.of(
          String.class,
          text -> text,
          Duration.class,
          Durations::parse,
          Integer.class,
          text -> (int) count(text, 9),
          Long.class,
          text -> count(text, 18),
          Boolean.class,
          text -> choice(text, List.of("false", "true")) == 1,
          ZoneId.class,
          Scalars::zone,
          Charset.class,
          Scalars::charset);

  private Scalars() {}

  /** Throws IllegalArgumentException with what is wrong. */
  static Object convert(String text, Class<?> type) {
    Class<?> boxed = MethodType.methodType(type).wrap().returnType();
    Function<String, Object> reader = READERS.get(boxed);
    if (reader != null) {
      return reader.apply(text);
    }
    if (type.isEnum()) {
      return type.getEnumConstants()[choice(text, choices(type))];
    }
    Method parse =
        KeySpec.shorthand(type)
            .orElseThrow(
                () ->
                    new IllegalArgumentException(
                        "keys are expected here, not a single value. "
                            + Suggestions.nearest(text, KeySpec.names(type))));
    try {
      return parse.invoke(null, text);
    } catch (ReflectiveOperationException e) {
      throw e.getCause() instanceof IllegalArgumentException invalid
          ? invalid
          : new IllegalStateException(e);
    }
  }

  static List<String> choices(Class<?> enumeration) {
    return Stream.of(enumeration.getEnumConstants())
        .map(constant -> ((Enum<?>) constant).name().toLowerCase(Locale.ROOT))
        .toList();
  }

  private static int choice(String text, List<String> choices) {
    int index = choices.indexOf(text.toLowerCase(Locale.ROOT));
    if (index < 0) {
      throw new IllegalArgumentException(
          "'" + text + "' is not valid here. " + Suggestions.nearest(text, choices));
    }
    return index;
  }

  private static long count(String text, int digits) {
    if (!text.matches("\\d{1," + digits + "}")) {
      throw new IllegalArgumentException("'" + text + "' is not a whole number of zero or more");
    }
    return Long.parseLong(text);
  }

  private static ZoneId zone(String text) {
    try {
      return ZoneId.of(text);
    } catch (DateTimeException e) {
      throw new IllegalArgumentException(
          "'"
              + text
              + "' is not a time zone. "
              + Suggestions.hint(text, ZoneId.getAvailableZoneIds())
              + "Write it like Europe/Berlin or UTC.",
          e);
    }
  }

  private static Charset charset(String text) {
    try {
      return Charset.forName(text);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "'"
              + text
              + "' is not an encoding. "
              + Suggestions.nearest(
                  text, List.of("utf-8", "utf-16le", "windows-1252", "iso-8859-1", "shift_jis")),
          e);
    }
  }
}
