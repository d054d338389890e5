package dev.pannier.status;

import dev.pannier.alert.Condition;
import dev.pannier.alert.Finding;
import dev.pannier.error.Secrets;
import dev.pannier.io.Times;
import dev.pannier.record.Progress;
import dev.pannier.record.RunReport;
import dev.pannier.record.TableName;
import dev.pannier.warehouse.BulkWriter;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Warehouse;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Writes one run to `pannier.runs` and `pannier.steps`. The caller holds the route's lock. */
public final class RunLog {
  private final Warehouse warehouse;
  private final RunReport report;
  private final Set<Condition> halves;
  private final List<Finding> earlierFailures;
  private final List<RunReport.Step> unwritten = new ArrayList<>();
  private long taken;
  private long steps;

  private RunLog(
      Warehouse warehouse, RunReport report, Set<Condition> halves, List<Finding> earlierFailures) {
    this.warehouse = warehouse;
    this.report = report;
    this.halves = halves;
    this.earlierFailures = earlierFailures;
  }

  /** Begins a run of these halves: {@link Condition#COLLECT}, {@link Condition#LOAD} or both. */
  public static RunLog begin(
      Warehouse warehouse, String route, Set<Condition> halves, Progress progress) {
    try (Session session = warehouse.open()) {
      Instant now = Times.now();
      AtomicLong runId = new AtomicLong();
      List<Finding> earlierFailures = new ArrayList<>();
      session.transaction(
          () -> {
            // With the lock in hand, any run of this route that still looks alive was killed.
            session.execute(
                "update pannier.runs set status = 'interrupted' where route = ? and status ="
                    + " 'running'",
                route);
            earlierFailures.addAll(new UnfinishedRuns(session, route).begin(halves));
            runId.set(session.number("select nextval('pannier.run_ids')"));
            session.execute(
                "insert into pannier.runs values (?, ?, 'running', ?, null, 0, 0, 0, 0, null, null,"
                    + " null)",
                runId.get(),
                route,
                now);
          });
      return new RunLog(
          warehouse, new RunReport(runId.get(), route, now, progress), halves, earlierFailures);
    }
  }

  public RunReport report() {
    return report;
  }

  /** What there is to announce about the runs before this one that were cut short. */
  public List<Finding> earlierFailures() {
    return earlierFailures;
  }

  /** How many steps the run has finished. Any thread may ask. */
  public synchronized long finishedSteps() {
    List<RunReport.Step> latest = report.takeSteps();
    unwritten.addAll(latest);
    taken += latest.size();
    return taken;
  }

  private synchronized List<RunReport.Step> takeUnwritten() {
    finishedSteps();
    List<RunReport.Step> all = List.copyOf(unwritten);
    unwritten.clear();
    return all;
  }

  /** Writes the steps so far, and the counts, so that a long run can be followed. */
  public void flush() {
    try (Session session = warehouse.open()) {
      session.transaction(() -> write(session, "running", null, null));
    }
  }

  /** Says that the process is ending before the run has. */
  public void interrupt() {
    try (Session session = warehouse.open()) {
      session.execute(
          "update pannier.runs set status = 'interrupted' where run_id = ? and status = 'running'",
          report.runId());
    }
  }

  /** Ends the run. Each argument is null if it had no such half. */
  public RunResult finish(@Nullable Boolean collectFailed, @Nullable Boolean loadFailed) {
    try (Session session = warehouse.open()) {
      String held =
          "select count(*) filter (where state = 'waiting'), count(*) filter (where state = 'dead')"
              + " from pannier.held where route = ?";
      RunResult result =
          session
              .first(
                  held, row -> RunResult.of(report, row.number(1), row.number(2)), report.route())
              .orElseThrow();
      List<String> said = result.errors().isEmpty() ? result.warnings() : result.errors();
      session.transaction(
          () -> {
            session.execute(
                "update pannier.runs set collect_failed = "
                    + collectFailed
                    + ", load_failed = "
                    + loadFailed
                    + " where run_id = "
                    + report.runId());
            new UnfinishedRuns(session, report.route()).end(halves);
            write(
                session,
                result.status().written(),
                Times.now(),
                said.isEmpty() ? null : String.join("\n", said).replace('\0', ' '));
          });
      return result;
    }
  }

  private void write(
      Session session, String status, @Nullable Instant finishedAt, @Nullable String error) {
    session.execute(
        "update pannier.runs set status = ?, finished_at = ?, received = ?, changed = ?, deleted ="
            + " ?, loaded = ?, error = ? where run_id = ?",
        status,
        finishedAt,
        report.count(RunReport.Count.RECEIVED),
        report.count(RunReport.Count.CHANGED),
        report.count(RunReport.Count.DELETED),
        report.count(RunReport.Count.LOADED),
        error,
        report.runId());
    try (BulkWriter writer = session.bulk(new TableName("pannier", "steps"))) {
      for (RunReport.Step step : takeUnwritten()) {
        writer.row(
            report.runId(),
            ++steps,
            Secrets.hide(step.step()),
            step.target(),
            step.affected(),
            step.millis(),
            step.statement() == null ? null : Secrets.hide(step.statement()));
      }
      writer.finish();
    }
  }
}
