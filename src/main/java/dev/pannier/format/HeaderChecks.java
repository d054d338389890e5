package dev.pannier.format;

import dev.pannier.shape.Style;
import dev.pannier.shape.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Refuses a table whose header is not one row of the expected names. */
final class HeaderChecks {
  private static final Pattern UNIT =
      Pattern.compile(
          "\\(.*\\)|\\[.*]|[%\\p{Sc}]|°[CF]?|EUR|USD|GBP|CHF|JPY|[kmc]?[gml]|m?s|min|h|k?Wh?|pcs|units?");

  private HeaderChecks() {}

  /** Checks the row at the index, among the first rows of a file. */
  static void check(HeaderSearch search, List<Row> rows, int index, Reading reading) {
    Row header = rows.get(index);
    if (IntStream.range(0, header.size())
        .anyMatch(column -> header.text(column).indexOf('\0') >= 0)) {
      throw new Malformed(
          header.line(),
          "the header holds NUL bytes. If the file is text, set encoding, such as utf-16le");
    }
    String missing = search.missingKey(header);
    if (missing != null) {
      throw new Malformed(
          header.line(),
          "the header has no column '"
              + missing
              + "', which primary_key names. If this is the right file, check header_row and"
              + " delimiter; if not, include keeps such files out");
    }
    if (reading.keyFields().isEmpty()
        && !reading.earlier().columns().isEmpty()
        && search.knownNames(header) == 0) {
      throw new Malformed(
          header.line(),
          "the header shares no column with the route's earlier files. If this is the right file,"
              + " check header_row and delimiter; if not, include keeps such files out");
    }
    if (reading.options().headerRow() == null) {
      checkFound(search, rows, index, reading);
    }
  }

  private static void checkFound(HeaderSearch search, List<Row> rows, int index, Reading reading) {
    Row header = rows.get(index);
    if (header.typed() == header.filled()) {
      throw new Malformed(
          header.line(),
          "this row holds values, not column names. Add a header, or set header_row: "
              + header.line()
              + " if it is one");
    }
    if (index > 0) {
      Row above = rows.get(index - 1);
      if (!search.hasGapAfter(index - 1)
          && above.filled() >= header.filled()
          && above.typed() > 0) {
        throw new Malformed(
            header.line(),
            "the header has what looks like data above it. Set header_row: "
                + header.line()
                + " to skip those rows");
      }
    }
    if (index + 1 < rows.size() && reading.keyFields().isEmpty()) {
      Row below = rows.get(index + 1);
      int blanks = below.width() - header.filled();
      if (blanks >= 2
          && blanks >= header.filled()
          && below.filled() == below.width()
          && below.typed() == 0) {
        throw secondHeaderRow(below);
      }
    }
  }

  /** Whether the first row of data has only words, where the rows below have numbers or dates. */
  static boolean beginsWithLabels(List<Row> data, Header header, Reading reading) {
    Row first = data.get(0);
    List<Row> below = data.stream().skip(1).filter(header::fits).toList();
    if (!header.fits(first) || first.typed() > 0) {
      return false;
    }
    List<String> labels = new ArrayList<>();
    for (int column = 0; column < header.allNames().size(); column++) {
      if (isWord(first.text(column), reading)
          && holdsTypedValues(below, column, reading)
          && reading.expected(header.allNames().get(column)) != Style.Content.TEXT) {
        labels.add(first.text(column));
      }
    }
    return labels.size() > 1
        || (labels.size() == 1
            && ((first.filled() == 1 && header.allNames().size() > 1)
                || UNIT.matcher(labels.get(0)).matches()));
  }

  /** Codes such as 00501 and A17 are data, even above numbers. */
  private static boolean isWord(String text, Reading reading) {
    return !isMissing(text, reading) && text.chars().filter(Character::isDigit).count() <= 1;
  }

  private static boolean holdsTypedValues(List<Row> rows, int column, Reading reading) {
    List<Row> filled = rows.stream().filter(row -> !isMissing(row.text(column), reading)).toList();
    return !filled.isEmpty()
        && filled.stream().filter(row -> row.isTyped(column)).count() * 10 >= filled.size() * 9L;
  }

  private static boolean isMissing(String text, Reading reading) {
    return Words.isNotAvailable(text) || reading.options().nullValues().contains(text);
  }

  static Malformed secondHeaderRow(Row row) {
    return new Malformed(
        row.line(),
        "this looks like a row of units or a second header row, not like data. Set header_row to"
            + " the row with the column names; units below it are then set aside as a dead letter."
            + " If it is data, declare those columns as text");
  }
}
