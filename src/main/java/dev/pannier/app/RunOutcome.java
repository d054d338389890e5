package dev.pannier.app;

import dev.pannier.alert.Condition;
import dev.pannier.alert.Finding;
import dev.pannier.io.Times;
import dev.pannier.record.RunReport;
import dev.pannier.status.RunResult;
import java.util.List;

/**
 * A run that is over.
 *
 * @param findings what it showed about its route
 */
public record RunOutcome(RunResult result, List<Finding> findings) {
  /** A run that its log does not show, as the warehouse was out of reach. */
  static RunOutcome unlogged(RunReport report, Job job) {
    Condition half = job.collects() ? Condition.COLLECT : Condition.LOAD;
    return new RunOutcome(
        RunResult.of(report, 0, 0),
        List.of(Finding.of(half, String.join("\n", report.errors()), Times.now())));
  }

  public boolean has(Condition condition) {
    return findings.stream()
        .anyMatch(finding -> finding.condition() == condition && finding.problem() != null);
  }
}
