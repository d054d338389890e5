package dev.pannier.values.plain;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.UTF8JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.node.JsonNodeType;
import com.fasterxml.jackson.databind.node.TextNode;
import com.fasterxml.jackson.databind.node.ValueNode;
import dev.pannier.values.ColumnType;
import dev.pannier.values.Conversions;
import dev.pannier.values.Numbers;
import dev.pannier.values.UnicodeForms;
import dev.pannier.values.ValueReader;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A JSON string that needs no escape, held as UTF-8 in a buffer that many may share. Those bytes
 * are also its JSON, so most of a file's cells reach the warehouse without being converted. Any
 * other string is a {@link TextNode}. The two read, hash and load alike, but are never equal.
 */
public final class PlainText extends ValueNode {
  /** What one look at the text tells of it. */
  public enum Form {
    /** A {@code Numbers.Form#WHOLE} that fits a long. */
    WHOLE,
    /** A {@code Numbers.Form#FRACTION} whose digits fit a long. */
    FRACTION,
    /** 2026-01-15. */
    DAY,
    /** A day with a time, such as 2026-01-15T10:00:00.5Z or 2026-01-15 10:00:00. */
    MOMENT,
    /** Begins with an ASCII letter, and is no date, amount, boolean or missing value. */
    WORDS,
    /** Takes a closer look. */
    NONE;

    public boolean isNumber() {
      return this == WHOLE || this == FRACTION;
    }
  }

  private static final long serialVersionUID = 1;

  /** By ASCII character, 1 where JSON escapes it. */
  private static final byte[] ESCAPED = escaped();

  private final byte[] buffer;
  private final int start;
  private final int length;
  private final boolean surelyAscii;
  private @Nullable Form form;

  /** The bytes must not change afterwards. */
  PlainText(byte[] buffer, int start, int length) {
    this(buffer, start, length, false);
  }

  private PlainText(byte[] buffer, int start, int length, boolean surelyAscii) {
    this.surelyAscii = surelyAscii;
    this.buffer = buffer;
    this.start = start;
    this.length = length;
  }

  private static byte[] escaped() {
    byte[] table = new byte[0x80];
    for (int character = 0; character < table.length; character++) {
      table[character] = (byte) (character < ' ' || character == '"' || character == '\\' ? 1 : 0);
    }
    return table;
  }

  /** A copy in a buffer with room for it, or null unless the text is ASCII that needs no escape. */
  static @Nullable PlainText ofAscii(char[] text, int from, int length, byte[] buffer, int start) {
    int faults = 0;
    for (int index = 0; index < length; index++) {
      char character = text[from + index];
      faults |= character >> 7 | ESCAPED[character & 0x7f];
      buffer[start + index] = (byte) character;
    }
    return faults == 0 ? new PlainText(buffer, start, length, true) : null;
  }

  /** Plain text with a buffer of its own, if it can be. Half a character has no UTF-8. */
  static JsonNode of(String text) {
    for (int index = 0; index < text.length(); index++) {
      char character = text.charAt(index);
      if (character < ESCAPED.length ? ESCAPED[character] != 0 : Character.isSurrogate(character)) {
        return new TextNode(text);
      }
    }
    byte[] bytes = text.getBytes(UTF_8);
    return new PlainText(bytes, 0, bytes.length);
  }

  /** The form of any value: {@link Form#NONE} unless it is plain text. */
  public static Form formOf(JsonNode value) {
    return value instanceof PlainText plain ? plain.form() : Form.NONE;
  }

  /** In bytes. */
  public int length() {
    return length;
  }

  /** Whether it is plain without decoding that {@link UnicodeForms} would leave it as it is. */
  public boolean isSurelyNormal() {
    return surelyAscii || UnicodeForms.isSurelyNormal(buffer, start, start + length);
  }

  /** The hash of its UTF-8. */
  public long hash(Hasher64 hasher) {
    return hasher.hashBytesToLong(buffer, start, length);
  }

  private Form form() {
    if (form == null) {
      form = Canonical.of(buffer, start, start + length);
    }
    return form;
  }

  /** The value of a {@link Form#WHOLE} or a {@link Form#FRACTION}. */
  public BigDecimal number() {
    return Numbers.normal(
        Canonical.unscaled(buffer, start, start + length),
        form() == Form.WHOLE ? 0 : Canonical.scale(buffer, start + length));
  }

  /**
   * The value for a column of that type, with text as UTF-8. Null leaves it to {@link Conversions},
   * which agrees wherever this has an answer.
   */
  public @Nullable Object as(ColumnType type, ValueReader reader) {
    ColumnType.Kind kind = type.kind();
    int end = start + length;
    if (kind == ColumnType.Kind.TEXT) {
      return Arrays.copyOfRange(buffer, start, end);
    }
    Form seen = form();
    if (!reader.takesAsWritten(seen.isNumber(), seen == Form.FRACTION)) {
      return null;
    }
    if (kind == ColumnType.Kind.BIGINT && seen == Form.WHOLE) {
      return Canonical.unscaled(buffer, start, end);
    }
    if (kind == ColumnType.Kind.DECIMAL && seen.isNumber()) {
      BigDecimal number = number();
      return Conversions.fits(number, type) ? Conversions.scaled(number, type) : null;
    }
    if (kind == ColumnType.Kind.TIMESTAMP && seen == Form.MOMENT) {
      Instant moment = Canonical.moment(buffer, start, end, reader.zone());
      return Conversions.fits(moment) ? moment : null;
    }
    return kind == ColumnType.Kind.DATE && seen == Form.DAY ? Canonical.day(buffer, start) : null;
  }

  void copyTo(byte[] target, int place) {
    System.arraycopy(buffer, start, target, place, length);
  }

  @Override
  public void serialize(JsonGenerator generator, SerializerProvider serializers)
      throws IOException {
    if (generator instanceof UTF8JsonGenerator) {
      generator.writeRawUTF8String(buffer, start, length);
    } else {
      generator.writeString(textValue());
    }
  }

  @Override
  public JsonNodeType getNodeType() {
    return JsonNodeType.STRING;
  }

  @Override
  public JsonToken asToken() {
    return JsonToken.VALUE_STRING;
  }

  @Override
  public String textValue() {
    return new String(buffer, start, length, UTF_8);
  }

  @Override
  public String asText() {
    return textValue();
  }

  @Override
  public boolean asBoolean(boolean otherwise) {
    return TextNode.valueOf(textValue()).asBoolean(otherwise);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof PlainText plain
        && Arrays.equals(
            buffer, start, start + length, plain.buffer, plain.start, plain.start + plain.length);
  }

  @Override
  public int hashCode() {
    return textValue().hashCode();
  }
}
