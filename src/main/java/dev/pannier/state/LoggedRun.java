package dev.pannier.state;

import static java.util.Objects.requireNonNullElse;

import dev.pannier.io.Times;
import dev.pannier.record.Expiries;
import dev.pannier.record.RunReport;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A run as the run log has it.
 *
 * @param error its errors, or its warnings if it had no error
 * @param failedByHalf whether each of its halves failed; empty until it has finished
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
    Map<Half, Boolean> failedByHalf,
    Expiries expiries) {

  /** What the commands, the page and the metrics call a run's counts of records, in their order. */
  public static final List<String> COUNTS = List.of("received", "changed", "deleted", "loaded");

  /** What a person reads above one of {@link #COUNTS}, since a new record counts as changed. */
  public static String headingOf(String count) {
    return count.equals("changed") ? "new/changed" : count;
  }

  /** What a run has come to so far. */
  public static LoggedRun of(
      RunReport report, RunStatus status, @Nullable String error, Map<Half, Boolean> failedByHalf) {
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
        failedByHalf,
        report.expiries());
  }

  public LoggedRun endingAs(RunStatus outcome, @Nullable String said) {
    return new LoggedRun(
        id,
        route,
        outcome,
        startedAt,
        finishedAt,
        received,
        changed,
        deleted,
        loaded,
        said,
        failedByHalf,
        expiries);
  }

  /** One of {@link #COUNTS}. */
  public long count(String name) {
    return List.of(received, changed, deleted, loaded).get(COUNTS.indexOf(name));
  }

  public boolean failed(Half half) {
    return failedByHalf.getOrDefault(half, false);
  }

  /** Zero for a run that did not finish. */
  public Duration took() {
    return Duration.between(startedAt, requireNonNullElse(finishedAt, startedAt));
  }
}
