package dev.pannier.format.table;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.pannier.format.MalformedInput;
import dev.pannier.format.ReadContext;
import dev.pannier.format.table.CellRow.Kind;
import dev.pannier.io.Limits;
import dev.pannier.record.RawRecord;
import dev.pannier.shape.Aliases;
import dev.pannier.values.Names;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A table's columns: their names, and which rows fit them. */
public final class Header {
  private final CellRow row;
  private final List<String> allNames;
  private final int fewestCells;
  private final int mostCells;

  /** Columns with no name and no value so far, such as a trailing separator makes. */
  private int[] unused;

  private List<String> names;

  /**
   * @param sample the first rows of data
   * @param grid whether rows end at their last value, as a workbook's do
   */
  Header(CellRow row, List<CellRow> sample, boolean grid, Aliases aliases) {
    this.row = row;
    int longest = sample.stream().mapToInt(CellRow::size).max().orElse(0);
    int size = grid ? Math.max(row.size(), longest) : row.size();
    fewestCells = grid ? 0 : fewestCells(row, sample);
    mostCells = mostCells(size, sample);
    allNames = aliases.apply(distinctNames(row, size));
    List<CellRow> fitting = sample.stream().filter(this::fits).toList();
    unused =
        IntStream.range(0, size)
            .filter(column -> row.text(column).isEmpty())
            .filter(column -> fitting.stream().allMatch(data -> data.text(column).isEmpty()))
            .toArray();
    names = List.copyOf(withoutUnused(new ArrayList<>(allNames)));
    if (names.size() > Limits.COLUMNS) {
      throw MalformedInput.tooWide(row.line());
    }
  }

  /**
   * Rows may leave out empty columns at the end. If those have names, a row must show that they are
   * the empty ones: otherwise any field could be the one that is missing.
   */
  private static int fewestCells(CellRow header, List<CellRow> sample) {
    List<CellRow> whole = sample.stream().filter(data -> data.size() == header.size()).toList();
    int used = whole.stream().mapToInt(CellRow::width).max().orElse(header.width());
    return used < header.width() ? Math.max(used, Math.min(2, header.width())) : used;
  }

  /**
   * Rows may end in more delimiters than the header. A delimiter inside a value can look the same,
   * so it must be the file's habit, or leave a number or a date in its place at the end.
   */
  private static int mostCells(int size, List<CellRow> sample) {
    List<CellRow> longer =
        sample.stream().filter(data -> data.size() > size && data.width() <= size).toList();
    List<CellRow> exact =
        sample.stream()
            .filter(data -> data.size() == size && data.filled() > 1)
            .filter(data -> !NoteWording.isNoteOrSummary(data))
            .toList();
    boolean lastIsFilled = exact.stream().allMatch(data -> data.width() == size);
    List<CellRow> both = Stream.concat(exact.stream(), longer.stream()).toList();
    boolean lastIsTyped = both.stream().allMatch(data -> data.isTyped(size - 1));
    boolean endsInPlace =
        size > 1
            && both.stream()
                .allMatch(data -> data.isTyped(size - 2) && data.kind(size - 1) == Kind.TEXT);
    if (lastIsTyped || endsInPlace || (lastIsFilled && longer.size() > 1)) {
      return longer.stream().mapToInt(CellRow::size).max().orElse(size);
    }
    int usual = HeaderSearch.usualSize(sample);
    boolean spills = sample.stream().anyMatch(data -> data.size() == usual && data.width() > size);
    return usual > size && !spills ? usual : size;
  }

  public static String unnamed(int column) {
    return "column_" + (column + 1);
  }

  private static List<String> distinctNames(CellRow row, int size) {
    Set<String> written = IntStream.range(0, size).mapToObj(row::text).collect(Collectors.toSet());
    Set<String> names = new LinkedHashSet<>();
    for (int column = 0; column < size; column++) {
      String text = row.text(column);
      if (text.isEmpty() || !names.add(text)) {
        String wanted = text.isEmpty() ? unnamed(column) : text;
        names.add(Names.distinct(wanted, name -> written.contains(name) || names.contains(name)));
      }
    }
    return List.copyOf(names);
  }

  long line() {
    return row.line();
  }

  /** The names of the columns that are in use. */
  List<String> names() {
    return names;
  }

  /** A name for every position, used or not. */
  List<String> allNames() {
    return allNames;
  }

  boolean fits(CellRow data) {
    return data.size() >= fewestCells
        && data.size() <= mostCells
        && data.width() <= allNames.size();
  }

  /** What those of the rows that fit hold. */
  ColumnProfile profile(List<CellRow> sample, ReadContext context) {
    return new ColumnProfile(sample.stream().filter(this::fits).toList(), allNames.size(), context);
  }

  /** Whether the row is the header over again, as where files were joined. */
  boolean isRepeatedBy(CellRow data) {
    int size = row.size();
    return size > 1
        && data.size() == size
        && data.cells().get(1).equals(row.cells().get(1))
        && data.cells().subList(1, size).equals(row.cells().subList(1, size))
        && withoutByteOrderMark(data.text(0)).equals(row.text(0));
  }

  /** A joined file's mark stands before its first field, and keeps quotes from being seen. */
  private static String withoutByteOrderMark(String text) {
    return text.replaceFirst("(?s)^\\uFEFF(\"?)(.*)\\1$", "$2");
  }

  /** Gives a row that fits exactly one cell for each position. */
  void pad(CellRow data) {
    List<JsonNode> cells = data.cells();
    while (cells.size() > allNames.size()) {
      cells.remove(cells.size() - 1);
    }
    while (cells.size() < allNames.size()) {
      cells.add(NullNode.instance);
    }
  }

  /** Takes over a padded row's cells. The names change only if an unused column gains a value. */
  RawRecord record(CellRow data) {
    for (int column : unused) {
      if (!data.cells().get(column).isNull()) {
        unused = Arrays.stream(unused).filter(other -> other != column).toArray();
        names = List.copyOf(withoutUnused(new ArrayList<>(allNames)));
      }
    }
    return new RawRecord(names, withoutUnused(data.cells()));
  }

  private <T> List<T> withoutUnused(List<T> byPosition) {
    for (int index = unused.length - 1; index >= 0; index--) {
      byPosition.remove(unused[index]);
    }
    return byPosition;
  }
}
