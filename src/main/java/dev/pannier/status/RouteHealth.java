package dev.pannier.status;

import dev.pannier.alert.Condition;
import dev.pannier.alert.Finding;
import dev.pannier.config.Route;
import dev.pannier.state.Half;
import dev.pannier.state.LoggedRun;
import dev.pannier.state.RunStore;
import dev.pannier.state.ScheduleStore;
import dev.pannier.warehouse.Session;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * All that is shown and watched of one route.
 *
 * @param runs the latest, newest first
 * @param dueAt the next firing of its schedule
 */
public record RouteHealth(
    Route route,
    RouteStatus status,
    Freshness freshness,
    List<LoggedRun> runs,
    Optional<LoggedRun> lastCollect,
    Optional<LoggedRun> lastLoad,
    Optional<Instant> dueAt) {
  private static final int RUNS = 30;

  static RouteHealth read(Session session, Route route, Instant watchedSince) {
    String name = route.name();
    RunStore runs = new RunStore(session);
    return new RouteHealth(
        route,
        RouteStatus.read(session, name),
        Freshness.read(session, name, 0, watchedSince),
        runs.latest(name, RUNS),
        runs.lastWith(name, Half.COLLECT),
        runs.lastWith(name, Half.LOAD),
        new ScheduleStore(session).nextDue(route));
  }

  /** The run whose failure no later one has made good. */
  public Optional<LoggedRun> failure() {
    return lastCollect
        .filter(run -> run.failed(Half.COLLECT))
        .or(() -> lastLoad.filter(run -> run.failed(Half.LOAD)));
  }

  /** The expectations of time that are missed at an instant. */
  public List<Finding> misses(Instant now) {
    return freshness.judge(route, now).stream()
        .filter(finding -> finding.problem() != null)
        .toList();
  }

  /**
   * What can be said between runs. A failure is announced by the process that ran the route, but a
   * good run clears it wherever that was.
   */
  public List<Finding> findings(Instant readAt) {
    List<Finding> findings = new ArrayList<>(freshness.judge(route, readAt));
    findings.add(Finding.deadLetters(route.name(), status.dead(), 0, readAt));
    findings.add(Finding.of(Condition.WAREHOUSE, null, readAt));
    lastCollect
        .filter(run -> !run.failed(Half.COLLECT))
        .ifPresent(run -> findings.add(Finding.of(Condition.COLLECT, null, run.startedAt())));
    lastLoad
        .filter(run -> !run.failed(Half.LOAD))
        .ifPresent(run -> findings.add(Finding.of(Condition.LOAD, null, run.startedAt())));
    return findings;
  }
}
