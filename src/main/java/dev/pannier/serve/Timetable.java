package dev.pannier.serve;

import dev.pannier.app.Job;
import dev.pannier.config.CamelConfig;
import dev.pannier.config.Route;
import dev.pannier.config.Schedule;
import dev.pannier.config.Timing;
import dev.pannier.state.Half;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What `serve` does with a route, and when.
 *
 * @param collectsAt null if it collects as data arrives, or after other routes
 * @param loadsAt null if each collection is loaded at once
 */
public record Timetable(Route route, @Nullable Timing collectsAt, @Nullable Timing loadsAt) {
  public static Timetable of(Route route) {
    Schedule schedule = route.config().schedule();
    if (route.config().source() instanceof CamelConfig) {
      return new Timetable(route, null, schedule.load());
    }
    return new Timetable(route, schedule.collect(), schedule.loadsApart() ? schedule.load() : null);
  }

  /** A half's schedule. One that times a whole run counts as the collecting half's. */
  Optional<Timing> timing(Half half) {
    return Optional.ofNullable(half == Half.COLLECT ? collectsAt : loadsAt);
  }

  Job collecting() {
    return loadsAt == null ? Job.RUN : Job.COLLECT;
  }

  boolean isScheduled() {
    return collectsAt != null || loadsAt != null;
  }

  boolean watches() {
    return collectsAt == null && !route.config().source().isPolled();
  }

  boolean follows() {
    return collectsAt == null && !watches() && !route.prerequisites().isEmpty();
  }

  /** Whether nothing but a person ever makes it collect. */
  boolean isIdle() {
    return collectsAt == null && !watches() && !follows();
  }

  public String describe() {
    String collecting = "only when asked";
    if (collectsAt != null) {
      collecting = describe(collectsAt);
    } else if (watches()) {
      collecting = "as data arrives";
    } else if (follows()) {
      collecting = "after " + String.join(", ", route.prerequisites());
    }
    return loadsAt == null ? collecting : collecting + ", loading " + describe(loadsAt);
  }

  private static String describe(Timing timing) {
    return (timing instanceof Timing.Every ? "every " : "at ") + timing;
  }
}
