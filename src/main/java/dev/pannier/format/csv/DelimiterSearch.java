package dev.pannier.format.csv;

import dev.pannier.format.MalformedInput;
import dev.pannier.format.ReadContext;
import dev.pannier.format.table.CellRow;
import dev.pannier.format.table.HeaderSearch;
import dev.pannier.format.table.TableReader;
import dev.pannier.format.table.TableStart;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Finds the delimiter that best explains the start of a file. */
final class DelimiterSearch {
  private static final List<String> DELIMITERS = List.of("\t", ";", "|", ",");

  /**
   * @param named whether the table has the key's column, or as many columns as `header` names
   * @param split whether at most half of the cells are unsplit
   * @param unsplitCells texts that hold another delimiter
   */
  private record Fit(
      String delimiter,
      boolean named,
      boolean table,
      boolean split,
      long regularRows,
      int columns,
      long unsplitCells) {
    static final Comparator<Fit> BEST_LAST =
        Comparator.comparing(Fit::named)
            .thenComparing(Fit::table)
            .thenComparing(Fit::split)
            .thenComparing(Fit::regularRows)
            .thenComparing(Fit::unsplitCells, Comparator.reverseOrder())
            .thenComparing(Fit::columns);
  }

  private DelimiterSearch() {}

  static String find(String sample, String usual, ReadContext context) throws IOException {
    List<String> others =
        DELIMITERS.stream()
            .filter(other -> !other.equals(usual) && sample.contains(other))
            .filter(other -> !other.equals(context.options().quote()))
            .toList();
    if (others.isEmpty()) {
      return usual;
    }
    Fit best = fit(sample, usual, context);
    for (String other : others) {
      Fit fit = fit(sample, other, context);
      best = Fit.BEST_LAST.compare(fit, best) > 0 ? fit : best;
    }
    return best.delimiter();
  }

  private static Fit fit(String sample, String delimiter, ReadContext context) throws IOException {
    List<CellRow> rows = firstRows(sample, delimiter, context);
    if (rows.isEmpty()) {
      return new Fit(delimiter, false, false, false, 0, 0, 0);
    }
    HeaderSearch search = new HeaderSearch(rows, context);
    boolean given = !context.options().header().isEmpty();
    int index = given || context.options().headerRow() != null ? 0 : search.find();
    CellRow header = given ? TableStart.givenHeader(context) : rows.get(index);
    List<CellRow> table = withoutNotes(rows.subList(index, rows.size()), header);
    List<CellRow> regular =
        table.stream()
            .filter(row -> row.size() >= header.width() && row.width() <= header.size())
            .toList();
    List<String> cells = regular.stream().flatMap(row -> row.texts().stream()).toList();
    long unsplit =
        cells.stream()
            .filter(text -> DELIMITERS.stream().anyMatch(text::contains))
            .filter(text -> !CellRow.Kind.of(text).isTyped())
            .count();
    boolean isTable = header.size() > 1 && !regular.isEmpty() && regular.size() * 2 >= table.size();
    boolean named = given ? !regular.isEmpty() : search.missingKey(header) == null;
    boolean split = isTable && unsplit * 2 <= cells.size();
    return new Fit(delimiter, named, isTable, split, regular.size(), header.size(), unsplit);
  }

  /** Notes speak for no delimiter, whether it leaves them whole or splits them at their commas. */
  private static List<CellRow> withoutNotes(List<CellRow> table, CellRow header) {
    if (header.size() == 1) {
      return table;
    }
    boolean unspaced = table.stream().anyMatch(row -> row.size() > 1 && !row.spaced());
    return table.stream().filter(row -> row.size() > 1 && !(unspaced && row.spaced())).toList();
  }

  private static List<CellRow> firstRows(String sample, String delimiter, ReadContext context)
      throws IOException {
    List<CellRow> rows = new ArrayList<>();
    Integer stated = context.options().headerRow();
    try {
      CsvRows parser =
          new CsvRows(new StringReader(sample), CsvDialect.of(delimiter, context.options()));
      for (CellRow row = parser.next();
          row != null && rows.size() < TableReader.SAMPLE_ROWS;
          row = parser.next()) {
        if (stated == null || row.line() >= stated) {
          rows.add(row);
        }
      }
    } catch (MalformedInput e) {
      // A wrong delimiter trips over quotes. The right one meets the fault again, and reports it.
    }
    return rows;
  }
}
