package dev.pannier.status;

import dev.pannier.alert.Condition;
import dev.pannier.alert.Finding;
import dev.pannier.collect.ExtractPlan;
import dev.pannier.config.Expect;
import dev.pannier.error.Failure;
import dev.pannier.error.Plural;
import dev.pannier.record.Expiry;
import dev.pannier.record.RunReport;
import dev.pannier.state.ExtractKind;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Holds the extracts of one run to `min_rows` and `max_rows`. */
public final class RowBounds {
  private final Expect expect;
  private final RunReport report;
  private final Map<Condition, String> misses = new HashMap<>();
  private boolean judged;

  public RowBounds(Expect expect, RunReport report) {
    this.expect = expect;
    this.report = report;
  }

  /** Warns of an extract outside the bounds, or refuses it. A list of keys is not judged. */
  public synchronized void judge(ExtractPlan plan, long records) {
    if (plan.kind() == ExtractKind.KEYS) {
      return;
    }
    if (expect.minRows() != null && records < expect.minRows()) {
      miss(Condition.MIN_ROWS, expect.minRows(), plan, records);
    } else if (expect.maxRows() != null && records > expect.maxRows()) {
      miss(Condition.MAX_ROWS, expect.maxRows(), plan, records);
    }
    judged = true;
  }

  private void miss(Condition condition, long bound, ExtractPlan plan, long records) {
    boolean refused = expect.onMiss() == Expect.OnMiss.FAIL;
    String orMore = refused && condition == Condition.MAX_ROWS ? " or more" : "";
    String problem =
        "%s has %s%s, and expect.%s is %d."
            .formatted(
                plan.name(), Plural.count(records, "record"), orMore, condition.written(), bound);
    if (refused) {
      throw new Failure(problem + " It was refused; with on_miss: warn it would be stored.");
    }
    report.warn(problem, Expiry.NEXT_EXTRACT);
    misses.putIfAbsent(condition, problem);
  }

  /** A run without an extract says nothing about the bounds. */
  public synchronized List<Finding> findings(Instant now) {
    return Stream.of(Condition.MIN_ROWS, Condition.MAX_ROWS)
        .filter(condition -> judged)
        .map(condition -> Finding.of(condition, misses.get(condition), now))
        .toList();
  }
}
