package dev.pannier.collect;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.SerializerProvider;
import dev.pannier.io.Json;
import dev.pannier.record.RawRecord;
import dev.pannier.values.plain.RecordTemplate;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/** Writes record after record as JSON. */
final class RecordJson {
  /** Empty after a record that the template wrote, which has no escapes. */
  private final Buffer generated = new Buffer();

  private final JsonGenerator generator =
      Uncheck.get(() -> Json.FACTORY.createGenerator(generated))
          .enable(JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8.mappedFeature())
          .setRootValueSeparator(null);
  private final SerializerProvider serializers = Json.MAPPER.getSerializerProviderInstance();
  private List<String> names = List.of();
  private SerializedString[] encodedNames = {};

  /** Made once two records in a row have the same names. */
  private @Nullable RecordTemplate template;

  private static final class Buffer extends ByteArrayOutputStream {
    ByteBuffer contents() {
      return ByteBuffer.wrap(buf, 0, count);
    }

    boolean hasEscapedSurrogate() {
      for (int index = 0; index < count - 3; index++) {
        if (buf[index] == '\\' && buf[++index] == 'u' && buf[index + 1] == 'D') {
          return true;
        }
      }
      return false;
    }
  }

  /**
   * Whether the last record holds half of a character. A whole one is written as UTF-8, so any
   * surrogate that is escaped stands alone.
   */
  boolean hasHalfCharacter() {
    return generated.hasEscapedSurrogate();
  }

  /** The bytes hold until the next call. */
  ByteBuffer of(RawRecord record) {
    if (!record.hasNames(names)) {
      names = record.names();
      encodedNames =
          names.stream()
              .map(name -> new SerializedString(new String(name.getBytes(UTF_8), UTF_8)))
              .toArray(SerializedString[]::new);
      template = null;
    } else if (template == null) {
      template = new RecordTemplate(names);
    }
    generated.reset();
    ByteBuffer filled = template == null ? null : template.json(record.values());
    return filled != null ? filled : generate(record);
  }

  private ByteBuffer generate(RawRecord record) {
    try {
      generator.writeStartObject();
      for (int position = 0; position < encodedNames.length; position++) {
        generator.writeFieldName(encodedNames[position]);
        record.values().get(position).serialize(generator, serializers);
      }
      generator.writeEndObject();
      generator.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return generated.contents();
  }
}
