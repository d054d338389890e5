package dev.pannier.status;

import dev.pannier.record.RunReport;
import dev.pannier.state.RunStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * One run of one route, once it is over.
 *
 * @param runId 0 if the warehouse could not be reached to begin it
 * @param waiting all of the route's records that wait now, as `dead` counts all its dead letters
 */
public record RunResult(
    String route,
    long runId,
    long received,
    long changed,
    long deleted,
    long loaded,
    long newDeadLetters,
    long waiting,
    long dead,
    Duration took,
    List<String> warnings,
    List<String> errors) {
  public static RunResult of(RunReport report, long waiting, long dead) {
    return new RunResult(
        report.route(),
        report.runId(),
        report.count(RunReport.Count.RECEIVED),
        report.count(RunReport.Count.CHANGED),
        report.count(RunReport.Count.DELETED),
        report.count(RunReport.Count.LOADED),
        report.count(RunReport.Count.NEW_DEAD_LETTERS),
        waiting,
        dead,
        Duration.between(report.startedAt(), Instant.now()),
        report.warnings(),
        report.errors());
  }

  public RunStatus status() {
    if (!errors.isEmpty()) {
      return RunStatus.FAILED;
    }
    return warnings.isEmpty() ? RunStatus.OK : RunStatus.WARNING;
  }
}
