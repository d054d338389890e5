package dev.pannier.source.http;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A failure that may pass, so that the request is worth making again. */
final class Transient extends RuntimeException {
  private final @Nullable Duration askedWait;
  private final boolean rateLimit;

  Transient(String cause, @Nullable Duration askedWait) {
    this(cause, askedWait, false);
  }

  Transient(String cause, @Nullable Duration askedWait, boolean rateLimit) {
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

  static boolean mayPass(int status) {
    return status == 408 || status == 429 || status >= 500;
  }

  /** What is wrong with a reply, if it is something that may pass. */
  static @Nullable Transient in(Reply reply) {
    int status = reply.status();
    if (RateLimits.isRefusal(reply)) {
      return new Transient(
          "HTTP " + status + ", for a rate limit", RateLimits.waitAskedBy(reply), true);
    }
    if (mayPass(status)) {
      return new Transient("HTTP " + status, RateLimits.waitAskedBy(reply));
    }
    String damage = status / 100 == 2 && !reply.hasNoContent() ? reply.damage() : null;
    return damage == null ? null : new Transient("the reply (HTTP " + status + ") " + damage, null);
  }
}
