package dev.pannier.format;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pannier.collect.Entry;
import dev.pannier.shape.Spelling;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.SequenceReader;

/** Delimited text. */
final class CsvFile {
  private static final int SAMPLE_CHARACTERS = 128 << 10;
  private static final List<String> DELIMITERS = List.of("\t", ";", "|", ",");
  private static final Pattern HINT =
      Pattern.compile("(?i)\"?sep=([^\"\\r\\n])\"?[,;\\t ]*(?=[\\r\\n])");

  /**
   * A last row of our own. The parser ends an open quote silently at the end of the text, and then
   * this row is not the last that it returns. No decoder gives a lone surrogate.
   */
  private static final String END = "\udfff";

  /** How well a delimiter explains the start of a file. */
  private record Fit(
      String delimiter, boolean hasKey, boolean table, long regularRows, int columns) {
    static final Comparator<Fit> BEST_LAST =
        Comparator.comparing(Fit::hasKey)
            .thenComparing(Fit::table)
            .thenComparing(Fit::regularRows)
            .thenComparing(Fit::columns);
  }

  private CsvFile() {}

  static Spelling read(
      Reader text, MeteredInput meter, String usual, Reading reading, Consumer<Entry> entries)
      throws IOException {
    StringWriter start = new StringWriter();
    IOUtils.copyLarge(text, start, 0, SAMPLE_CHARACTERS);
    String sample = start.toString();
    String delimiter = reading.options().delimiter();
    Matcher hint = HINT.matcher(sample);
    if (hint.lookingAt()) {
      delimiter = requireNonNullElse(delimiter, hint.group(1));
      sample = sample.substring(hint.end());
    }
    if (delimiter == null) {
      delimiter = detect(sample, usual, reading);
    }
    CsvRows rows =
        new CsvRows(
            new SequenceReader(new StringReader(sample), text, new StringReader("\n" + END)),
            delimiter);
    Table table = new Table(reading, delimiter, entries);
    Row row = requireNonNull(rows.next());
    for (Row next = rows.next(); next != null; next = rows.next()) {
      meter.restart();
      table.add(row);
      row = next;
    }
    if (row.size() > 1 || !row.cells().get(0).asText().equals(END)) {
      throw new Malformed(row.line(), "a quote is not closed before the end of the file");
    }
    return table.finish();
  }

  private static String detect(String sample, String usual, Reading reading) throws IOException {
    List<String> others =
        DELIMITERS.stream()
            .filter(other -> !other.equals(usual) && sample.contains(other))
            .toList();
    if (others.isEmpty()) {
      return usual;
    }
    Fit best = fit(sample, usual, reading);
    for (String other : others) {
      Fit fit = fit(sample, other, reading);
      best = Fit.BEST_LAST.compare(fit, best) > 0 ? fit : best;
    }
    return best.delimiter();
  }

  private static Fit fit(String sample, String delimiter, Reading reading) throws IOException {
    List<Row> rows = new ArrayList<>();
    CsvRows parser = new CsvRows(new StringReader(sample), delimiter);
    Integer stated = reading.options().headerRow();
    try {
      for (Row row = parser.next();
          row != null && rows.size() < Table.SAMPLE_ROWS;
          row = parser.next()) {
        if (stated == null || row.line() >= stated) {
          rows.add(row);
        }
      }
    } catch (Malformed e) {
      // A wrong delimiter trips over quotes. The right one meets the fault again, and reports it.
    }
    if (rows.isEmpty()) {
      return new Fit(delimiter, false, false, 0, 0);
    }
    HeaderSearch search = new HeaderSearch(rows, reading);
    int index = stated == null ? search.find() : 0;
    Row header = rows.get(index);
    List<Row> table = rows.subList(index, rows.size());
    long regular =
        table.stream()
            .filter(row -> row.size() >= header.width() && row.width() <= header.size())
            .count();
    return new Fit(
        delimiter,
        search.missingKey(header) == null,
        header.size() > 1 && regular * 2 >= table.size(),
        regular,
        header.size());
  }
}
