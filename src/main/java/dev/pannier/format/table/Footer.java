package dev.pannier.format.table;

import dev.pannier.format.MalformedInput;
import dev.pannier.format.table.RowClassifier.Separation;
import dev.pannier.format.table.RowClassifier.Verdict;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Holds back a table's last rows until the file ends, and then decides where its records do. The
 * rows before them pass without being looked at.
 */
final class Footer {
  private static final int MAX_ROWS = 200;

  private final RowClassifier classifier;
  private final TotalRowDetector totals;
  private final Consumer<CellRow> records;
  private final Deque<CellRow> last = new ArrayDeque<>();
  private long characters;
  private boolean overflowed;

  Footer(RowClassifier classifier, TotalRowDetector totals, Consumer<CellRow> records) {
    this.classifier = classifier;
    this.totals = totals;
    this.records = records;
  }

  void add(CellRow row) {
    last.add(row);
    characters += row.characters();
    while (last.size() > MAX_ROWS
        || (characters > TableReader.HELD_CHARACTERS && last.size() > 1)) {
      CellRow first = last.remove();
      characters -= first.characters();
      overflowed = true;
      records.accept(first);
    }
  }

  /**
   * Hands on the remaining records, and returns the notes below them.
   *
   * @param skipFooter the route's option, which settles every doubt. Its rows were never added
   */
  List<CellRow> finish(@Nullable Integer skipFooter) {
    if (skipFooter != null && skipFooter == 0) {
      last.forEach(records);
      return List.of();
    }
    List<CellRow> rows = List.copyOf(last);
    List<CellRow> notes = new ArrayList<>();
    List<CellRow> doubtful = new ArrayList<>();
    boolean gapsMatter = gapsAreRare(rows);
    boolean anotherTable = false;
    Separation separation = Separation.NONE;
    for (int index = 0; index < rows.size(); index++) {
      CellRow row = rows.get(index);
      boolean gap = gapsMatter && index > 0 && row.isApartFrom(rows.get(index - 1));
      if (separation == Separation.NONE && gap) {
        separation = Separation.GAP;
      }
      anotherTable |=
          separation != Separation.NONE
              && index + 1 < rows.size()
              && rows.get(index + 1).typed() > 0
              && classifier.beginsAnotherTable(row);
      boolean suspect = anotherTable || totals.addsUp(row);
      Verdict verdict = suspect ? Verdict.DOUBTFUL : classifier.classify(row, separation);
      if (verdict == Verdict.RECORD && totals.describesRows(row)) {
        verdict = Verdict.DOUBTFUL;
      }
      notes.add(row);
      // A table's only row is no total of others.
      boolean settled = skipFooter != null || (index == 0 && !overflowed && row.filled() > 1);
      if (verdict == Verdict.RECORD || (verdict == Verdict.DOUBTFUL && settled)) {
        notes.forEach(records);
        notes.clear();
        doubtful.clear();
        separation = Separation.NONE;
        continue;
      }
      if (verdict == Verdict.DOUBTFUL) {
        doubtful.add(row);
      }
      boolean ruled = separation == Separation.RULE || NoteWording.isRule(row);
      separation = ruled ? Separation.RULE : Separation.GAP;
    }
    refuseIfInDoubt(notes, doubtful);
    return notes;
  }

  /** Some files have a blank line after every row. */
  private static boolean gapsAreRare(List<CellRow> rows) {
    return rows.size() < 3
        || !rows.get(1).isApartFrom(rows.get(0))
        || !rows.get(2).isApartFrom(rows.get(1));
  }

  private void refuseIfInDoubt(List<CellRow> notes, List<CellRow> doubtful) {
    if (overflowed && notes.size() == last.size()) {
      throw new MalformedInput(
              notes.get(0).line(),
              "no row from here on looks like a record, and there may be more such rows above. Set"
                  + " skip_footer to the number of rows at the end that are not data, or to 0 if"
                  + " all are")
          .settledBy("skip_footer");
    }
    if (!doubtful.isEmpty()) {
      long lastLine = doubtful.get(doubtful.size() - 1).line();
      throw new MalformedInput(
              doubtful.get(0).line(),
              "this looks like a totals row, a balance or a note, but could be a record. Set skip_footer: %s to skip %s, or skip_footer: %s if it is data"
                  .formatted(
                      notes.size(),
                      SkippedLines.of(notes),
                      notes.stream().filter(row -> row.line() > lastLine).count()))
          .settledBy("skip_footer");
    }
  }
}
