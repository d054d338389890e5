package dev.pannier.record;

import dev.pannier.error.Failure;
import dev.pannier.error.Secrets;
import dev.pannier.io.Times;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What one run of one route has done so far. Everything that works on the run adds to it. */
public final class RunReport {
  private static final Logger LOG = LoggerFactory.getLogger(RunReport.class);

  public enum Count {
    RECEIVED,
    CHANGED,
    DELETED,
    LOADED,
    NEW_DEAD_LETTERS,
    FINISHED_STEPS
  }

  /** One piece of work, with its SQL if it was a statement. */
  public record Step(
      String step,
      @Nullable String target,
      long affected,
      long millis,
      @Nullable String statement) {}

  private final long runId;
  private final String route;
  private final Instant startedAt;
  private final Progress progress;
  private final long[] counts = new long[Count.values().length];
  private final List<Step> steps = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();
  private final List<String> errors = new ArrayList<>();
  private final Map<Integer, Expiry> expiries = new HashMap<>();

  public RunReport(long runId, String route, Instant startedAt, Progress progress) {
    this.runId = runId;
    this.route = route;
    this.startedAt = startedAt;
    this.progress = progress;
  }

  /** An empty report of the same run, for work that may yet be thrown away. */
  public RunReport apart() {
    return new RunReport(runId, route, startedAt, progress);
  }

  public long runId() {
    return runId;
  }

  public String route() {
    return route;
  }

  public Instant startedAt() {
    return startedAt;
  }

  public synchronized void add(Count count, long amount) {
    counts[count.ordinal()] += amount;
  }

  public synchronized long count(Count count) {
    return counts[count.ordinal()];
  }

  /** Adds a step of collecting that is no statement, and has just ended. */
  public void step(String name, long affected, long startNanos) {
    step(new Step(name, null, affected, Times.millisSince(startNanos), null));
  }

  public synchronized void step(Step step) {
    steps.add(step);
    add(Count.FINISHED_STEPS, 1);
    String target = step.target() == null ? "" : " " + step.target();
    LOG.debug("{}{}: {} rows in {} ms", step.step(), target, step.affected(), step.millis());
  }

  /** The steps that have not been written to the run log yet. */
  public synchronized List<Step> takeSteps() {
    List<Step> taken = List.copyOf(steps);
    steps.clear();
    return taken;
  }

  /** Shows how far long work has come. */
  public void progress(String doing, long records) {
    // A formatter would take a tenth of the time in which a table's rows are read.
    StringBuilder count = new StringBuilder().append(records);
    for (int place = count.length() - 3; place > 0; place -= 3) {
      count.insert(place, ',');
    }
    progress.show(route + ": " + count + " so far, " + doing);
  }

  /** Something worth knowing that changes no outcome. */
  public void note(String message) {
    LOG.info(message);
  }

  /** The run goes on, and ends with exit code 3. */
  public synchronized void warn(String message) {
    warnings.add(Secrets.hide(message));
    LOG.warn(message);
  }

  public synchronized void warn(String message, Expiry expiry) {
    warn(message);
    expire(Secrets.hide(message), expiry);
  }

  /** The route has failed, though the caller may go on with other files or targets. */
  public synchronized void fail(Throwable failure) {
    String message = Failure.describe(failure);
    errors.add(message);
    LOG.error(message, failure);
  }

  public synchronized void fail(Throwable failure, Expiry expiry) {
    fail(failure);
    expire(Failure.describe(failure), expiry);
  }

  private void expire(String message, Expiry expiry) {
    message.lines().forEach(line -> expiries.put(line.hashCode(), expiry));
  }

  public synchronized Expiries expiries() {
    return new Expiries(Map.copyOf(expiries));
  }

  public synchronized List<String> warnings() {
    return List.copyOf(warnings);
  }

  public synchronized List<String> errors() {
    return List.copyOf(errors);
  }
}
