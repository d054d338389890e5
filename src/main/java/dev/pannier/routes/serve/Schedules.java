package dev.pannier.routes.serve;

import dev.pannier.common.Failure;
import dev.pannier.common.Times;
import dev.pannier.config.Route;
import dev.pannier.config.Timing;
import dev.pannier.routes.Engine;
import dev.pannier.routes.Job;
import dev.pannier.routes.Warehouses;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Warehouse;
import dev.pannier.warehouse.WarehouseFailure;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.quartz.DisallowConcurrentExecution;
import org.quartz.JobBuilder;
import org.quartz.JobExecutionContext;
import org.quartz.JobKey;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.Trigger;
import org.quartz.TriggerKey;
import org.quartz.impl.matchers.GroupMatcher;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Fires routes through Quartz. `pannier.schedules` keeps when each is next due, so that a firing
 * which no process was up for is made at the next start.
 */
final class Schedules {
  private static final Logger LOG = LoggerFactory.getLogger(Schedules.class);
  private static final Duration LOOK_AT_PAUSE = Duration.ofMillis(100);

  private final Engine engine;
  private final Runner runner;
  private final ZoneId zone;
  private final Map<JobKey, Slot> slots = new LinkedHashMap<>();
  private @Nullable Scheduler scheduler;
  private volatile boolean stopping;

  private record Slot(Route route, String half, Job job, Timing timing) {}

  /** A job store names this class, and never runs two of one job at once. */
  @DisallowConcurrentExecution
  private record Firing(Schedules schedules) implements org.quartz.Job {
    @Override
    public void execute(JobExecutionContext firing) {
      schedules.fire(firing);
    }
  }

  Schedules(Engine engine, Runner runner) {
    this.engine = engine;
    this.runner = runner;
    this.zone = engine.project().settings().timezone();
    for (Route route : engine.project().routes()) {
      Timetable timetable = Timetable.of(route);
      add(route, "collect", timetable.collecting(), timetable.collectsAt());
      add(route, "load", Job.LOAD, timetable.loadsAt());
    }
  }

  private void add(Route route, String half, Job job, @Nullable Timing timing) {
    if (timing != null) {
      slots.put(new JobKey(route.name(), half), new Slot(route, half, job, timing));
    }
  }

  boolean isStarted() {
    return scheduler != null;
  }

  /** Throws while the warehouse is out of reach, and can then be called again. */
  void start() {
    Warehouse warehouse = engine.warehouse();
    try {
      Scheduler starting =
          Warehouses.isServer(engine.project().settings().warehouse())
              ? Schedulers.clustered(slots.size(), warehouse)
              : Schedulers.local(slots.size());
      try (Warehouse.Lock lock = warehouse.lock(".schedules", () -> {});
          Session session = warehouse.open()) {
        starting.setJobFactory((fired, any) -> new Firing(this));
        register(starting, session);
        starting.start();
      } catch (SchedulerException | RuntimeException e) {
        starting.shutdown();
        throw e;
      }
      scheduler = starting;
    } catch (SchedulerException e) {
      throw new Failure("cannot start the schedules: " + e.getMessage(), e);
    }
  }

  private void register(Scheduler quartz, Session session) throws SchedulerException {
    for (JobKey stored : quartz.getJobKeys(GroupMatcher.anyJobGroup())) {
      if (!slots.containsKey(stored)) {
        quartz.deleteJob(stored);
      }
    }
    for (JobKey stored :
        session.list(
            "select route, half from pannier.schedules",
            row -> new JobKey(row.text(1), row.text(2)))) {
      if (!slots.containsKey(stored)) {
        forget(session, stored);
      }
    }
    for (Map.Entry<JobKey, Slot> entry : slots.entrySet()) {
      JobKey key = entry.getKey();
      Timing timing = entry.getValue().timing();
      TriggerKey name = new TriggerKey(key.getName(), key.getGroup());
      // In this order, a firing that another process makes meanwhile is not taken for a lost one.
      Trigger found = quartz.getTrigger(name);
      boolean idle = quartz.getTriggerState(name) == Trigger.TriggerState.NORMAL;
      Instant due = dueAt(session, key, timing);
      TimingTrigger trigger = new TimingTrigger(timing.toString(), zone.getId());
      if (!(found instanceof TimingTrigger stored
          && stored.timing().equals(trigger.timing())
          && stored.zone().equals(trigger.zone())
          && !(idle && stored.hasPassed(due)))) {
        trigger.beginAt(due);
        trigger.setKey(name);
        // Of firings at one time, those of earlier routes are made first.
        trigger.setPriority(-engine.project().routes().indexOf(entry.getValue().route()));
        quartz.scheduleJob(
            JobBuilder.newJob(Firing.class).withIdentity(key).requestRecovery().build(),
            Set.of(trigger),
            true);
      }
    }
  }

  /** An interval that is new begins at once, and a cron expression at its next time. */
  private Instant dueAt(Session session, JobKey key, Timing timing) {
    String written = timing + " " + zone;
    Optional<Instant> kept =
        session.first(
            "select due_at from pannier.schedules where route = ? and half = ? and timing = ?",
            row -> row.time(1),
            key.getName(),
            key.getGroup(),
            written);
    if (kept.isPresent()) {
      return kept.get();
    }
    Instant due = timing instanceof Timing.Every ? Times.now() : timing.after(Times.now(), zone);
    forget(session, key);
    session.execute(
        "insert into pannier.schedules values (?, ?, ?, ?)",
        key.getName(),
        key.getGroup(),
        written,
        due);
    return due;
  }

  private static void forget(Session session, JobKey key) {
    session.execute(
        "delete from pannier.schedules where route = ? and half = ?",
        key.getName(),
        key.getGroup());
  }

  private void fire(JobExecutionContext firing) {
    Slot slot = slots.get(firing.getJobDetail().getKey());
    if (slot == null) {
      LOG.warn(
          "another serve has scheduled {}, which this one has not. Give all the same project.",
          firing.getJobDetail().getKey().getName());
      return;
    }
    while (runner.isPausing(slot.route(), slot.job())) {
      if (stopping) {
        return;
      }
      LockSupport.parkNanos(LOOK_AT_PAUSE.toNanos());
    }
    runner.fire(slot.route(), slot.job());
    // A firing that is taken over from a process that died does not know of the next one.
    Instant due =
        firing.getNextFireTime() == null
            ? slot.timing().after(firing.getFireTime().toInstant(), zone)
            : firing.getNextFireTime().toInstant();
    try (Session session = engine.warehouse().open()) {
      session.execute(
          "update pannier.schedules set due_at = ? where route = ? and half = ?",
          due,
          slot.route().name(),
          slot.half());
    } catch (WarehouseFailure e) {
      LOG.debug("this firing is not on record, so the next start may make it again", e);
    }
  }

  /** Fires no more, and waits for the firings that have begun. */
  void stop() {
    stopping = true;
    try {
      if (scheduler != null) {
        scheduler.shutdown(true);
      }
    } catch (SchedulerException e) {
      throw new Failure("cannot stop the schedules: " + e.getMessage(), e);
    }
  }
}
