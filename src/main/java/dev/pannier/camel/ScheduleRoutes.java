package dev.pannier.camel;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.apache.camel.Route;
import org.apache.camel.component.quartz.QuartzEndpoint;
import org.quartz.SchedulerException;
import org.quartz.SimpleScheduleBuilder;
import org.quartz.Trigger;
import org.quartz.TriggerBuilder;

/**
 * A route for each schedule, whose body is the {@link Schedule}. Quartz only ticks: at the time
 * that the schedule is due, and then each second until the firing has been made, here or elsewhere.
 */
public final class ScheduleRoutes extends TemplatedRoutes {
  private static final String TEMPLATE = "schedule";
  private static final Duration TICK = Duration.ofSeconds(1);

  private final Duration longestSilence;
  private final Map<String, Schedule> schedules = new ConcurrentHashMap<>();
  private volatile Instant heartbeat = Instant.now();

  /** The schedule of one half of a YAML route. */
  public interface Schedule {
    /** The ID of its Camel route, which is safe in a URI. */
    String id();

    /** Of the ticks at one time, those with a lower position come first. */
    int position();

    Instant dueAt();

    boolean isDue();

    /** Leaves the firing with the route's worker, which it returns. */
    WorkerRoutes.Worker handOver();
  }

  /** Takes the time without a tick after which Quartz counts as stopped. */
  public ScheduleRoutes(Duration longestSilence) {
    this.longestSilence = longestSilence;
  }

  @Override
  public void configure() {
    // Starting may have waited long for the warehouse, which is no silence of Quartz.
    heartbeat = Instant.now();
    routeTemplate(TEMPLATE)
        .templateParameter("id")
        .from("quartz:schedules/{{id}}")
        .errorHandler(quietDeadLetterChannel(FailedTaskRoutes.FAILED))
        .setHeader(FailedTaskRoutes.TASK, constant("schedules"))
        .setBody(exchange -> schedules.get(exchange.getFromRouteId()))
        .filter()
        .body(body -> body instanceof Schedule schedule && schedule.isDue())
        .transform()
        .body(Schedule.class, Schedule::handOver)
        .to(WorkerRoutes.WAKE);

    from("quartz:serve/heartbeat?trigger.repeatInterval=" + longestSilence.dividedBy(10).toMillis())
        .routeId("serve.heartbeat")
        .process(exchange -> heartbeat = Instant.now());
  }

  /** Whether Quartz's threads have died or hang. */
  public boolean hasStopped() {
    return heartbeat.plus(longestSilence).isBefore(Instant.now());
  }

  /** Puts these schedules in place of all earlier ones. */
  public void replaceAll(List<? extends Schedule> wanted) {
    schedules.clear();
    Set<String> ids = wanted.stream().map(Schedule::id).collect(Collectors.toSet());
    try {
      for (Route route : getContext().getRoutes()) {
        if (route.getEndpoint() instanceof QuartzEndpoint ticker
            && ticker.getGroupName().equals("schedules")
            && !ids.contains(route.getId())) {
          getContext().getRouteController().stopRoute(route.getId());
          getContext().removeRoute(route.getId());
        }
      }
      for (Schedule schedule : wanted) {
        if (getContext().getRoute(schedule.id()) == null) {
          getContext().addRouteFromTemplate(schedule.id(), TEMPLATE, Map.of("id", schedule.id()));
        }
        schedules.put(schedule.id(), schedule);
        reschedule(schedule);
      }
    } catch (Exception e) {
      throw new IllegalStateException(e.getMessage(), e);
    }
  }

  /** Moves a schedule's ticks to when it is now due, unless it has been replaced. */
  @SuppressWarnings("JavaUtilDate") // Quartz speaks in dates.
  public synchronized void reschedule(Schedule schedule) {
    Route route = getContext().getRoute(schedule.id());
    if (route == null || !schedule.equals(schedules.get(schedule.id()))) {
      return;
    }
    QuartzEndpoint ticker = (QuartzEndpoint) route.getEndpoint();
    // Quartz may be two milliseconds early, so the ticks are aimed just past the time. Camel drops
    // a tick that precedes its trigger's start, so they begin with one that the filter drops.
    Instant start =
        Collections.max(List.of(schedule.dueAt().plusMillis(3), Instant.now())).minus(TICK);
    Trigger ticks =
        TriggerBuilder.newTrigger()
            .withIdentity(ticker.getTriggerKey())
            .withPriority(-schedule.position())
            .startAt(Date.from(start))
            .withSchedule(SimpleScheduleBuilder.repeatSecondlyForever((int) TICK.toSeconds()))
            .build();
    try {
      ticker.getComponent().getScheduler().rescheduleJob(ticker.getTriggerKey(), ticks);
    } catch (SchedulerException e) {
      throw new IllegalStateException(e.getMessage(), e);
    }
  }
}
