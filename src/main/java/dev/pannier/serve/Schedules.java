package dev.pannier.serve;

import dev.pannier.app.Engine;
import dev.pannier.app.Job;
import dev.pannier.app.Warehouses;
import dev.pannier.config.Project;
import dev.pannier.config.Route;
import dev.pannier.config.Timing;
import dev.pannier.error.Failure;
import dev.pannier.error.Secrets;
import dev.pannier.io.Backoff;
import dev.pannier.io.Times;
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
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.quartz.DisallowConcurrentExecution;
import org.quartz.JobBuilder;
import org.quartz.JobExecutionContext;
import org.quartz.JobExecutionException;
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

  /** Time for a process that has a route to take the firing which this one cannot make. */
  private static final Duration LEFT_TO_OTHERS = Duration.ofSeconds(3);

  private static final Duration LOOK_FOR_REMOVED = Duration.ofSeconds(5);

  private final LiveConfiguration configuration;
  private final Runner runner;
  private final Backoff attempts = new Backoff(Duration.ofSeconds(15));
  private final Set<JobKey> unknown = ConcurrentHashMap.newKeySet();
  private volatile Schedulers.@Nullable Quartz quartz;
  private volatile @Nullable String failure;
  private volatile boolean stopping;
  private @Nullable Engine registeredFor;
  private volatile Set<JobKey> registered = Set.of();
  private long lookedNanos = System.nanoTime();

  /** One half of a route, and when it fires. */
  private record Slot(Job job, Timing timing, ZoneId zone, int position) {
    /** As `pannier.schedules` has it. */
    String written() {
      return timing + " " + zone;
    }

    /** An interval is the same in any zone. */
    boolean firesAs(String other) {
      return timing instanceof Timing.Every
          ? other.substring(0, other.lastIndexOf(' ')).equals(timing.toString())
          : other.equals(written());
    }
  }

  /** A job store names this class, and never runs two of one job at once. */
  @DisallowConcurrentExecution
  private record Firing(Schedules schedules) implements org.quartz.Job {
    @Override
    public void execute(JobExecutionContext firing) throws JobExecutionException {
      schedules.fire(firing);
    }
  }

  Schedules(LiveConfiguration configuration, Runner runner) {
    this.configuration = configuration;
    this.runner = runner;
  }

  private static Map<JobKey, Slot> slots(Project project) {
    Map<JobKey, Slot> slots = new LinkedHashMap<>();
    ZoneId zone = project.settings().timezone();
    for (Route route : project.routes()) {
      Timetable timetable = Timetable.of(route);
      if (timetable.collectsAt() != null) {
        slots.put(
            new JobKey(route.name(), "collect"),
            new Slot(timetable.collecting(), timetable.collectsAt(), zone, slots.size()));
      }
      if (timetable.loadsAt() != null) {
        slots.put(
            new JobKey(route.name(), "load"),
            new Slot(Job.LOAD, timetable.loadsAt(), zone, slots.size()));
      }
    }
    return slots;
  }

  /** Why schedules do not fire, if they do not. */
  Optional<String> problem() {
    Schedulers.Quartz running = quartz;
    return running != null && running.threads().hasSchedulerStopped()
        ? Optional.of("the scheduler has stopped, so no schedule fires. Restart serve.")
        : Optional.ofNullable(failure);
  }

  /** Brings Quartz in line with the configuration. Throws while the warehouse is out of reach. */
  void step() {
    Engine engine = configuration.engine();
    if (attempts.isPausing() || (engine.equals(registeredFor) && !hasLostJobs())) {
      return;
    }
    Map<JobKey, Slot> slots = slots(engine.project());
    try {
      if (quartz != null || !slots.isEmpty()) {
        follow(engine, slots);
      }
    } catch (SchedulerException | RuntimeException e) {
      attempts.failed();
      String reason =
          e instanceof Failure ? Failure.describe(e) : Secrets.hide(String.valueOf(e.getMessage()));
      failure = "cannot set the schedules: " + reason;
      throw new Failure(failure, e);
    }
    attempts.succeeded();
    failure = null;
    registeredFor = engine;
    registered = slots.keySet();
  }

  /** A process that starts with an older configuration removes the jobs that it does not know. */
  private boolean hasLostJobs() {
    Schedulers.Quartz running = quartz;
    if (running == null || Times.millisSince(lookedNanos) < LOOK_FOR_REMOVED.toMillis()) {
      return false;
    }
    lookedNanos = System.nanoTime();
    try {
      if (running.scheduler().getJobKeys(GroupMatcher.anyJobGroup()).containsAll(registered)) {
        return false;
      }
    } catch (SchedulerException e) {
      LOG.debug("the job store is out of reach", e);
      return false;
    }
    // The other may instead have been quicker to see that the route is gone.
    configuration.refresh();
    return configuration.engine().equals(registeredFor);
  }

  private void follow(Engine engine, Map<JobKey, Slot> slots) throws SchedulerException {
    Schedulers.Quartz running = quartz;
    if (running != null) {
      // A job that this process never had is that of another, whose configuration may be newer.
      register(
          running.scheduler(), slots, key -> registered.contains(key) && !slots.containsKey(key));
      return;
    }
    Schedulers.Quartz starting =
        Warehouses.isServer(engine.project().settings().warehouse())
            ? Schedulers.clustered(this::warehouse)
            : Schedulers.local();
    try {
      starting.scheduler().setJobFactory((fired, any) -> new Firing(this));
      register(starting.scheduler(), slots, key -> !slots.containsKey(key));
      starting.scheduler().start();
    } catch (SchedulerException | RuntimeException e) {
      starting.scheduler().shutdown();
      throw e;
    }
    quartz = starting;
  }

  private Warehouse warehouse() {
    return configuration.engine().warehouse();
  }

  private void register(Scheduler scheduler, Map<JobKey, Slot> slots, Predicate<JobKey> isGone)
      throws SchedulerException {
    try (Warehouse.Lock lock = warehouse().lock(".schedules", () -> {});
        Session session = warehouse().open()) {
      remove(scheduler, session, isGone);
      for (Map.Entry<JobKey, Slot> entry : slots.entrySet()) {
        schedule(scheduler, session, entry.getKey(), entry.getValue());
      }
    }
  }

  private static void remove(Scheduler scheduler, Session session, Predicate<JobKey> isGone)
      throws SchedulerException {
    for (JobKey stored : scheduler.getJobKeys(GroupMatcher.anyJobGroup())) {
      if (isGone.test(stored)) {
        scheduler.deleteJob(stored);
      }
    }
    for (JobKey stored :
        session.list(
            "select route, half from pannier.schedules",
            row -> new JobKey(row.text(1), row.text(2)))) {
      if (isGone.test(stored)) {
        forget(session, stored);
      }
    }
  }

  private static void schedule(Scheduler scheduler, Session session, JobKey key, Slot slot)
      throws SchedulerException {
    TriggerKey name = new TriggerKey(key.getName(), key.getGroup());
    // In this order, a firing that is made meanwhile is not taken for a lost one.
    Trigger found = scheduler.getTrigger(name);
    boolean idle = scheduler.getTriggerState(name) == Trigger.TriggerState.NORMAL;
    Instant due = dueAt(session, key, slot);
    if (!(found instanceof TimingTrigger stored
        && slot.firesAs(stored.timing() + " " + stored.zone())
        && !(idle && stored.hasPassed(due)))) {
      TimingTrigger trigger = new TimingTrigger(slot.timing().toString(), slot.zone().getId());
      trigger.beginAt(due);
      trigger.setKey(name);
      // Of firings at one time, those of earlier routes are made first.
      trigger.setPriority(-slot.position());
      scheduler.scheduleJob(
          JobBuilder.newJob(Firing.class).withIdentity(key).requestRecovery().build(),
          Set.of(trigger),
          true);
    }
  }

  /** An interval that is new begins at once, and a cron expression at its next time. */
  private static Instant dueAt(Session session, JobKey key, Slot slot) {
    Optional<Kept> kept = kept(session, key, slot);
    if (kept.isPresent()) {
      return kept.get().dueAt();
    }
    Timing timing = slot.timing();
    Instant due =
        timing instanceof Timing.Every ? Times.now() : timing.after(Times.now(), slot.zone());
    forget(session, key);
    session.execute(
        "insert into pannier.schedules values (?, ?, ?, ?)",
        key.getName(),
        key.getGroup(),
        slot.written(),
        due);
    return due;
  }

  private record Kept(String timing, Instant dueAt) {}

  private static Optional<Kept> kept(Session session, JobKey key, Slot slot) {
    return session
        .first(
            "select timing, due_at from pannier.schedules where route = ? and half = ?",
            row -> new Kept(row.text(1), row.time(2)),
            key.getName(),
            key.getGroup())
        .filter(kept -> slot.firesAs(kept.timing()));
  }

  private static void forget(Session session, JobKey key) {
    session.execute(
        "delete from pannier.schedules where route = ? and half = ?",
        key.getName(),
        key.getGroup());
  }

  private void fire(JobExecutionContext firing) throws JobExecutionException {
    JobKey key = firing.getJobDetail().getKey();
    configuration.refresh();
    Slot slot = slots(configuration.project()).get(key);
    if (slot == null) {
      leaveToOthers(firing);
      return;
    }
    while (runner.isPausing(key.getName(), slot.job())) {
      if (stopping) {
        return;
      }
      LockSupport.parkNanos(LOOK_AT_PAUSE.toNanos());
    }
    runner.fire(key.getName(), slot.job());
    // A firing that is taken over from a process that died does not know of the next one.
    Instant due =
        firing.getNextFireTime() == null
            ? slot.timing().after(firing.getFireTime().toInstant(), slot.zone())
            : firing.getNextFireTime().toInstant();
    try (Session session = warehouse().open()) {
      // A schedule that has changed during the run keeps its own time.
      kept(session, key, slot)
          .ifPresent(
              kept ->
                  session.execute(
                      "update pannier.schedules set due_at = ? where route = ? and half = ? and"
                          + " timing = ?",
                      due,
                      key.getName(),
                      key.getGroup(),
                      kept.timing()));
    } catch (WarehouseFailure e) {
      LOG.debug("this firing is not on record, so the next start may make it again", e);
    }
  }

  /** Fires again shortly, unless the job has been removed by then. */
  private void leaveToOthers(JobExecutionContext firing) throws JobExecutionException {
    JobKey key = firing.getJobDetail().getKey();
    TriggerKey name = new TriggerKey(key.getName(), key.getGroup());
    if (!registered.contains(key) && unknown.add(key)) {
      LOG.warn(
          "another serve has scheduled {}, which this one has not. Give all the same project.",
          key.getName());
    }
    try {
      if (firing.getScheduler().getTrigger(name) instanceof TimingTrigger stored) {
        TimingTrigger again = new TimingTrigger(stored.timing(), stored.zone());
        again.beginAt(Times.now().plus(LEFT_TO_OTHERS));
        again.setKey(name);
        again.setPriority(stored.getPriority());
        firing.getScheduler().rescheduleJob(name, again);
      }
    } catch (SchedulerException e) {
      throw new JobExecutionException(e);
    }
  }

  /** Fires no more, and waits for the firings that have begun. */
  void stop() {
    stopping = true;
    try {
      Schedulers.Quartz running = quartz;
      if (running != null) {
        running.scheduler().shutdown(true);
      }
    } catch (SchedulerException e) {
      throw new Failure("cannot stop the schedules: " + e.getMessage(), e);
    }
  }
}
