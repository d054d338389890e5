package dev.pannier.collect;

import dev.pannier.config.Route;
import dev.pannier.state.ExtractKind;
import dev.pannier.state.Mark;
import dev.pannier.state.MarkStore;
import dev.pannier.state.StoredJson;
import dev.pannier.values.Spelling;
import java.util.List;

/** Compares the fields of one extract with the expected ones, and brings those up to date. */
final class ExpectedFieldsCheck {

  private final ExpectedFields earlier;
  private final FieldCounts counts;
  private ExpectedFields next;
  private boolean gainedColumn;

  ExpectedFieldsCheck(Route route, ExpectedFields earlier) {
    this.earlier = earlier;
    this.counts = new FieldCounts(route, earlier);
    this.next = earlier;
  }

  boolean hasGainedColumn() {
    return gainedColumn;
  }

  FieldCounts counts() {
    return counts;
  }

  void judge(ExtractSummary extract, ExtractGuard guard) {
    Spelling spelling = extract.spelling();
    counts.finish(spelling);
    if (counts.isKnown()) {
      List<FieldCounts.Missing> missing = counts.missing(spelling);
      guard.judgeFields(missing);
      next = counts.expectedNext(spelling, extract.isFull() || !missing.isEmpty());
      gainedColumn =
          extract.plan().kind() == ExtractKind.PASS
              && spelling.isTabular()
              && counts.gainedColumn();
    }
  }

  /** A file that goes before later ones need not have the fields that only they brought. */
  void judgeOlder(ExtractSummary extract, ExtractGuard guard, Spelling before) {
    counts.finish(extract.spelling());
    guard.judgeFields(
        counts.missing(extract.spelling()).stream()
            .filter(missing -> before.layout().column(missing.field().path().get(0)) != null)
            .toList());
  }

  void store(MarkStore marks) {
    if (!next.equals(earlier) || (counts.isKnown() && marks.get(Mark.EXPECTED_FIELDS) == null)) {
      marks.put(Mark.EXPECTED_FIELDS, StoredJson.write(next.fields()));
    }
    if (gainedColumn) {
      marks.put(Mark.READ_EVERYTHING, "it has gained a column");
    }
  }
}
