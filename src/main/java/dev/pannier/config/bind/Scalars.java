package dev.pannier.config.bind;

import dev.pannier.error.Suggestions;
import dev.pannier.values.Durations;
import java.lang.reflect.Method;
import java.nio.charset.Charset;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Turns the text of a single YAML value into the type that its key wants. */
public final class Scalars {
  private Scalars() {}

  /** Throws IllegalArgumentException with what is wrong. */
  static Object convert(String text, Class<?> type) {
    if (type == String.class) {
      return text;
    }
    if (type == Duration.class) {
      return Durations.parse(text);
    }
    if (type == int.class || type == Integer.class) {
      return (int) count(text, 9);
    }
    if (type == long.class || type == Long.class) {
      return count(text, 18);
    }
    if (type == boolean.class || type == Boolean.class) {
      return choice(text, List.of("false", "true")) == 1;
    }
    if (type == ZoneId.class) {
      return zone(text);
    }
    if (type == Charset.class) {
      return charset(text);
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

  public static List<String> choices(Class<?> enumeration) {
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
