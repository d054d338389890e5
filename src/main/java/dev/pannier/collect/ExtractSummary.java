package dev.pannier.collect;

import dev.pannier.config.ExtractMode;
import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What is known of an extract once all of it has been read.
 *
 * @param kinds the kinds of entry in its spool; none if the spool is to be ignored
 * @param whole whether every key could be read, without which absence proves nothing
 * @param repeated whether it is a file that was loaded as it is, and changes nothing
 * @param coversFrom the earliest cursor that a full extract asked for
 */
record ExtractSummary(
    ExtractPlan plan,
    Instant startedAt,
    Instant datedAt,
    long received,
    Set<Incoming.Kind> kinds,
    boolean whole,
    boolean repeated,
    boolean cursorIsTime,
    @Nullable Cursor coversFrom,
    @Nullable String sha256) {
  boolean isFull() {
    return plan.mode() == ExtractMode.FULL;
  }

  boolean isStream() {
    return plan.kind() == ExtractPlan.Kind.STREAM;
  }
}
