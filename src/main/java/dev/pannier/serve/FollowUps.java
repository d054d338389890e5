package dev.pannier.serve;

import static java.util.Objects.requireNonNull;

import dev.pannier.app.Dependents;
import dev.pannier.app.Job;
import dev.pannier.config.Project;
import dev.pannier.config.Route;
import dev.pannier.state.Half;
import dev.pannier.state.LoggedRun;
import dev.pannier.status.Overview;
import dev.pannier.status.RouteHealth;
import dev.pannier.status.RunResult;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Works out which runs one route's run calls for in others. */
record FollowUps(Workers.Current workers) {
  /** A record may wait for something that Pannier does not load, or for `max_wait` to pass. */
  private static final Duration RETRY_WAITING = Duration.ofMinutes(5);

  void after(Job job, RunResult run) {
    Project project = workers.engine().project();
    for (Route route : project.routes()) {
      Worker worker = workers.worker(route.name());
      Timetable timetable = Timetable.of(route);
      if (timetable.follows() && Dependents.callsForCollecting(route, job, run)) {
        worker.owe(timetable.collecting());
      } else if (timetable.loadsAt() == null
          && new Dependents(project).callsForLoading(route, run)) {
        worker.owe(Job.LOAD);
      }
    }
  }

  /** Finds what a process that died, or another command, has left undone. */
  void catchUp(Overview.Snapshot snapshot) {
    Map<String, RouteHealth> all = new HashMap<>();
    snapshot.routes().forEach(health -> all.put(health.route().name(), health));
    if (!all.keySet().equals(workers.byRoute().keySet())) {
      // The look was taken under an earlier configuration, and another follows.
      return;
    }
    for (Route route : workers.engine().project().routes()) {
      Worker worker = workers.worker(route.name());
      Timetable timetable = Timetable.of(route);
      RouteHealth health = requireNonNull(all.get(route.name()));
      if (worker.isBusy() || timetable.isIdle()) {
        continue;
      }
      if (timetable.follows()
          && timetable.route().prerequisites().stream()
              .anyMatch(name -> isAhead(requireNonNull(all.get(name)), health))) {
        worker.owe(timetable.collecting());
      } else if (!timetable.isScheduled() && needsLoad(health, snapshot)) {
        worker.owe(Job.LOAD);
      }
    }
  }

  private static boolean isAhead(RouteHealth prerequisite, RouteHealth follower) {
    Instant followed = startOf(follower.last(Half.COLLECT));
    return prerequisite.failure().isEmpty()
        && startOf(prerequisite.last(Half.COLLECT)).isAfter(followed)
        && startOf(prerequisite.last(Half.LOAD)).isAfter(followed);
  }

  private static boolean needsLoad(RouteHealth health, Overview.Snapshot snapshot) {
    Instant loaded = startOf(health.last(Half.LOAD));
    boolean othersLoaded =
        snapshot.routes().stream()
            .flatMap(other -> other.runs().stream())
            .anyMatch(run -> run.loaded() > 0 && run.startedAt().isAfter(loaded));
    return health.pending() > 0
        || health.last(Half.LOAD).filter(run -> run.failed(Half.LOAD)).isPresent()
        || (health.queue().waiting() > 0
            && (othersLoaded || loaded.plus(RETRY_WAITING).isBefore(snapshot.readAt())));
  }

  private static Instant startOf(Optional<LoggedRun> run) {
    return run.map(LoggedRun::startedAt).orElse(Instant.EPOCH);
  }
}
