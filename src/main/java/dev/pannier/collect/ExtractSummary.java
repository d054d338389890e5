package dev.pannier.collect;

import dev.pannier.config.ExtractMode;
import dev.pannier.state.ExtractKind;
import dev.pannier.values.Spelling;
import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What is known of an extract once all of it has been read.
 *
 * @param kinds the kinds of entry in its spool; none if the spool is to be ignored
 * @param whole whether every key could be read, without which absence proves nothing
 * @param repeated whether it is a file that was loaded as it is, and changes nothing
 * @param authoritative whether it is all that an API or a query holds now, so that its records win
 *     whatever their cursors
 * @param coversFrom the earliest cursor that a full extract asked for
 */
record ExtractSummary(
    ExtractPlan plan,
    Spelling spelling,
    Instant startedAt,
    Instant datedAt,
    long received,
    Set<EncodedEntry.Kind> kinds,
    Fetches fetches,
    boolean whole,
    boolean repeated,
    boolean authoritative,
    boolean cursorIsTime,
    @Nullable Cursor coversFrom) {

  /**
   * How the fetches for listed IDs or parents ended.
   *
   * @param kept how many failed, or were not needed
   */
  record Fetches(long answered, long notFound, long kept) {}

  boolean isFull() {
    return plan.mode() == ExtractMode.FULL;
  }

  boolean isStream() {
    return plan.kind() == ExtractKind.STREAM;
  }

  boolean isFeed() {
    return plan.kind() == ExtractKind.KEYS && !isFull();
  }
}
