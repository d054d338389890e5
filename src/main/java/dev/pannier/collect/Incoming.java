package dev.pannier.collect;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * An entry of an extract, reduced to what is stored and compared. It waits in the extract's spool.
 *
 * @param key empty where the kind has none
 * @param scope the partition, parent or listed ID that it belongs to, or empty
 * @param page counts the files, pages or messages of an extract
 * @param text UTF-8: a record's JSON, or what could not be read
 */
record Incoming(
    Kind kind,
    String key,
    String scope,
    long hash,
    @Nullable BigDecimal cursor,
    int pass,
    int page,
    long line,
    ByteBuffer text) {
  enum Kind {
    RECORD,
    /** A record whose flag says that it is deleted. */
    FLAGGED,
    DELETION,
    LISTED,
    /** Every record of the scope is in this extract. */
    COMPLETE_SCOPE,
    /** The scope exists, but was not read. */
    KEPT_SCOPE,
    /** A dead letter, whose reason stands in place of the key. */
    REJECTED
  }

  private static final Kind[] KINDS = Kind.values();
  static final ByteBuffer NO_TEXT = ByteBuffer.allocate(0);

  static Incoming ofScope(Kind kind, String scope) {
    return new Incoming(kind, "", scope, 0, null, 0, 0, 0, NO_TEXT);
  }

  ByteBuffer encode() {
    byte[] keyBytes = key.getBytes(UTF_8);
    byte[] scopeBytes = scope.getBytes(UTF_8);
    byte[] cursorBytes = cursor == null ? NO_TEXT.array() : cursor.unscaledValue().toByteArray();
    ByteBuffer out =
        ByteBuffer.allocate(
            37 + keyBytes.length + scopeBytes.length + cursorBytes.length + text.remaining());
    out.put((byte) kind.ordinal()).putLong(hash).putInt(pass).putInt(page).putLong(line);
    out.putInt(keyBytes.length)
        .put(keyBytes)
        .putInt(scopeBytes.length)
        .put(scopeBytes)
        .putInt(cursorBytes.length)
        .put(cursorBytes);
    return out.put(text.duplicate()).flip();
  }

  static Incoming decode(ByteBuffer in) {
    Kind kind = KINDS[in.get()];
    long hash = in.getLong();
    int pass = in.getInt();
    int page = in.getInt();
    long line = in.getLong();
    String key = string(in, in.getInt());
    String scope = string(in, in.getInt());
    int cursorBytes = in.getInt();
    BigDecimal cursor =
        cursorBytes == 0
            ? null
            : new BigDecimal(
                new BigInteger(in.array(), in.arrayOffset() + in.position(), cursorBytes),
                Cursor.TYPE.scale());
    return new Incoming(
        kind, key, scope, hash, cursor, pass, page, line, in.position(in.position() + cursorBytes));
  }

  private static String string(ByteBuffer in, int length) {
    String text =
        length == 0 ? "" : new String(in.array(), in.arrayOffset() + in.position(), length, UTF_8);
    in.position(in.position() + length);
    return text;
  }

  String json() {
    return string(text.duplicate(), text.remaining());
  }
}
