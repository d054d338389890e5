package dev.pannier.config;

import java.time.Duration;

/** How a failed request is tried again. */
public record Retry(
    @Key(value = "How many times a request is made, the first included.", otherwise = "4")
        int attempts,
    @Key(value = "The first pause, which doubles each time.", otherwise = "1s") Duration backoff) {
  public Retry {
    InvalidKey.unless(
        attempts >= 1, "attempts", "attempts counts the first try, so it is at least 1");
  }
}
