package dev.pannier.format.xlsx;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.aalto.stax.InputFactoryImpl;
import dev.pannier.format.MalformedInput;
import dev.pannier.format.MeteredInput;
import dev.pannier.io.Limits;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.codehaus.stax2.XMLInputFactory2;
import org.jspecify.annotations.Nullable;

/**
 * A cursor over the elements of one part of a workbook. It goes by local names, which Strict and
 * Transitional OOXML share.
 */
final class WorkbookXml implements Closeable {
  private static final XMLInputFactory FACTORY = factory();
  private static final Pattern ESCAPE = Pattern.compile("_x(\\p{XDigit}{4})_");

  /** The depth of a sheet's rows. An element at this depth may be as large as a record. */
  private static final int RECORD_DEPTH = 3;

  private final MeteredInput input;
  private final XMLStreamReader reader;
  private int depth;

  /** Stands at the part's root element. */
  WorkbookXml(InputStream part) throws IOException {
    input = new MeteredInput(part);
    try {
      reader = FACTORY.createXMLStreamReader(input);
    } catch (XMLStreamException e) {
      throw diskFault(e);
    }
    nextChild(0);
  }

  private static XMLInputFactory factory() {
    XMLInputFactory factory = new InputFactoryImpl();
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
    // Otherwise a fault in a text shows only when the text is asked for, as an unchecked exception.
    factory.setProperty(XMLInputFactory2.P_LAZY_PARSING, false);
    return factory;
  }

  static MalformedInput damaged(@Nullable Throwable cause) {
    return new MalformedInput(
        0, "this is not a workbook that can be read; save it again as .xlsx", cause);
  }

  /**
   * Moves to the next child of the open element at a depth (1 for the root), or returns false at
   * its end.
   */
  boolean nextChild(int parent) throws IOException {
    while (depth >= parent) {
      if (next() == XMLStreamConstants.START_ELEMENT && depth == parent + 1) {
        return true;
      }
    }
    return false;
  }

  /** Moves to the next such child that has the name. */
  boolean nextChild(int parent, String name) throws IOException {
    while (nextChild(parent)) {
      if (name().equals(name)) {
        return true;
      }
    }
    return false;
  }

  String name() {
    return reader.getLocalName();
  }

  @Nullable String attribute(String name) {
    for (int index = reader.getAttributeCount() - 1; index >= 0; index--) {
      if (reader.getAttributeLocalName(index).equals(name)) {
        return reader.getAttributeValue(index);
      }
    }
    return null;
  }

  String attribute(String name, String absent) {
    return requireNonNullElse(attribute(name), absent);
  }

  int number(String attribute, int absent) {
    String written = attribute(attribute);
    return written == null || written.isEmpty() ? absent : index(written);
  }

  boolean flag(String attribute) {
    return isTrue(attribute(attribute, ""));
  }

  static boolean isTrue(String written) {
    return written.equals("1") || written.equalsIgnoreCase("true");
  }

  static int index(String written) {
    try {
      int index = Integer.parseInt(written.strip());
      if (index < 0) {
        throw damaged(null);
      }
      return index;
    } catch (NumberFormatException e) {
      throw damaged(null);
    }
  }

  /** Reads the current element's text, to its end. */
  String text() throws IOException {
    String first = "";
    StringBuilder all = null;
    for (int element = depth; depth >= element; ) {
      if (next() == XMLStreamConstants.CDATA || reader.isCharacters()) {
        if (first.isEmpty()) {
          first = reader.getText();
        } else {
          all = (all == null ? new StringBuilder(first) : all).append(reader.getText());
          refuseIfLong(all);
        }
      }
    }
    return all == null ? first : all.toString();
  }

  /** Reads a string that may be made of formatted runs, and leaves out its phonetic guide. */
  String richText() throws IOException {
    StringBuilder text = new StringBuilder();
    for (int string = depth; nextChild(string); ) {
      if (name().equals("t") || (name().equals("r") && nextChild(string + 1, "t"))) {
        refuseIfLong(text.append(text()));
      }
    }
    return unescape(text.toString());
  }

  /** The format writes what XML cannot hold, such as a carriage return, as _x000D_. */
  static String unescape(String text) {
    return text.contains("_x") ? ESCAPE.matcher(text).replaceAll(WorkbookXml::character) : text;
  }

  private static String character(MatchResult escape) {
    return Matcher.quoteReplacement(Character.toString(Integer.parseInt(escape.group(1), 16)));
  }

  private static void refuseIfLong(CharSequence text) {
    if (text.length() > Limits.RECORD_BYTES) {
      throw MalformedInput.tooLarge(0);
    }
  }

  private int next() throws IOException {
    int event;
    try {
      event = reader.next();
    } catch (XMLStreamException | RuntimeException e) {
      // The parser meets some broken bytes with an unchecked exception.
      throw diskFault(e);
    }
    if (event == XMLStreamConstants.START_ELEMENT) {
      if (++depth <= RECORD_DEPTH) {
        input.restart();
      }
    } else if (event == XMLStreamConstants.END_ELEMENT) {
      depth--;
    }
    if (depth > Limits.NESTING || event == XMLStreamConstants.END_DOCUMENT) {
      throw damaged(null);
    }
    return event;
  }

  /** Returns a fault of the disk, and throws one of the content. */
  private static IOException diskFault(Exception failure) {
    Throwable cause = failure.getCause();
    if (cause instanceof MeteredInput.Exceeded) {
      throw MalformedInput.tooLarge(0);
    }
    if (cause instanceof IOException disk && cause.getClass() == IOException.class) {
      return disk;
    }
    throw damaged(failure);
  }

  @Override
  public void close() throws IOException {
    input.close();
  }
}
