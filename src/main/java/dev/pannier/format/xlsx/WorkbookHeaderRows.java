package dev.pannier.format.xlsx;

import dev.pannier.format.table.CellRow;
import dev.pannier.format.xlsx.WorkbookMerges.Merge;
import dev.pannier.format.xlsx.WorkbookMerges.MergedRow;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Neighbouring rows that merged cells tie together as the levels of one header would be.
 *
 * @param start the first one's index among the sheet's first rows
 * @param end the index after the last
 * @param sure false if the last could as well be a record
 */
record WorkbookHeaderRows(int start, int end, boolean sure) {
  private static final int MAX_LEVELS = 4;

  private enum Link {
    NONE,
    DOUBTFUL,
    SURE
  }

  static WorkbookHeaderRows from(List<MergedRow> rows, int start) {
    int end = start + 1;
    while (end < rows.size() && end - start < MAX_LEVELS) {
      Link link = link(rows, start, end);
      if (link == Link.DOUBTFUL && end == start + 1) {
        return new WorkbookHeaderRows(start, end + 1, false);
      }
      if (link != Link.SURE) {
        break;
      }
      end++;
    }
    return new WorkbookHeaderRows(start, end, true);
  }

  /** Whether the row at the index goes on with the header above it. */
  private static Link link(List<MergedRow> rows, int start, int index) {
    MergedRow upper = rows.get(index - 1);
    CellRow lower = rows.get(index).row();
    // A year or a date can be a name under a group, but nowhere else.
    IntStream typed = lower.filledColumns().filter(lower::isTyped);
    if (upper.merges().isEmpty() || typed.anyMatch(column -> !upper.at(column).isWide())) {
      return Link.NONE;
    }
    long top = rows.get(start).row().line();
    if (upper.merges().stream()
        .anyMatch(merge -> merge.range().top() >= top && merge.range().bottom() >= lower.line())) {
      return Link.SURE;
    }
    List<Merge> groups =
        upper.merges().stream()
            .filter(merge -> merge.range().bottom() + 1L == lower.line())
            .filter(merge -> Set.copyOf(names(lower, merge)).size() > 1)
            .toList();
    if (groups.isEmpty() || isTitleOrDetail(upper.row())) {
      return Link.NONE;
    }
    if (groups.stream().map(group -> names(lower, group)).distinct().count() < groups.size()) {
      return Link.SURE;
    }
    Stream<Merge> above = lower.filledColumns().mapToObj(upper::at);
    boolean onlyUnderGroups =
        above.allMatch(cell -> cell.value().isNull() || groups.contains(cell));
    if (!onlyUnderGroups || lower.typed() > 0) {
      return Link.NONE;
    }
    return index + 1 < rows.size()
            && lower.filledColumns().anyMatch(rows.get(index + 1).row()::isTyped)
        ? Link.SURE
        : Link.DOUBTFUL;
  }

  private static boolean isTitleOrDetail(CellRow row) {
    return row.filled() == 1
        || row.filledColumns().anyMatch(column -> row.text(column).endsWith(":"));
  }

  private static List<String> names(CellRow lower, Merge group) {
    return lower.filledColumns().filter(group.range()::hasColumn).mapToObj(lower::text).toList();
  }
}
