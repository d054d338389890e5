package dev.pannier.config;

import dev.pannier.config.bind.InvalidKey;
import dev.pannier.config.bind.Key;
import java.time.Duration;

/** How a failed request is tried again. */
public record Retry(
    @Key(value = "How many times a request is made, the first included.", otherwise = "4")
        int attempts,
    @Key(value = "The first pause, which doubles each time.", otherwise = "1s") Duration backoff,
    @Key(
            value = "The longest wait for a rate limit. A longer Retry-After fails the route.",
            otherwise = "15m")
        Duration maxWait) {

  public static final Retry USUAL = ProjectConventions.defaults(Retry.class);

  public Retry {
    InvalidKey.unless(
        attempts >= 1, "attempts", "attempts counts the first try, so it is at least 1");
  }
}
