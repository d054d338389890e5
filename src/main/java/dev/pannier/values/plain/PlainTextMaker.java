package dev.pannier.values.plain;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import org.jspecify.annotations.Nullable;

/** Makes the strings of a text file into {@link PlainText}, many to a buffer. */
public final class PlainTextMaker {
  private static final int SHARED_BYTES = 16 << 10;

  private byte[] shared = {};
  private int used;

  /** A JSON string of these characters, which are copied. */
  public JsonNode text(char[] characters, int from, int length) {
    if (length > SHARED_BYTES) {
      return new TextNode(new String(characters, from, length));
    }
    PlainText ascii = shared(characters, from, length);
    return ascii != null ? ascii : PlainText.of(new String(characters, from, length));
  }

  private @Nullable PlainText shared(char[] characters, int from, int length) {
    if (length > shared.length - used) {
      shared = new byte[SHARED_BYTES];
      used = 0;
    }
    used += length;
    return PlainText.ofAscii(characters, from, length, shared, used - length);
  }
}
