package dev.pannier.format.csv;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.PushbackReader;
import java.io.Reader;

/**
 * Takes escaped characters past FastCSV, which knows no escape character. Each is replaced by a
 * lone low surrogate, which no decoder gives, and restored once its field has been split off.
 */
final class Escapes {
  private static final char FIRST_PLACEHOLDER = '\udc00';

  private final char escape;

  /** What may follow the escape character. Before anything else it is text, as in C:\data. */
  private final String written;

  private final String meant;

  /**
   * @param quoted whether the text has quotes. Database dumps have none, and write \n, \r and \t
   */
  Escapes(char escape, char delimiter, char quote, boolean quoted) {
    this.escape = escape;
    String literal = "\n\r" + escape + delimiter + quote;
    boolean dump = escape == '\\' && !quoted;
    written = literal + (dump ? "nrt" : "");
    meant = literal + (dump ? "\n\r\t" : "");
  }

  Reader hide(Reader text) {
    return new Hiding(new PushbackReader(new BufferedReader(text)));
  }

  /** Whether the field is the \N that databases write for null. */
  boolean isNull(String field) {
    return field.length() == 2 && field.charAt(0) == escape && field.charAt(1) == 'N';
  }

  /** How many of the file's line breaks are hidden in the field. */
  long lineBreaks(String field) {
    return field.codePoints().filter(character -> character == FIRST_PLACEHOLDER).count();
  }

  String restore(String field) {
    StringBuilder text = new StringBuilder(field.length());
    field.codePoints().map(this::restore).forEach(text::appendCodePoint);
    return text.toString();
  }

  private int restore(int character) {
    int index = character - FIRST_PLACEHOLDER;
    return index >= 0 && index < meant.length() ? meant.charAt(index) : character;
  }

  private final class Hiding extends Reader {
    private final PushbackReader text;

    Hiding(PushbackReader text) {
      this.text = text;
    }

    @Override
    public int read(char[] buffer, int offset, int length) throws IOException {
      int count = text.read(buffer, offset, length);
      int end = offset + count;
      int kept = offset;
      int place = offset;
      while (place < end) {
        char character = buffer[place++];
        int index = -1;
        if (character == escape) {
          index = place < end ? written.indexOf(buffer[place]) : escapedNext();
        }
        buffer[kept++] = index < 0 ? character : (char) (FIRST_PLACEHOLDER + index);
        place += index < 0 ? 0 : 1;
      }
      return count < 0 ? count : kept - offset;
    }

    /** Takes the character after the buffer if it can be escaped, and gives its index. */
    private int escapedNext() throws IOException {
      int next = text.read();
      int index = written.indexOf(next);
      if (index < 0 && next >= 0) {
        text.unread(next);
      }
      return index;
    }

    @Override
    public void close() throws IOException {
      text.close();
    }
  }
}
