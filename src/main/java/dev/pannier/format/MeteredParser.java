package dev.pannier.format;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import java.io.IOException;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * Stops a JSON tree from filling the heap. Small objects take twenty times the room of their text,
 * so a record that is past the size limit could otherwise exhaust a small heap before it gets
 * there.
 */
final class MeteredParser extends JsonParserDelegate {
  private static final long MAX_TREE_BYTES = Runtime.getRuntime().maxMemory() / 3;
  private static final int CONTAINER_BYTES = 160;
  private static final int TOKEN_BYTES = 32;

  private long treeBytes;

  MeteredParser(JsonParser parser) {
    super(parser);
  }

  /** Counts from here, for the next record. */
  void restart() {
    treeBytes = 0;
  }

  @Override
  public @Nullable JsonToken nextToken() throws IOException {
    JsonToken token = delegate.nextToken();
    treeBytes += token != null && token.isStructStart() ? CONTAINER_BYTES : TOKEN_BYTES;
    if (treeBytes > MAX_TREE_BYTES) {
      long line = currentLocation().getLineNr();
      throw new Malformed(
          line,
          "a record has more values than fit in a third of the heap, or is larger than the limit of"
              + " 16 MB. Give Java more, as in JAVA_OPTS=-Xmx2g");
    }
    return token;
  }

  /** An exponent has a limit too, past which Jackson throws unchecked, and quotes the number. */
  @Override
  public BigDecimal getDecimalValue() throws IOException {
    try {
      return delegate.getDecimalValue();
    } catch (NumberFormatException e) {
      throw new StreamConstraintsException("Number out of range");
    }
  }
}
