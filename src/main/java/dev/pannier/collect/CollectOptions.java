package dev.pannier.collect;

import dev.pannier.config.Incremental;
import dev.pannier.config.Route;
import dev.pannier.error.UsageFailure;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the command line asks of collecting. Times and numbers are as the user wrote them, since
 * only the route knows its zone and the kind of its cursor.
 *
 * @param failedFiles the queue entries whose files are read again, in place of the folder's
 * @param replay whether the archived files that the warehouse does not know are loaded first
 */
public record CollectOptions(
    @Nullable String from,
    @Nullable String to,
    boolean full,
    @Nullable String asOf,
    boolean allowDeletes,
    List<Long> failedFiles,
    boolean replay) {
  public static final CollectOptions NONE = new CollectOptions(null, null, false, null, false);

  public CollectOptions(
      @Nullable String from,
      @Nullable String to,
      boolean full,
      @Nullable String asOf,
      boolean allowDeletes) {
    this(from, to, full, asOf, allowDeletes, List.of(), false);
  }

  public CollectOptions retrying(List<Long> files) {
    return new CollectOptions(from, to, full, asOf, allowDeletes, files, replay);
  }

  public CollectOptions replaying() {
    return new CollectOptions(from, to, full, asOf, allowDeletes, failedFiles, true);
  }

  public boolean isBackfill() {
    return from != null || to != null;
  }

  /** Refuses a range that ends before it begins. */
  public void checkRange(Route route) {
    Incremental incremental = route.config().incremental();
    if (incremental != null && from != null && to != null) {
      Cursor start = Cursor.written(from, route.zone(), incremental.format());
      Cursor end = Cursor.written(to, route.zone(), incremental.format());
      if (start != null && end != null && start.compareTo(end) > 0) {
        throw new UsageFailure("--from is after --to; swap them");
      }
    }
  }

  /** The date that `--as-of` gives every extract. */
  public @Nullable Instant asOfIn(ZoneId zone) {
    if (asOf == null) {
      return null;
    }
    Cursor written = Cursor.written(asOf, zone, "iso");
    if (written == null || !written.isTime()) {
      throw new UsageFailure(
          "--as-of takes a date or a time, such as 2026-01-15 or 2026-01-15T10:00:00Z");
    }
    return written.instant();
  }
}
