package dev.pannier.serve;

import dev.pannier.config.Timing;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Date;
import org.jspecify.annotations.Nullable;
import org.quartz.impl.triggers.SimpleTriggerImpl;

/**
 * A Quartz trigger that follows a {@link Timing}, and fires once for any number of missed firings.
 */
@SuppressWarnings("JavaUtilDate") // Quartz speaks in dates.
final class TimingTrigger extends SimpleTriggerImpl {
  private static final long serialVersionUID = 1;

  private final String timing;
  private final String zone;

  /** Takes both as they are written, which is how a job store keeps them. */
  TimingTrigger(String timing, String zone) {
    this.timing = timing;
    this.zone = zone;
    setMisfireInstruction(MISFIRE_INSTRUCTION_IGNORE_MISFIRE_POLICY);
  }

  String timing() {
    return timing;
  }

  String zone() {
    return zone;
  }

  void beginAt(Instant first) {
    setStartTime(Date.from(first));
  }

  /** Whether a firing that is overdue is no longer among those to come. */
  boolean hasPassed(Instant due) {
    return due.isBefore(Instant.now()) && getNextFireTime().toInstant().isAfter(due);
  }

  @Override
  public Date getFireTimeAfter(@Nullable Date planned) {
    Timing times = Timing.parse(timing);
    Instant now = Instant.now();
    Instant next = times.after(planned == null ? now : planned.toInstant(), ZoneId.of(zone));
    return Date.from(next.isAfter(now) ? next : times.after(now, ZoneId.of(zone)));
  }

  /** Keeps a job store from taking this for a simple trigger. */
  @Override
  public boolean hasAdditionalProperties() {
    return true;
  }
}
