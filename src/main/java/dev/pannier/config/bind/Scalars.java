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
      Map.ofEntries(
          Map.entry(String.class, text -> text),
          Map.entry(Duration.class, Durations::parse),
          Map.entry(Integer.class, text -> (int) count(text, 9)),
          Map.entry(Long.class, text -> count(text, 18)),
          Map.entry(Boolean.class, text -> choice(text, List.of("false", "true")) == 1),
          Map.entry(ZoneId.class, Scalars::zone),
          Map.entry(Charset.class, Scalars::charset));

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
    Method parse = KeySpec.shorthand(type).orElse(null);
    if (parse == null) {
      String nearest = Suggestions.nearest(text, KeySpec.names(type));
      throw new IllegalArgumentException("keys are expected here, not a single value. " + nearest);
    }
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
      String hint = Suggestions.hint(text, ZoneId.getAvailableZoneIds());
      throw new IllegalArgumentException(
          "'%s' is not a time zone. %sWrite it like Europe/Berlin or UTC.".formatted(text, hint),
          e);
    }
  }

  private static Charset charset(String text) {
    try {
      return Charset.forName(text);
    } catch (IllegalArgumentException e) {
      List<String> usual = List.of("utf-8", "utf-16le", "windows-1252", "iso-8859-1", "shift_jis");
      throw new IllegalArgumentException(
          "'" + text + "' is not an encoding. " + Suggestions.nearest(text, usual), e);
    }
  }
}
