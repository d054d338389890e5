package dev.pannier.source.polled;

import static java.util.Objects.requireNonNullElse;

import dev.pannier.collect.Cursor;
import dev.pannier.config.Incremental;
import dev.pannier.config.Route;
import dev.pannier.config.Span;
import dev.pannier.error.UsageFailure;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.zone.ZoneOffsetTransition;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out a route's ranges and windows from its `incremental` settings. */
final class Ranges {
  private static final BigDecimal USUAL_LOOKBACK_SECONDS = BigDecimal.valueOf(300);

  private final Route route;
  private final Incremental settings;
  private final @Nullable Cursor initial;

  Ranges(Route route) {
    this.route = route;
    this.settings = requireNonNullElse(route.config().incremental(), Incremental.NONE);
    String written = settings.initialValue();
    this.initial = written == null ? null : read(written);
    if (written != null && initial == null) {
      throw route.error(
          "incremental.initial_value",
          "initial_value is neither a time, such as 2026-01-15T10:00:00Z, nor a number");
    }
    if (initial != null) {
      if (!initial.isTime() && settings.cursorField() == null) {
        throw route.error(
            "incremental.initial_value",
            "without cursor_field the watermark is a time, so initial_value must be one too");
      }
      checkKind(initial);
    }
  }

  private @Nullable Cursor read(String written) {
    return Cursor.written(written, route.zone(), settings.format());
  }

  /** Refuses a use of the range that the settings cannot serve. */
  void checkUse(RangeUse use, String key) {
    if (use.any() && route.config().incremental() == null) {
      throw route.error(
          key, "since and until need incremental, such as {cursor_field: updated_at}");
    }
    if (use.needsStart() && initial == null) {
      throw route.error(
          key,
          "since has no value on the first run, and only a parameter that is just {since} can be"
              + " left out. Set incremental.initial_value.");
    }
  }

  private void checkKind(Cursor cursor) {
    checkKind(cursor, settings.lookback(), "lookback");
    checkKind(cursor, settings.step(), "step");
    if (!cursor.isTime() && !settings.format().equals("iso")) {
      throw route.error(
          "incremental.format",
          "format is for times, but the cursor is a number that does not read as one. Remove"
              + " format, or use epoch_seconds or epoch_millis.");
    }
  }

  private void checkKind(Cursor cursor, @Nullable Span span, String key) {
    if (span != null
        && span.length().signum() > 0
        && span instanceof Span.Time != cursor.isTime()) {
      throw route.error(
          "incremental." + key,
          cursor.isTime()
              ? "the cursor is a time, so " + key + " needs a unit, as in 15m or 7d"
              : "the cursor is a number, so %s must be one too. If the numbers are times, set format to epoch_seconds or epoch_millis."
                  .formatted(key));
    }
  }

  @Nullable Cursor initial() {
    return initial;
  }

  /** Where reading goes on after a watermark. */
  @Nullable Cursor after(@Nullable Cursor watermark) {
    if (watermark == null) {
      return initial;
    }
    checkKind(watermark);
    BigDecimal usual = watermark.isTime() ? USUAL_LOOKBACK_SECONDS : BigDecimal.ZERO;
    BigDecimal lookback = settings.lookback() == null ? usual : settings.lookback().length();
    Cursor since = new Cursor(watermark.position().subtract(lookback), watermark.isTime());
    return since.isTime() ? beforeRepeatedHour(since) : since;
  }

  /** When clocks go back, later changes get local times that the watermark has passed already. */
  private Cursor beforeRepeatedHour(Cursor since) {
    LocalDateTime local = LocalDateTime.ofInstant(since.instant(), route.zone());
    ZoneOffsetTransition change = route.zone().getRules().getTransition(local);
    return change == null
        ? since
        : Cursor.of(change.getDateTimeAfter().toInstant(change.getOffsetBefore()));
  }

  /** The value of `--from` or `--to`, which must be of the same kind as a known cursor. */
  @Nullable Cursor option(String name, @Nullable String written, @Nullable Cursor known) {
    if (written == null) {
      return null;
    }
    Cursor cursor = read(written);
    if (cursor == null || (known != null && known.isTime() != cursor.isTime())) {
      boolean number = known != null && !known.isTime();
      String kind =
          number ? "a number" : "a date or a time, such as 2026-01-15 or 2026-01-15T10:00:00Z,";
      throw new UsageFailure("%s takes %s for the route %s".formatted(name, kind, route.name()));
    }
    return cursor;
  }

  /** All from one cursor to another, or to the present. */
  Range whole(@Nullable Cursor since, @Nullable Cursor to, Instant now) {
    Cursor present = since == null || since.isTime() ? Cursor.of(now) : null;
    return new Range(since, to != null ? to : present, to != null, settings.format(), route.zone());
  }

  /** The first `step` of {@link #whole}. */
  Range window(@Nullable Cursor since, @Nullable Cursor to, Instant now) {
    Range whole = whole(since, to, now);
    if (settings.step() == null || since == null) {
      return whole;
    }
    Cursor end = new Cursor(since.position().add(settings.step().length()), since.isTime());
    return whole.until() != null && end.compareTo(whole.until()) >= 0
        ? whole
        : new Range(since, end, true, settings.format(), route.zone());
  }

  /** Every window from `initial_value` on. Numbers have no known end, so they are not cut. */
  Stream<Range> everything(Instant now) {
    if (initial == null || !initial.isTime()) {
      return Stream.of(whole(initial, null, now));
    }
    return Stream.<@Nullable Range>iterate(
        window(initial, null, now),
        Objects::nonNull,
        last -> last.closed() ? window(last.until(), null, now) : null);
  }
}
