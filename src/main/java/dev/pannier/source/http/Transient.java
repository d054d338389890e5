package dev.pannier.source.http;

import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.Stream;
import org.apache.hc.client5.http.utils.DateUtils;
import org.jspecify.annotations.Nullable;

/** A failure that may pass, so that the request is worth making again. */
final class Transient extends RuntimeException {
  private final @Nullable Duration askedWait;
  private final boolean rateLimit;

  Transient(String cause, @Nullable Duration askedWait) {
    this(cause, askedWait, false);
  }

  private Transient(String cause, @Nullable Duration askedWait, boolean rateLimit) {
    super(cause);
    this.askedWait = askedWait;
    this.rateLimit = rateLimit;
  }

  /** Whether the server is up, and asks for patience. */
  boolean isRateLimit() {
    return rateLimit || askedWait != null;
  }

  @Nullable Duration askedWait() {
    return askedWait;
  }

  /** What is wrong with a reply, if it is something that may pass. */
  static @Nullable Transient in(Reply reply) {
    int status = reply.status();
    if (status == 408 || status == 429 || status >= 500) {
      return new Transient("HTTP " + status, waitAskedBy(reply), status == 429);
    }
    if (status == 403 && signalsRateLimit(reply)) {
      return new Transient("HTTP 403, for a rate limit", waitAskedBy(reply), true);
    }
    String damage = status / 100 == 2 && !reply.hasNoContent() ? reply.damage() : null;
    return damage == null ? null : new Transient("the reply (HTTP " + status + ") " + damage, null);
  }

  private static boolean signalsRateLimit(Reply reply) {
    return reply.header("Retry-After") != null
        || isUsedUp(reply)
        || reply.opening().matches("(?is).*rate.?limit.*");
  }

  private static boolean isUsedUp(Reply reply) {
    return "0".equals(rateHeader(reply, "Remaining"));
  }

  private static @Nullable String rateHeader(Reply reply, String ending) {
    return Stream.of("X-RateLimit-", "X-Rate-Limit-", "RateLimit-")
        .flatMap(start -> Stream.ofNullable(reply.header(start + ending)))
        .findFirst()
        .orElse(null);
  }

  private static @Nullable Duration waitAskedBy(Reply reply) {
    String asked = reply.header("Retry-After");
    if (asked == null && isUsedUp(reply)) {
      asked = rateHeader(reply, "Reset");
    }
    if (asked == null) {
      return null;
    }
    if (asked.matches("\\d{1,12}(\\.\\d+)?")) {
      long millis = new BigDecimal(asked).movePointRight(3).longValue();
      // A reset is written as seconds to wait by some APIs, and as seconds since 1970 by others.
      return millis < 1_000_000_000_000L
          ? Duration.ofMillis(millis)
          : until(Instant.ofEpochMilli(millis), reply);
    }
    Instant time = DateUtils.parseStandardDate(asked);
    return time == null ? null : until(time, reply);
  }

  /** By the server's clock where it gives one, since ours may differ. */
  private static Duration until(Instant time, Reply reply) {
    String date = reply.header("Date");
    Instant now = date == null ? null : DateUtils.parseStandardDate(date);
    Duration wait = Duration.between(requireNonNullElse(now, Instant.now()), time);
    return wait.isNegative() ? Duration.ZERO : wait;
  }
}
