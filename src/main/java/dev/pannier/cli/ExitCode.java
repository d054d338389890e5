package dev.pannier.cli;

import dev.pannier.state.RunStatus;
import dev.pannier.status.RunResult;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** What the process's exit code says. */
final class ExitCode {
  static final int DONE = 0;
  static final int FAILED = 1;
  static final int USAGE = 2;
  static final int ATTENTION = 3;

  private ExitCode() {}

  static int of(List<RunResult> results) {
    Set<RunStatus> statuses = results.stream().map(RunResult::status).collect(Collectors.toSet());
    return statuses.contains(RunStatus.FAILED)
        ? FAILED
        : statuses.contains(RunStatus.WARNING) ? ATTENTION : DONE;
  }
}
