package dev.pannier.values;

import com.fasterxml.jackson.annotation.JacksonAnnotationsInside;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.EnumNamingStrategies;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import java.io.IOException;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.function.Function;
import org.apache.commons.io.function.Uncheck;

/**
 * A spelling as the warehouse stores it. Old extracts are read for good, so its records may gain
 * components, but never lose or rename one.
 */
final class SpellingJson {
  private static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
          .enumNamingStrategy(EnumNamingStrategies.SNAKE_CASE)
          .enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
          .disable(MapperFeature.AUTO_DETECT_IS_GETTERS)
          .addModule(asText(ZoneId.class, ZoneId::of))
          .addModule(asText(LocalDate.class, LocalDate::parse))
          .build();

  private SpellingJson() {}

  /** Leaves an empty value out, and reads one that is left out as empty. */
  @Retention(RetentionPolicy.RUNTIME)
  @JacksonAnnotationsInside
  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  @JsonSetter(nulls = Nulls.AS_EMPTY)
  @interface UnlessEmpty {}

  private static <T> SimpleModule asText(Class<T> type, Function<String, T> parse) {
    return new SimpleModule(type.getName())
        .addSerializer(type, ToStringSerializer.instance)
        .addDeserializer(
            type,
            new JsonDeserializer<T>() {
              @Override
              public T deserialize(JsonParser parser, DeserializationContext context)
                  throws IOException {
                return parse.apply(parser.getText());
              }
            });
  }

  static String write(Spelling spelling) {
    return MAPPER.valueToTree(spelling).toString();
  }

  static Spelling read(String json) {
    Spelling stored = Uncheck.get(() -> MAPPER.readValue(json, Spelling.class));
    return stored.layout().edition() > Spelling.Layout.FIRST_EDITION
        ? stored
        : stored.withLayout(stored.layout().asFirstEdition());
  }
}
