package dev.pannier.state;

import static java.util.Objects.requireNonNullElse;

import dev.pannier.io.Times;
import dev.pannier.record.RunReport;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A run as the run log has it.
 *
 * @param error its errors, or its warnings if it had no error
 * @param failedHalves those of its halves that failed, once it has finished
 */
public record LoggedRun(
    long id,
    String route,
    RunStatus status,
    Instant startedAt,
    @Nullable Instant finishedAt,
    long received,
    long changed,
    long deleted,
    long loaded,
    @Nullable String error,
    Set<Half> failedHalves) {

  /** What a run has come to so far. */
  public static LoggedRun of(
      RunReport report, RunStatus status, @Nullable String error, Set<Half> failedHalves) {
    return new LoggedRun(
        report.runId(),
        report.route(),
        status,
        report.startedAt(),
        status == RunStatus.RUNNING ? null : Times.now(),
        report.count(RunReport.Count.RECEIVED),
        report.count(RunReport.Count.CHANGED),
        report.count(RunReport.Count.DELETED),
        report.count(RunReport.Count.LOADED),
        error,
        failedHalves);
  }

  public boolean failed(Half half) {
    return failedHalves.contains(half);
  }

  /** Zero for a run that did not finish. */
  public Duration took() {
    return Duration.between(startedAt, requireNonNullElse(finishedAt, startedAt));
  }
}
