package dev.pannier.status;

import dev.pannier.record.RunReport;
import dev.pannier.state.Half;
import dev.pannier.state.LoggedRun;
import dev.pannier.state.RunStatus;
import java.util.List;
import java.util.Map;

/**
 * A run that is over, with what its row in the run log does not keep.
 *
 * @param waiting all of the route's records that wait now, as `dead` counts all its dead letters
 */
public record RunResult(
    LoggedRun logged, long waiting, long dead, List<String> warnings, List<String> errors) {

  public static RunResult of(
      RunReport report, Map<Half, Boolean> failedByHalf, long waiting, long dead) {
    List<String> warnings = report.warnings();
    List<String> errors = report.errors();
    List<String> said = errors.isEmpty() ? warnings : errors;
    RunStatus status =
        said.isEmpty() ? RunStatus.OK : errors.isEmpty() ? RunStatus.WARNING : RunStatus.FAILED;
    String error = said.isEmpty() ? null : String.join("\n", said).replace('\0', ' ');
    return new RunResult(
        LoggedRun.of(report, status, error, failedByHalf), waiting, dead, warnings, errors);
  }

  public String route() {
    return logged.route();
  }

  /** 0 if the warehouse could not be reached to begin it. */
  public long runId() {
    return logged.id();
  }

  public RunStatus status() {
    return logged.status();
  }
}
