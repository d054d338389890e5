package dev.pannier.serve;

import dev.pannier.error.Failure;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A thread that takes a step every second, or when woken, until it is stopped. */
final class Loop {
  private static final Logger LOG = LoggerFactory.getLogger(Loop.class);
  static final Duration TICK = Duration.ofSeconds(1);

  private final String name;
  private final Semaphore wakings = new Semaphore(0);
  private volatile boolean stopping;
  private volatile @Nullable Thread thread;

  Loop(String name) {
    this.name = name;
  }

  void start(Runnable step, Runnable last) {
    thread =
        new Thread(
            () -> {
              while (!stopping) {
                attempt(step);
                pause();
              }
              attempt(last);
            },
            name);
    thread.setDaemon(true);
    thread.start();
  }

  private void attempt(Runnable step) {
    try {
      step.run();
    } catch (RuntimeException | Error e) {
      LOG.error(name + ": " + Failure.describe(e), e);
    }
  }

  private void pause() {
    try {
      var unused = wakings.tryAcquire(TICK.toMillis(), TimeUnit.MILLISECONDS);
      wakings.drainPermits();
    } catch (InterruptedException e) {
      stopping = true;
    }
  }

  void wake() {
    wakings.release();
  }

  void stop() {
    stopping = true;
    wake();
  }

  boolean isStopping() {
    return stopping;
  }

  boolean isAlive() {
    return thread != null && thread.isAlive();
  }

  /** Whether the thread has ended by the deadline. */
  boolean awaitEnd(Instant deadline) throws InterruptedException {
    if (thread != null) {
      thread.join(Math.max(1, Duration.between(Instant.now(), deadline).toMillis()));
    }
    return !isAlive();
  }
}
