package dev.pannier.app;

import dev.pannier.alert.Condition;
import dev.pannier.alert.Finding;
import dev.pannier.io.Times;
import dev.pannier.record.RunReport;
import dev.pannier.state.Half;
import dev.pannier.status.RunResult;
import java.util.List;
import java.util.Map;

/**
 * A run that is over.
 *
 * @param findings what it showed about its route
 */
public record RunOutcome(RunResult result, List<Finding> findings) {
  /** A run that its log does not show, as the warehouse was out of reach. */
  static RunOutcome unlogged(RunReport report, Job job) {
    Half half = job.collects() ? Half.COLLECT : Half.LOAD;
    return new RunOutcome(
        RunResult.of(report, Map.of(half, true), 0, 0),
        List.of(Finding.of(Condition.of(half), String.join("\n", report.errors()), Times.now())));
  }

  public boolean has(Condition condition) {
    return findings.stream()
        .anyMatch(finding -> finding.condition() == condition && finding.problem() != null);
  }
}
