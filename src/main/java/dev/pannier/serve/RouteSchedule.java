package dev.pannier.serve;

import dev.pannier.app.Engine;
import dev.pannier.app.Job;
import dev.pannier.app.RunOutcome;
import dev.pannier.camel.ScheduleRoutes;
import dev.pannier.config.Route;
import dev.pannier.config.Timing;
import dev.pannier.io.Times;
import dev.pannier.state.Half;
import dev.pannier.state.ScheduleStore;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Warehouse;
import dev.pannier.warehouse.WarehouseFailure;
import java.time.Instant;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The schedule of one half of a route, under one configuration. Every process tries each firing,
 * and `pannier.schedules` decides: its time moves on only once a run has ended, so a firing that
 * was missed or cut short is still due.
 */
final class RouteSchedule implements ScheduleRoutes.Schedule {
  private static final Logger LOG = LoggerFactory.getLogger(RouteSchedule.class);

  private final Schedules schedules;
  private final Engine engine;
  private final Worker worker;
  private final int position;

  /** What was last read from the warehouse or written to it. */
  private volatile ScheduleStore.Entry known;

  /** When the firing that this process tried last was due. */
  private volatile Instant triedDueAt = Instant.MIN;

  private static final class ClaimedElsewhere extends RuntimeException {}

  RouteSchedule(
      Schedules schedules, Engine engine, Worker worker, int position, ScheduleStore.Entry stored) {
    this.schedules = schedules;
    this.engine = engine;
    this.worker = worker;
    this.position = position;
    this.known = stored;
  }

  Route route() {
    return engine.project().route(known.key().route());
  }

  Half half() {
    return known.key().half();
  }

  Job job() {
    return half() == Half.COLLECT ? Timetable.of(route()).collecting() : Job.LOAD;
  }

  @Override
  public String id() {
    return route().psa().table() + "." + half().written() + "-schedule";
  }

  @Override
  public int position() {
    return position;
  }

  @Override
  public Instant dueAt() {
    return known.dueAt();
  }

  @Override
  public boolean isDue() {
    return schedules.fireUnder(engine) && !dueAt().isAfter(Instant.now());
  }

  /**
   * Whether a firing was due at this time that this process has yet to try. One that it has tried
   * in vain is another process's, or waits for the warehouse.
   */
  boolean isUntriedSince(Instant time) {
    Instant dueAt = dueAt();
    return isDue() && !dueAt.isAfter(time) && !dueAt.equals(triedDueAt);
  }

  @Override
  public Worker handOver() {
    worker.owe(this);
    return worker;
  }

  /**
   * Makes the firing, unless another process is at it. That one is not waited for, since its run
   * may be long: a later tick finds the firing made, or takes it over.
   *
   * @param run runs the route if the check that it is given holds under the route's lock
   */
  Optional<RunOutcome> fire(Function<BooleanSupplier, Optional<RunOutcome>> run) {
    ScheduleStore.Entry before = known;
    triedDueAt = before.dueAt();
    Optional<RunOutcome> ended = Optional.empty();
    Runnable giveUp =
        () -> {
          throw new ClaimedElsewhere();
        };
    try (Warehouse.Lock claim = schedules.warehouse().lock("." + id(), giveUp)) {
      ended = run.apply(this::begin);
      if (ended.isPresent() && !known.equals(before)) {
        try (Session session = schedules.warehouse().open()) {
          new ScheduleStore(session).updateDueAt(known);
        }
      }
    } catch (ClaimedElsewhere e) {
      return Optional.empty();
    } catch (WarehouseFailure e) {
      LOG.debug("this firing of {} is not on record, so it may be made again", id(), e);
    }
    if (!known.equals(before)) {
      schedules.reschedule(this);
    }
    return ended;
  }

  /** Whether the warehouse too has the firing as due. Either way, learns when the next one is. */
  private boolean begin() {
    if (!isDue()) {
      return false;
    }
    try (Session session = schedules.warehouse().open()) {
      ScheduleStore store = new ScheduleStore(session);
      Optional<ScheduleStore.Entry> stored = store.find(known.key());
      if (stored.isEmpty()) {
        // A process whose project has lost the route has removed it.
        store.replace(known);
      }
      known = stored.orElse(known);
    }
    Instant now = Times.now();
    if (known.dueAt().isAfter(now)) {
      return false;
    }
    // The stored timing holds, so that processes whose projects differ agree on the times.
    Timing timing = Timing.parse(known.timing());
    Instant next = timing.after(known.dueAt(), known.zone());
    known = known.dueAt(next.isAfter(now) ? next : timing.after(now, known.zone()));
    return true;
  }
}
