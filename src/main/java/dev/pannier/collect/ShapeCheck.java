package dev.pannier.collect;

import dev.pannier.config.Route;
import dev.pannier.shape.Spelling;
import java.util.List;

/** Compares the fields of one extract with the route's shape, and then brings that up to date. */
final class ShapeCheck {

  private final Shape earlier;
  private final FieldCensus census;
  private Shape next;
  private boolean gainedColumn;

  ShapeCheck(Route route, Shape earlier) {
    this.earlier = earlier;
    this.census = new FieldCensus(route, earlier);
    this.next = earlier;
  }

  Shape earlier() {
    return earlier;
  }

  boolean hasGainedColumn() {
    return gainedColumn;
  }

  FieldCensus census() {
    return census;
  }

  void judge(ExtractSummary extract, Guard guard) {
    Spelling spelling = extract.spelling();
    census.finish(spelling);
    if (census.isKnown()) {
      List<FieldCensus.Missing> missing = census.missing(spelling);
      guard.judgeFields(missing);
      next = census.shape(spelling, extract.isFull() || !missing.isEmpty());
      gainedColumn =
          extract.plan().kind() == ExtractPlan.Kind.PASS
              && spelling.isTabular()
              && census.gainedColumn();
    }
  }

  void store(RouteState state) {
    if (!next.equals(earlier) || (census.isKnown() && state.recall(Shape.MARK) == null)) {
      state.remember(Shape.MARK, next.toJson());
    }
    if (gainedColumn) {
      state.remember(RouteState.READ_EVERYTHING, "it has gained a column");
    }
  }
}
