package dev.pannier.routes;

import dev.pannier.config.Timing;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Date;
import org.jspecify.annotations.Nullable;
import org.quartz.impl.triggers.SimpleTriggerImpl;

/**
 * A Quartz trigger that follows a {@link Timing}, and fires once for any number of missed firings.
 * A clustered store keeps it serialized, so its name and fields are part of the warehouse's format.
 */
final class TimingTrigger extends SimpleTriggerImpl {
  private static final long serialVersionUID = 1;

  private final String timing;
  private final String zone;

  TimingTrigger(Timing timing, ZoneId zone, Instant first) {
    this.timing = timing.toString();
    this.zone = zone.getId();
    setStartTime(Date.from(first));
    setMisfireInstruction(MISFIRE_INSTRUCTION_IGNORE_MISFIRE_POLICY);
  }

  boolean follows(Timing other, ZoneId otherZone) {
    return timing.equals(other.toString()) && zone.equals(otherZone.getId());
  }

  @Override
  public Date getFireTimeAfter(@Nullable Date planned) {
    Timing times = Timing.parse(timing);
    Instant now = Instant.now();
    Instant next = times.after(planned == null ? now : planned.toInstant(), ZoneId.of(zone));
    return Date.from(next.isAfter(now) ? next : times.after(now, ZoneId.of(zone)));
  }

  /** Makes the store keep this object, rather than a simple trigger's columns. */
  @Override
  public boolean hasAdditionalProperties() {
    return true;
  }
}
