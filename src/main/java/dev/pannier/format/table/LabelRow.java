package dev.pannier.format.table;

import dev.pannier.format.ReadContext;
import dev.pannier.format.table.RowClassifier.Verdict;
import dev.pannier.values.ColumnStyle;
import java.util.List;
import java.util.stream.IntStream;

/** Notices a row of units or more names where the first record should be. */
final class LabelRow {
  private LabelRow() {}

  /** Classifies the row between the header's own row and the rest of the sample. */
  static Verdict classify(
      CellRow row, CellRow above, Header header, List<CellRow> rest, ReadContext context) {
    if (NoteWording.isRule(row) && row.filled() >= above.filled() && !rest.isEmpty()) {
      return Verdict.NOTE;
    }
    if (!header.fits(row) || row.typed() > 0) {
      return Verdict.RECORD;
    }
    ColumnProfile profile = header.profile(rest, context);
    List<String> labels = labels(row, header, profile, context);
    if (labels.isEmpty()) {
      return Verdict.RECORD;
    }
    boolean units = labels.stream().allMatch(NoteWording::isUnit);
    if (labels.size() == row.filled() && header.allNames().size() > 1) {
      return units || context.options().headerRow() != null ? Verdict.NOTE : Verdict.DOUBTFUL;
    }
    boolean setApart = row.isApartFrom(above) && !rest.get(0).isApartFrom(row);
    return labels.size() > 1 || units || setApart ? Verdict.DOUBTFUL : Verdict.RECORD;
  }

  /** Whether the row has a label above every typed column, as a header has. */
  static boolean namesColumns(
      CellRow row, Header header, ColumnProfile profile, ReadContext context) {
    int labels = labels(row, header, profile, context).size();
    return labels > 0
        && row.filled() >= Math.min(2, header.allNames().size())
        && (labels > 1 || profile.agreeing(row) == 0);
  }

  /** The row's words in columns that hold numbers or dates, unless records have them too. */
  private static List<String> labels(
      CellRow row, Header header, ColumnProfile profile, ReadContext context) {
    return IntStream.range(0, header.allNames().size())
        .filter(column -> profile.isUniform(column) && isLabel(row, column, profile))
        .filter(
            column -> context.expected(header.allNames().get(column)) != ColumnStyle.Content.TEXT)
        .mapToObj(row::text)
        .toList();
  }

  private static boolean isLabel(CellRow row, int column, ColumnProfile profile) {
    String text = row.text(column);
    boolean words = profile.kindOf(row, column) == CellRow.Kind.TEXT && NoteWording.isWords(text);
    return (words || NoteWording.isUnit(text)) && !profile.texts(column).contains(text);
  }
}
