package dev.pannier.format.table;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summarizingLong;

import dev.pannier.format.ReadContext;
import dev.pannier.values.Names;
import java.util.Comparator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells a table's header from the titles and export details above it. */
public final class HeaderSearch {
  static final int MAX_ROWS_ABOVE = 40;

  private final List<CellRow> rows;
  private final ReadContext context;
  private final int usualSize;
  private final int fullWidth;

  /** Searches the first rows of a file, of which there is at least one. */
  public HeaderSearch(List<CellRow> rows, ReadContext context) {
    this.rows = rows;
    this.context = context;
    usualSize = usualSize(rows);
    Stream<CellRow> usual = rows.stream().filter(row -> row.size() == usualSize);
    fullWidth = usual.mapToInt(CellRow::width).max().orElse(0);
  }

  /**
   * The number of cells in the table's rows; of two as likely, the greater. Full rows count for
   * more, since a short table may have more titles and notes than records. One row is no table.
   */
  static int usualSize(List<CellRow> rows) {
    ToLongFunction<CellRow> weight = row -> (long) row.filled() * row.filled();
    Map<Integer, LongSummaryStatistics> weights =
        rows.stream().collect(groupingBy(CellRow::size, summarizingLong(weight)));
    Comparator<Map.Entry<Integer, LongSummaryStatistics>> byWeight =
        Map.Entry.comparingByValue(Comparator.comparingLong(all -> all.getSum() - all.getMax()));
    return weights.entrySet().stream()
        .max(byWeight.thenComparing(Map.Entry::getKey))
        .map(Map.Entry::getKey)
        .orElse(0);
  }

  /** The header's index among the rows. */
  public int find() {
    int named = byNames();
    return named >= 0 ? named : byShape();
  }

  /** What speaks for and against the row at this index as the header. */
  HeaderEvidence evidence(int index) {
    CellRow row = rows.get(index);
    int known = knownNames(row);
    boolean keyed = !context.keyFields().isEmpty() && missingKey(row) == null;
    boolean mostlyKnown = known * 2 > row.filled() - row.typed() && known > 0;
    return new HeaderEvidence(row, profile(index, rows.size()), keyed, mostlyKnown);
  }

  /** Of the rows that would fit the row at this index, up to the end. */
  private ColumnProfile profile(int index, int end) {
    CellRow header = rows.get(index);
    int size = Math.max(header.size(), fullWidth);
    int fewest = Math.min(usualSize, header.width());
    Stream<CellRow> below = rows.subList(index + 1, end).stream();
    List<CellRow> fitting =
        below.filter(row -> row.width() <= size && row.size() >= fewest).toList();
    return new ColumnProfile(fitting, size, context);
  }

  /** The first key field that the row does not name, or null. */
  public @Nullable String missingKey(CellRow row) {
    return context.keyFields().stream()
        .filter(key -> IntStream.range(0, row.size()).noneMatch(column -> names(row, column, key)))
        .findFirst()
        .orElse(null);
  }

  private boolean names(CellRow row, int column, String key) {
    String header = context.aliases().fieldOf(row.text(column));
    return Names.closeness(key, List.of(header.isEmpty() ? Header.unnamed(column) : header)) > 0;
  }

  /** How many of the row's cells name columns of the route's earlier files. */
  int knownNames(CellRow row) {
    Stream<String> names = row.texts().stream().map(context.aliases()::fieldOf);
    return (int) names.filter(name -> context.earlier().column(name) != null).count();
  }

  /** The fullest row that names the key, or without a key, mostly known columns. */
  private int byNames() {
    int best = -1;
    int bestScore = 0;
    for (int index = 0; index < Math.min(rows.size(), MAX_ROWS_ABOVE); index++) {
      CellRow row = rows.get(index);
      boolean keyed = !context.keyFields().isEmpty();
      boolean named = keyed ? missingKey(row) == null : knownNames(row) * 2 > row.filled();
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

  /** The first row that is no title. It may turn out to be data. */
  private int byShape() {
    int last = Math.min(rows.size() - 1, MAX_ROWS_ABOVE);
    int index = 0;
    while (index < last && isTitle(index)) {
      index++;
    }
    int later = belowDetails(index, last);
    if (later >= 0) {
      return later;
    }
    return index > 0 && evidence(index).looksLikeData() ? topOfTable(index) : index;
  }

  /** A row of names after a blank line, below details that are as wide as the table; or -1. */
  private int belowDetails(int start, int last) {
    for (int index = start + 1; index < last; index++) {
      if (hasGapAfter(index - 1)) {
        ColumnProfile above = profile(start, index);
        if (above.records().size() > 1 && above.hasTypedColumn()) {
          return -1;
        }
        CellRow row = rows.get(index);
        if (above.sample().stream().anyMatch(detail -> detail.filled() > 1)
            && row.width() >= fullWidth
            && row.typed() == 0
            && !row.texts().equals(rows.get(start).texts())
            && profile(index, rows.size()).readsAsNames(row)) {
          return index;
        }
      }
    }
    return -1;
  }

  /** Goes up from a row of data, to a header passed over for its blank or missing names. */
  private int topOfTable(int data) {
    int index = data;
    while (index > 0
        && !hasGapAfter(index - 1)
        && rows.get(index - 1).typed() > 0
        && rows.get(index - 1).width() >= fullWidth) {
      index--;
    }
    if (index == 0 || hasGapAfter(index - 1)) {
      return index;
    }
    CellRow above = rows.get(index - 1);
    boolean isName = index == 1 && above.filled() == 1 && NoteWording.words(above.text(0)) == 1;
    boolean hasNames = above.width() > 1 && !isDetail(above) && !above.hasDate();
    return hasNames || isName ? index - 1 : index;
  }

  private boolean isTitle(int index) {
    CellRow row = rows.get(index);
    boolean narrow = row.width() < fullWidth;
    if (row.size() < usualSize && narrow) {
      return true;
    }
    if (row.filled() == 1) {
      return fullWidth > 2 || (narrow && isAboveTwoNames(index)) || isAboveOneName(index);
    }
    if (row.spaced() && row.typed() == 0 && !rows.get(index + 1).spaced() && isProse(index)) {
      return true;
    }
    if (narrow) {
      return isDetail(row) || (row.hasDate() && !row.isTyped(0)) || isFollowedByGap(index);
    }
    return isDetail(row)
        && (row.text(0).endsWith(":")
            || hasGapAfter(index)
            || profile(index, rows.size()).differs(row, 1))
        && namesFollow(index);
  }

  /** A title that its commas have split, above rows that have no space after theirs. */
  private boolean isProse(int index) {
    return rows.get(index).size() != usualSize
        || ((hasGapAfter(index) || NoteWording.isNote(rows.get(index).text(0)))
            && namesFollow(index));
  }

  /** In a table of two columns, one cell may as well be a header whose second name is blank. */
  private boolean isAboveTwoNames(int index) {
    return hasGapAfter(index) || isDetail(rows.get(index + 1)) || namesFollow(index);
  }

  private boolean isAboveOneName(int index) {
    return fullWidth == 1
        && hasGapAfter(index)
        && index + 2 < rows.size()
        && !hasGapAfter(index + 1)
        && evidence(index + 1).isCertain();
  }

  /** Whether the next row that is neither a title nor a detail is a row of names. */
  private boolean namesFollow(int index) {
    return IntStream.range(index + 1, Math.min(rows.size(), MAX_ROWS_ABOVE))
        .filter(next -> rows.get(next).width() >= fullWidth && !isDetail(rows.get(next)))
        .limit(1)
        .anyMatch(next -> evidence(next).isCertain() || isBelowLabels(index, next));
  }

  /** A table of texts has nothing to show its header by, but a colon marks the details above it. */
  private boolean isBelowLabels(int index, int next) {
    return rows.get(index).text(0).endsWith(":") && hasGapAfter(next - 1);
  }

  /** A line such as "Exported:, 2026-01-15". */
  private static boolean isDetail(CellRow row) {
    return row.width() == 2
        && row.start() == 0
        && !row.isTyped(0)
        && (row.text(0).endsWith(":") || row.isTyped(1));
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

  private boolean hasGapAfter(int index) {
    return rows.get(index + 1).isApartFrom(rows.get(index));
  }
}
