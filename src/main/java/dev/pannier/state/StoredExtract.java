package dev.pannier.state;

import java.math.BigDecimal;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A committed extract, as far as it takes to work its versions out again.
 *
 * @param lastSeq the last PSA row after it
 * @param arrivedAt when it was first tried, which for a file may be long before it was read
 * @param coversFrom the earliest cursor that a full extract asked for
 * @param beganFrom the watermark, or the row of the parent's PSA, from which it was read
 */
public record StoredExtract(
    long id,
    long lastSeq,
    long runId,
    ExtractKind kind,
    String name,
    Instant startedAt,
    Instant datedAt,
    Instant arrivedAt,
    ExtractStore.Counts counts,
    boolean whole,
    Coverage coverage,
    @Nullable BigDecimal coversFrom,
    @Nullable String beganFrom) {
  public boolean isFile() {
    return kind == ExtractKind.FILE;
  }

  public boolean isFeed() {
    return kind == ExtractKind.KEYS && coverage == Coverage.DELTA;
  }

  /** Whether some of its entries left no row in the PSA. */
  public boolean hasRepeats() {
    return counts.received()
        > counts.changed() + (coverage == Coverage.DELTA ? counts.deleted() : 0);
  }
}
