package dev.pannier.camel;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import dev.pannier.error.Failure;
import dev.pannier.io.Json;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.sql.Time;
import java.time.ZonedDateTime;
import java.time.temporal.Temporal;
import java.util.Collection;
import java.util.Date;
import java.util.Map;
import java.util.function.Function;
import org.apache.camel.Message;

/** Turns a Camel message's body into JSON text, with every digit and instant as it was. */
public final class MessageBodies {
  private static final ObjectMapper WRITER =
      Json.MAPPER
          .copy()
          .registerModule(
              new SimpleModule()
                  .addSerializer(Temporal.class, ToStringSerializer.instance)
                  .addSerializer(ZonedDateTime.class, asText(ZonedDateTime::toOffsetDateTime))
                  .addSerializer(Date.class, asText(Date::toInstant))
                  .addSerializer(java.sql.Date.class, ToStringSerializer.instance)
                  .addSerializer(Time.class, ToStringSerializer.instance));

  private MessageBodies() {}

  public static InputStream asJson(Message message) {
    Object body = requireNonNullElse(message.getBody(), "");
    if (body instanceof String text) {
      return new ByteArrayInputStream(text.getBytes(UTF_8));
    }
    if (body instanceof Map || body instanceof Collection || body instanceof JsonNode) {
      try {
        return new ByteArrayInputStream(WRITER.writeValueAsBytes(body));
      } catch (JsonProcessingException e) {
        throw new Failure(
            "a message holds a value that cannot be written as JSON. Convert it before pannier:.",
            e);
      }
    }
    InputStream bytes = message.getBody(InputStream.class);
    if (bytes == null) {
      throw new Failure(
          "pannier: takes JSON, or a Map or a list of them, but was sent a "
              + body.getClass().getName());
    }
    return bytes;
  }

  private static <T> JsonSerializer<T> asText(Function<T, Object> written) {
    return new JsonSerializer<>() {
      @Override
      public void serialize(T value, JsonGenerator json, SerializerProvider provider)
          throws IOException {
        json.writeString(written.apply(value).toString());
      }
    };
  }
}
