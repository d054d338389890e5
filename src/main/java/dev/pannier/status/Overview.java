package dev.pannier.status;

import dev.pannier.config.Project;
import dev.pannier.error.Failure;
import dev.pannier.io.Times;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Warehouse;
import dev.pannier.warehouse.WarehouseFailure;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * How `serve` reads the warehouse for people: with the answer or the reason for none within about a
 * second. Health is kept for a moment, so that looking does not hold a DuckDB file open.
 */
public final class Overview {
  /** A warehouse that is there gives a session in much less. */
  public static final Duration TO_OPEN = Duration.ofSeconds(1);

  /** What this process changes shows at once, and what another does within this time. */
  private static final Duration MAX_AGE = Duration.ofSeconds(2);

  /** Longer than Pannier's processes take to hand a DuckDB file to each other. */
  private static final Duration WAIT_FOR_WAREHOUSE = Duration.ofSeconds(5);

  /**
   * What there is to show.
   *
   * @param state null if it has never been read. With trouble, it is as old as its `readAt`
   * @param trouble why the warehouse cannot be read now, or null if the state is current
   */
  public record Snapshot(@Nullable ProjectHealth state, @Nullable String trouble) {
    /** The state, unless it is out of date. */
    public Optional<ProjectHealth> current() {
      return Optional.ofNullable(trouble == null ? state : null);
    }
  }

  private final Supplier<Project> project;
  private final Supplier<Warehouse> warehouse;
  private final Supplier<Map<String, List<Cause>>> unlogged;
  private final Duration toOpen;
  private final HealthReader reader = new HealthReader();
  private volatile Snapshot last = new Snapshot(null, null);
  private volatile Instant changedAt = Instant.EPOCH;
  private @Nullable TimedRead<ProjectHealth> look;

  /**
   * Takes with the project and its warehouse the causes that only this process knows, by route, and
   * how long a reader waits for a session.
   */
  public Overview(
      Supplier<Project> project,
      Supplier<Warehouse> warehouse,
      Supplier<Map<String, List<Cause>>> unlogged,
      Duration toOpen) {
    this.toOpen = toOpen;
    this.project = project;
    this.warehouse = warehouse;
    this.unlogged = unlogged;
  }

  /** The current state, or the last one and why there is no newer. It throws nothing. */
  public Snapshot read() {
    Instant oldest = Times.max(changedAt, Times.now().minus(MAX_AGE));
    // A look that is under way may have begun too early, and the one after it cannot have.
    for (int looks = 0; looks < 2 && !isReadSince(oldest); looks++) {
      if (!succeeds(look(), TimedRead::await)) {
        break;
      }
    }
    return last;
  }

  /** A state read since an instant, for which it waits as long as a run would. */
  public Snapshot readPatiently(Instant oldest) {
    if (!isReadSince(oldest)) {
      var unused = succeeds(look(), TimedRead::join);
    }
    return last;
  }

  /**
   * Asks the warehouse anything else. A question that gets no session in time is never asked.
   *
   * @throws WarehouseFailure if there is no session in time, or no answer within ten seconds
   */
  public <T extends @Nullable Object> T ask(Function<Session, T> question) {
    if (trouble().isPresent()) {
      String trouble = read().trouble();
      if (trouble != null) {
        throw new WarehouseFailure(trouble, null);
      }
    }
    TimedRead<T> read = TimedRead.start(warehouse.get(), toOpen, question);
    try {
      read.awaitSession();
    } catch (WarehouseFailure e) {
      if (read.withdraw()) {
        noteTrouble(e);
        var unused = look();
        throw e;
      }
    }
    return read.await();
  }

  /** The last look, without waiting for anything. */
  public Snapshot last() {
    return last;
  }

  /** Why the warehouse is out of reach, as far as is known without waiting for anything. */
  public synchronized Optional<String> trouble() {
    return look != null && look.hasWaitedForSession(WAIT_FOR_WAREHOUSE)
        ? Optional.of(look.delay())
        : Optional.ofNullable(last.trouble());
  }

  /** Says that this process has changed the warehouse, or the configuration. */
  public void invalidate() {
    changedAt = Times.now();
  }

  public boolean hasChangedSince(Instant time) {
    return !time.isAfter(changedAt);
  }

  /** Gives up a look that the warehouse keeps waiting, which would keep it from being closed. */
  public synchronized void stop() {
    if (look != null && look.hasWaitedForSession(TO_OPEN)) {
      var unused = look.withdraw();
    }
  }

  private boolean isReadSince(Instant oldest) {
    return last.current().filter(state -> state.readAt().isAfter(oldest)).isPresent();
  }

  /** All who ask share one look, so a warehouse that is silent gathers no threads. */
  private synchronized TimedRead<ProjectHealth> look() {
    if (look == null || look.isDone()) {
      Warehouse current = warehouse.get();
      look =
          TimedRead.start(
              current,
              toOpen,
              session -> noteState(reader.read(current, session, project.get(), unlogged.get())));
    }
    return look;
  }

  private boolean succeeds(
      TimedRead<ProjectHealth> read, Function<TimedRead<ProjectHealth>, ProjectHealth> waiting) {
    try {
      var unused = waiting.apply(read);
      return true;
    } catch (Failure e) {
      noteTrouble(e);
      return false;
    }
  }

  private synchronized ProjectHealth noteState(ProjectHealth state) {
    last = new Snapshot(state, null);
    return state;
  }

  private synchronized void noteTrouble(Failure failure) {
    last = new Snapshot(last.state(), Failure.describe(failure));
  }
}
