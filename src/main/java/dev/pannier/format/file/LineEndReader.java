package dev.pannier.format.file;

import java.io.IOException;
import java.io.Reader;

/** Notes whether the text that has passed through it ends with a line end. */
final class LineEndReader extends Reader {
  private final Reader text;
  private char last;

  LineEndReader(Reader text) {
    this.text = text;
  }

  boolean endsWithLineEnd() {
    return last == '\n' || last == '\r';
  }

  @Override
  public int read(char[] buffer, int offset, int length) throws IOException {
    int count = text.read(buffer, offset, length);
    if (count > 0) {
      last = buffer[offset + count - 1];
    }
    return count;
  }

  @Override
  public void close() throws IOException {
    text.close();
  }
}
