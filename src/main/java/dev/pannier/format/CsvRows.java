package dev.pannier.format;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.RecordType;
import dev.pannier.common.Limits;
import dev.pannier.shape.PlainTextMaker;
import dev.pannier.shape.Words;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Splits text into rows with FastCSV. Blank rows are left out. */
final class CsvRows extends CsvCallbackHandler<Row> {
  private static final char[] NULL = Row.NULL_WORD.asText().toCharArray();

  private final Iterator<Row> rows;
  private final PlainTextMaker maker = new PlainTextMaker();
  private List<JsonNode> cells = new ArrayList<>();
  private long line;
  private boolean blank;

  CsvRows(Reader text, String delimiter) {
    rows =
        CsvReader.builder()
            .fieldSeparator(delimiter)
            .trimWhitespacesAroundQuotes(true)
            .allowExtraFields(true)
            .allowMissingFields(true)
            .maxBufferSize(Limits.RECORD_BYTES)
            .build(this, text)
            .iterator();
  }

  /** The next row, or null after the last. */
  @Nullable Row next() throws IOException {
    try {
      return rows.hasNext() ? rows.next() : null;
    } catch (UncheckedIOException e) {
      if (e.getCause() instanceof MeteredInput.Exceeded) {
        throw tooLarge();
      }
      throw requireNonNull(e.getCause());
    } catch (CsvParseException e) {
      if (e.getCause() instanceof Malformed malformed) {
        throw malformed;
      }
      if (String.valueOf(e.getCause()).contains("buffer size")) {
        throw tooLarge();
      }
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      // The library's message quotes the text, so it is not passed on.
      throw new Malformed(
          line,
          "text follows a closing quote. A quote is not closed, a quote inside quotes is not"
              + " doubled, or delimiter must be set");
    }
  }

  private Malformed tooLarge() {
    return new Malformed(line, Malformed.tooLarge(line).getMessage() + "; is a quote not closed?");
  }

  @Override
  protected void beginRecord(long startingLine) {
    line = startingLine;
    blank = true;
    cells.clear();
  }

  @Override
  protected void addField(char[] buffer, int offset, int length, boolean quoted) {
    // One more than the limit leaves room for a trailing separator.
    if (cells.size() > Limits.COLUMNS) {
      throw Malformed.tooWide(line);
    }
    int start = offset;
    int end = offset + length;
    while (!quoted && start < end && Words.isSpace(buffer[start])) {
      start++;
    }
    while (!quoted && end > start && Words.isSpace(buffer[end - 1])) {
      end--;
    }
    if (start == end) {
      cells.add(NullNode.instance);
      return;
    }
    blank = false;
    boolean nullWord =
        !quoted
            && end - start == NULL.length
            && Arrays.equals(buffer, start, end, NULL, 0, NULL.length);
    cells.add(nullWord ? Row.NULL_WORD : maker.text(buffer, start, end - start));
  }

  @Override
  protected @Nullable Row buildRecord() {
    if (blank) {
      return null;
    }
    Row row = new Row(line, cells);
    cells = new ArrayList<>(row.size());
    return row;
  }

  @Override
  protected RecordType getRecordType() {
    return RecordType.DATA;
  }

  @Override
  protected int getFieldCount() {
    return cells.size();
  }

  @Override
  protected void setComment(char[] buffer, int offset, int length) {
    throw new IllegalStateException("comments are not turned on");
  }

  @Override
  protected void setEmpty() {
    blank = true;
  }
}
