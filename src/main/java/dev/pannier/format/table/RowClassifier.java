package dev.pannier.format.table;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Tells the records at the edge of a table from the notes, totals and balances beside them. */
record RowClassifier(Header header, ColumnProfile profile) {
  enum Verdict {
    /** Also a damaged one, which becomes a dead letter. */
    RECORD,
    NOTE,
    DOUBTFUL
  }

  /** What lies between a row and the records. */
  enum Separation {
    NONE,
    /** A blank line, or a row that is no record. */
    GAP,
    /** A line of underscores or dashes. */
    RULE
  }

  /** The Ctrl-Z with which old Windows programs end a file. */
  private static final List<String> END_OF_FILE = List.of("\u001a");

  Verdict classify(CellRow row, Separation separation) {
    if (NoteWording.isRule(row)) {
      // Three dashes among names may stand for a missing one.
      return separation != Separation.NONE || !hasOneColumn() ? Verdict.NOTE : Verdict.RECORD;
    }
    if (row.texts().equals(END_OF_FILE)) {
      return Verdict.NOTE;
    }
    if (header.isRepeatedBy(row)) {
      return Verdict.RECORD;
    }
    if (isTotal(row) || isFurtherTotal(row, separation)) {
      return Verdict.DOUBTFUL;
    }
    if (separation == Separation.RULE && profile.agreeing(row) == 0 && isIncomplete(row)) {
      return Verdict.NOTE;
    }
    boolean apart = separation != Separation.NONE;
    return row.filled() == 1 ? ofOneCell(row, apart) : ofSeveralCells(row, apart);
  }

  /** Whether the row is a phrase in a column of numbers or dates, and nothing else. */
  boolean isStrayPhrase(CellRow row) {
    String text = row.text(row.start());
    return profile.isUniform(row.start())
        && profile.kindOf(row, row.start()) == CellRow.Kind.TEXT
        && (NoteWording.isNote(text)
            || (NoteWording.words(text) > 1 && !Character.isDigit(text.charAt(0))));
  }

  /** Whether the row, which is set apart from the records, is the header of another table. */
  boolean beginsAnotherTable(CellRow row) {
    return row.filled() > 1
        && row.typed() == 0
        && !header.isRepeatedBy(row)
        && !NoteWording.isNote(row.text(row.start()))
        && profile.readsAsNames(row);
  }

  private boolean hasOneColumn() {
    return header.allNames().size() == 1;
  }

  private boolean isIncomplete(CellRow row) {
    return !header.fits(row) || profile.isSparse(row) || profile.differing(row) > 0;
  }

  private static boolean isTotal(CellRow row) {
    List<String> texts = row.texts();
    return texts.size() > 1
        && NoteWording.isTotal(texts.get(0))
        && texts.stream()
            .skip(1)
            .allMatch(text -> NoteWording.digits(text) > 0 || NoteWording.words(text) == 0);
  }

  /** Reports also end in totals of more or of less than the rows that they show. */
  private boolean isFurtherTotal(CellRow row, Separation separation) {
    String label = row.text(row.start());
    return (NoteWording.isTotalOf(label)
            || (separation != Separation.NONE && NoteWording.mentionsTotal(label)))
        && row.typed() > 0
        && !row.hasDate()
        && profile.texts(row.start()).stream().limit(1).noneMatch(NoteWording::mentionsTotal);
  }

  private Verdict ofOneCell(CellRow row, boolean apart) {
    if (isStrayPhrase(row)) {
      boolean value = hasOneColumn() && !apart && !NoteWording.isNote(row.text(0));
      return value ? Verdict.RECORD : Verdict.NOTE;
    }
    int column = row.start();
    String text = row.text(column);
    boolean fits = header.fits(row);
    if (profile.kindOf(row, column) != CellRow.Kind.TEXT) {
      boolean inPlace = fits && column == 0 && profile.differing(row) == 0;
      return apart && !inPlace ? Verdict.DOUBTFUL : Verdict.RECORD;
    }
    List<String> values = profile.texts(column);
    long mostWords = values.stream().mapToLong(NoteWording::words).max().orElse(0);
    boolean longer = NoteWording.words(text) > mostWords + 1;
    boolean worded =
        (NoteWording.isNote(text) && values.stream().noneMatch(NoteWording::isNote))
            || (longer && text.contains(": "));
    if (hasOneColumn()) {
      return apart && worded ? Verdict.DOUBTFUL : Verdict.RECORD;
    }
    // Among names or titles, a long one is not a note by its length alone.
    boolean plain =
        NoteWording.isMarkedAsNote(text) || (mostWords <= 1 && NoteWording.isLongSentence(text));
    if (worded && (apart || !fits || (longer && plain))) {
      return Verdict.NOTE;
    }
    if (profile.records().isEmpty() && NoteWording.saysNoRecords(text)) {
      return Verdict.NOTE;
    }
    if (apart && !fits && longer) {
      return Verdict.NOTE;
    }
    boolean unlike =
        worded
            || (NoteWording.words(text) > mostWords + 2 && !profile.hasLoneCell(column))
            || isRemarkBelowFullRows(text, values)
            || (longer && values.stream().allMatch(value -> NoteWording.digits(value) > 0))
            || (fits && profile.isUniform(column) && NoteWording.isWords(text));
    boolean incomplete = isIncomplete(row) || (worded && longer && !profile.hasLoneCell(column));
    return (apart || unlike) && incomplete ? Verdict.DOUBTFUL : Verdict.RECORD;
  }

  /** Where no record leaves a value out, a phrase that is written unlike the names above it. */
  private boolean isRemarkBelowFullRows(String text, List<String> values) {
    return values.size() > 1
        && NoteWording.readsAsRemark(text)
        && values.stream().noneMatch(NoteWording::readsAsRemark)
        && !profile.hasSparseRecord();
  }

  private Verdict ofSeveralCells(CellRow row, boolean apart) {
    int start = row.start();
    String label = row.text(start);
    boolean fits = header.fits(row);
    boolean misplaced =
        profile.differs(row, start) && profile.kindOf(row, start) == CellRow.Kind.TEXT;
    boolean worded =
        NoteWording.isNote(label) && profile.texts(start).stream().noneMatch(NoteWording::isNote);
    if (isSentence(row) || (worded && isNoteWithValue(row, misplaced))) {
      return Verdict.NOTE;
    }
    if (hasSummaryLabel(row) && (apart || isIncomplete(row))) {
      boolean balance = NoteWording.isSummary(label) && !NoteWording.mentionsTotal(label);
      boolean note = misplaced && balance && (!fits || profile.lacksText(row));
      return note ? Verdict.NOTE : Verdict.DOUBTFUL;
    }
    boolean labelled = misplaced && NoteWording.isWords(label);
    boolean doubtful =
        apart
            ? labelled || worded || isUnlikeRecords(row)
            : (labelled && (profile.lacksText(row) || row.size() < header.names().size() - 1))
                || (worded && isIncomplete(row));
    return doubtful ? Verdict.DOUBTFUL : Verdict.RECORD;
  }

  /** A sentence without quotes, which its commas have split. */
  private boolean isSentence(CellRow row) {
    return row.spaced()
        && profile.records().stream().filter(CellRow::spaced).count() * 2 < profile.records().size()
        && profile.agreeing(row) == 0
        && profile.hasTypedColumn()
        && isIncomplete(row)
        && (isStrayPhrase(row) || NoteWording.isNote(String.join(" ", row.texts())));
  }

  /** A line such as "Exported:, 2026-01-15" that cannot be a record. */
  private boolean isNoteWithValue(CellRow row, boolean misplaced) {
    boolean colon = row.text(row.start()).endsWith(":");
    return row.filled() <= 3
        && (misplaced ? profile.agreeing(row) == 0 || colon : !header.fits(row) && colon);
  }

  private boolean hasSummaryLabel(CellRow row) {
    return IntStream.range(0, row.size())
        .anyMatch(
            column ->
                (NoteWording.isSummary(row.text(column))
                        || (profile.differs(row, column)
                            && NoteWording.mentionsTotal(row.text(column))))
                    && !isCategory(row.text(column), column)
                    && !isValueOfOwnRecord(row, column));
  }

  /** Whether a word such as Average or Trailer follows an id or a name that no other row has. */
  private boolean isValueOfOwnRecord(CellRow row, int column) {
    String text = row.text(column);
    List<String> ids = profile.texts(0);
    return column > 0
        && profile.kind(column) == CellRow.Kind.TEXT
        && NoteWording.words(text) == 1
        && !NoteWording.isTotal(text)
        && profile.kind(0) != CellRow.Kind.DATE
        && profile.kindOf(row, 0) == profile.kind(0)
        && !ids.contains(row.text(0))
        && ids.stream().distinct().count() == ids.size();
  }

  /** Whether a word such as Balance is one of the column's own values. */
  private boolean isCategory(String text, int column) {
    Stream<CellRow> same = profile.sample().stream().filter(row -> row.text(column).equals(text));
    return same.filter(row -> !isIncomplete(row)).count() > 1;
  }

  private boolean isUnlikeRecords(CellRow row) {
    return header.fits(row)
        ? profile.lacks(row, 0)
            || (profile.agreeing(row) == 0 && profile.hasTypedColumn() && isIncomplete(row))
        : !profile.agrees(row, 0);
  }
}
