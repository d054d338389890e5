package dev.pannier.serve;

import dev.pannier.app.Engine;
import java.time.Duration;

/**
 * How long `serve` waits before it draws a conclusion.
 *
 * @param settle for the project's files to stay the same, before it takes them up
 * @param stuck for a run to make progress, before it announces that it is stuck
 */
record ServeTimeouts(Duration settle, Duration stuck) {
  static final ServeTimeouts USUAL = new ServeTimeouts(Duration.ofSeconds(2), Engine.STUCK_AFTER);
}
