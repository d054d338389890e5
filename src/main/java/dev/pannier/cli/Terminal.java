package dev.pannier.cli;

import dev.pannier.error.Failure;
import dev.pannier.error.Secrets;
import dev.pannier.io.Times;
import dev.pannier.record.Progress;
import java.io.Console;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/** Standard error: the log, and on a terminal a progress line beneath it. No secret gets past. */
final class Terminal extends Handler implements Progress, AutoCloseable {
  private static final String CLEAR_LINE = "\r\u001b[K";
  private static final long REDRAW_MILLIS = 200;

  /** Held here, since the logging system forgets the level of a logger that nothing refers to. */
  private static final Logger OURS = Logger.getLogger("dev.pannier");

  private static final Logger ROOT = Logger.getLogger("");

  private final PrintWriter err;
  private final boolean interactive;
  private boolean verbose;
  private boolean progressShown;
  private long drawnNanos = System.nanoTime();

  Terminal(PrintWriter err, boolean interactive) {
    this.err = err;
    this.interactive = interactive;
    Stream.of(ROOT.getHandlers())
        .filter(handler -> !(handler instanceof Terminal))
        .forEach(ROOT::removeHandler);
    ROOT.addHandler(this);
    setVerbose(false);
  }

  /** Libraries stay quiet even then: their detailed logs hold requests and records. */
  synchronized void setVerbose(boolean verbose) {
    this.verbose = verbose;
    OURS.setLevel(verbose ? Level.FINE : Level.INFO);
    ROOT.setLevel(Level.WARNING);
  }

  /** Leaves only warnings and errors, for a command that tells its own story. */
  synchronized void quieten() {
    OURS.setLevel(verbose ? Level.FINE : Level.WARNING);
  }

  @Override
  public synchronized void publish(LogRecord entry) {
    int level = entry.getLevel().intValue();
    String run = MDC.get("run");
    String time = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
    String kind =
        level >= Level.SEVERE.intValue()
            ? "error: "
            : level >= Level.WARNING.intValue() ? "warning: " : "";
    String prefix =
        (interactive ? time.substring(11) : time) + (run == null ? " " : " [" + run + "] ");
    print(prefix + kind + entry.getMessage(), entry.getThrown());
  }

  /** Reports what ended the command. */
  synchronized void fatal(Throwable failure) {
    print("error: " + Failure.describe(failure), failure);
  }

  static String traceOf(Throwable thrown) {
    StringWriter trace = new StringWriter();
    thrown.printStackTrace(new PrintWriter(trace));
    return Secrets.hide(trace.toString());
  }

  private void print(String line, @Nullable Throwable thrown) {
    clearProgress();
    err.println(Secrets.hide(line));
    if (verbose && thrown != null) {
      err.print(traceOf(thrown));
    }
    err.flush();
  }

  @Override
  public synchronized void show(String line) {
    if (interactive && Times.millisSince(drawnNanos) >= REDRAW_MILLIS) {
      // A line that wraps could not be cleared again.
      err.print(CLEAR_LINE + TextTable.excerpt(line, 78));
      err.flush();
      progressShown = true;
      drawnNanos = System.nanoTime();
    }
  }

  /** Where a person can be asked, if anywhere. */
  @Nullable Console console() {
    clearProgress();
    return interactive ? System.console() : null;
  }

  synchronized void clearProgress() {
    if (progressShown) {
      err.print(CLEAR_LINE);
      err.flush();
      progressShown = false;
    }
  }

  @Override
  public void flush() {
    err.flush();
  }

  @Override
  public void close() {
    clearProgress();
    ROOT.removeHandler(this);
  }
}
