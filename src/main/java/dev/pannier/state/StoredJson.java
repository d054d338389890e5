package dev.pannier.state;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import dev.pannier.values.ColumnType;
import java.io.IOException;
import java.time.Instant;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/**
 * Records to and from the JSON in state tables. Names are in snake case, and times in ISO 8601. A
 * component that an earlier format lacks is read as null, 0 or false.
 */
public final class StoredJson {
  private static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
          .disable(MapperFeature.AUTO_DETECT_IS_GETTERS)
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .withConfigOverride(
              ColumnType.class,
              type -> type.setFormat(JsonFormat.Value.forShape(JsonFormat.Shape.ARRAY)))
          .addModule(
              new SimpleModule()
                  .addSerializer(Instant.class, ToStringSerializer.instance)
                  .addDeserializer(Instant.class, new InstantReader()))
          .build();

  private StoredJson() {}

  /** Loads the mapper's several hundred classes, which would otherwise hold up its first use. */
  public static void prepare() {
    write(read("{}", Nothing.class));
  }

  private record Nothing(long number, @Nullable String text) {}

  public static <T> T read(String json, Class<T> type) {
    return Uncheck.get(() -> MAPPER.readValue(json, type));
  }

  public static String write(Object record) {
    return MAPPER.valueToTree(record).toString();
  }

  private static final class InstantReader extends JsonDeserializer<Instant> {
    @Override
    public Instant deserialize(JsonParser parser, DeserializationContext context)
        throws IOException {
      return Instant.parse(parser.getText());
    }
  }
}
