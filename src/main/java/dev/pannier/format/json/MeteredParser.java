package dev.pannier.format.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.JsonTokenId;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import dev.pannier.format.MalformedInput;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * Stops a JSON tree from filling the heap. Small objects take twenty times the room of their text,
 * so a record that is past the size limit could otherwise exhaust a small heap before it gets
 * there. It also reads the NaN and Infinity that standard JSON lacks.
 */
final class MeteredParser extends JsonParserDelegate {
  private static final long MAX_TREE_BYTES = Runtime.getRuntime().maxMemory() / 3;
  private static final int CONTAINER_BYTES = 160;
  private static final int TOKEN_BYTES = 32;

  private long treeBytes;

  MeteredParser(JsonParser parser) {
    super(JsonRecords.allowingNan(parser));
  }

  boolean isHalfFull() {
    return treeBytes > MAX_TREE_BYTES / 2;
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
      throw new MalformedInput(
          currentLocation().getLineNr(),
          "a record has more values than fit in a third of the heap, or is larger than the limit of"
              + " 16 MB. Give Java more, as in JAVA_OPTS=-Xmx2g");
    }
    return standard(token);
  }

  @Override
  public @Nullable JsonToken currentToken() {
    return standard(delegate.currentToken());
  }

  @Override
  public int currentTokenId() {
    JsonToken token = currentToken();
    return token == null ? JsonTokenId.ID_NO_TOKEN : token.id();
  }

  /** Python writes NaN for a missing number. An infinity is a value, which in JSON is text. */
  private @Nullable JsonToken standard(@Nullable JsonToken token) {
    try {
      if (token != JsonToken.VALUE_NUMBER_FLOAT || !delegate.isNaN()) {
        return token;
      }
      return Double.isNaN(delegate.getDoubleValue())
          ? JsonToken.VALUE_NULL
          : JsonToken.VALUE_STRING;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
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
