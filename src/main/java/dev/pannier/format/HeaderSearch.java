package dev.pannier.format;

import dev.pannier.shape.Names;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Tells a table's header from the titles and export details above it. */
final class HeaderSearch {
  private static final int MAX_ROWS_ABOVE = 40;

  private final List<Row> rows;
  private final Reading reading;
  private final int usualSize;
  private final int fullWidth;

  /** Searches the first rows of a file, of which there is at least one. */
  HeaderSearch(List<Row> rows, Reading reading) {
    this.rows = rows;
    this.reading = reading;
    usualSize = usualSize(rows);
    fullWidth =
        rows.stream().filter(row -> row.size() == usualSize).mapToInt(Row::width).max().orElse(0);
  }

  /** The most common number of cells; of two as common, the greater. */
  static int usualSize(List<Row> rows) {
    return rows.stream()
        .collect(Collectors.groupingBy(Row::size, Collectors.counting()))
        .entrySet()
        .stream()
        .max(Map.Entry.<Integer, Long>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
        .map(Map.Entry::getKey)
        .orElse(0);
  }

  /** The header's index among the rows. */
  int find() {
    int named = byNames();
    return named >= 0 ? named : byShape();
  }

  /** The first key field that the row does not name, or null. */
  @Nullable String missingKey(Row row) {
    return reading.keyFields().stream()
        .filter(
            key ->
                IntStream.range(0, row.size())
                    .noneMatch(column -> means(key, name(row, column), column)))
        .findFirst()
        .orElse(null);
  }

  private String name(Row row, int column) {
    return reading.aliases().fieldOf(row.text(column));
  }

  private static boolean means(String key, String header, int column) {
    return Names.closeness(key, List.of(header.isEmpty() ? Header.unnamed(column) : header)) > 0;
  }

  /** How many of the row's cells name columns of the route's earlier files. */
  int knownNames(Row row) {
    return (int)
        IntStream.range(0, row.size())
            .filter(
                column ->
                    !row.text(column).isEmpty()
                        && reading.earlier().column(name(row, column)) != null)
            .count();
  }

  /** The fullest row that names the key, or without a key, mostly known columns. */
  private int byNames() {
    int best = -1;
    int bestScore = 0;
    for (int index = 0; index < Math.min(rows.size(), MAX_ROWS_ABOVE); index++) {
      Row row = rows.get(index);
      boolean named =
          reading.keyFields().isEmpty()
              ? knownNames(row) * 2 > row.filled()
              : missingKey(row) == null;
      int score = named ? row.filled() - row.typed() : 0;
      if (score > bestScore) {
        best = index;
        bestScore = score;
      }
      if (named && row.width() >= fullWidth && (row.typed() == 0 || row.width() > 2)) {
        break;
      }
    }
    return best;
  }

  /** The first row that is no title, if it reads like a header; otherwise the very first. */
  private int byShape() {
    int last = Math.min(rows.size() - 1, MAX_ROWS_ABOVE);
    int index = 0;
    while (index < last && isTitle(index)) {
      index++;
    }
    if (index == 0) {
      return 0;
    }
    Row row = rows.get(index);
    boolean setApart = hasGapAfter(index - 1) || rows.get(index - 1).filled() == 1;
    return row.typed() == 0
            || (setApart && row.typed() < row.filled() && !row.isTyped(0) && row.size() > 2)
        ? index
        : 0;
  }

  private boolean isTitle(int index) {
    Row row = rows.get(index);
    boolean narrow = row.width() < fullWidth;
    if (row.size() < usualSize && narrow) {
      return true;
    }
    if (row.filled() == 1) {
      return fullWidth > 2
          || (fullWidth == 2 && narrow && (hasGapAfter(index) || isDetail(rows.get(index + 1))));
    }
    return isDetail(row) || (narrow && row.filled() == 2 && isFollowedByGap(index));
  }

  /** A line such as "Exported:, 2026-01-15". */
  private static boolean isDetail(Row row) {
    return row.width() == 2 && !row.isTyped(0) && (row.text(0).endsWith(":") || row.isTyped(1));
  }

  /** Whether the narrow rows from here on end at a blank row. */
  private boolean isFollowedByGap(int start) {
    for (int index = start;
        index + 1 < rows.size() && rows.get(index).width() < fullWidth;
        index++) {
      if (hasGapAfter(index)) {
        return true;
      }
    }
    return false;
  }

  boolean hasGapAfter(int index) {
    return rows.get(index + 1).line() > rows.get(index).line() + 1;
  }
}
