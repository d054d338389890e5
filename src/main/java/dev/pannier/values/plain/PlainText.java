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
import dev.pannier.values.Numbers;
import dev.pannier.values.UnicodeForms;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A JSON string that needs no escape, held as UTF-8 in a buffer that many may share. Those bytes
 * are also its JSON, so most of a file's cells reach the warehouse without being converted. Any
 * other string is a {@link TextNode}. The two read, hash and load alike, but are never equal.
 */
public final class PlainText extends ValueNode {
  private static final long serialVersionUID = 1;

  /** By ASCII character, 1 where JSON escapes it. */
  private static final byte[] ESCAPED = escaped();

  private final byte[] buffer;
  private final int start;
  private final int length;
  private final boolean surelyAscii;
  private @Nullable Canonical form;

  /** The bytes must not change afterwards. */
  public PlainText(byte[] buffer, int start, int length) {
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
  public static JsonNode of(String text) {
    for (int index = 0; index < text.length(); index++) {
      char character = text.charAt(index);
      if (character < ESCAPED.length ? ESCAPED[character] != 0 : Character.isSurrogate(character)) {
        return new TextNode(text);
      }
    }
    byte[] bytes = text.getBytes(UTF_8);
    return new PlainText(bytes, 0, bytes.length);
  }

  /** The form of any value: {@link Canonical#NONE} unless it is plain text. */
  public static Canonical formOf(JsonNode value) {
    return value instanceof PlainText plain ? plain.form() : Canonical.NONE;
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

  public Canonical form() {
    if (form == null) {
      form = Canonical.of(buffer, start, start + length);
    }
    return form;
  }

  /** The value of a {@link Canonical#WHOLE}. */
  public long whole() {
    return Canonical.unscaled(buffer, start, start + length);
  }

  /** The value of a {@link Canonical#WHOLE} or a {@link Canonical#FRACTION}. */
  public BigDecimal number() {
    return Numbers.normal(
        whole(), form() == Canonical.WHOLE ? 0 : Canonical.scale(buffer, start + length));
  }

  /** The value of a {@link Canonical#DAY}. */
  public LocalDate day() {
    return Canonical.day(buffer, start);
  }

  /** The value of a {@link Canonical#MOMENT}, which is in this zone unless it says otherwise. */
  public Instant moment(ZoneId zone) {
    return Canonical.moment(buffer, start, start + length, zone);
  }

  public byte[] utf8() {
    return Arrays.copyOfRange(buffer, start, start + length);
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
