package dev.pannier.serve;

import dev.pannier.io.Times;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.quartz.spi.ThreadPool;

/**
 * A thread for each firing in progress, since routes come and go while Quartz's own pool has a
 * fixed size. Quartz calls it by reflection, so it is public.
 */
public final class FiringThreads implements ThreadPool {
  /** Quartz asks for a thread at least every half minute, even with nothing to fire. */
  private static final Duration LONGEST_SILENCE = Duration.ofMinutes(2);

  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          work -> {
            Thread thread = new Thread(work, "firing");
            thread.setDaemon(true);
            return thread;
          });

  private volatile @Nullable Thread scheduler;
  private volatile long askedNanos = System.nanoTime();

  /** Whether Quartz's own thread has died or hangs. */
  boolean hasSchedulerStopped() {
    Thread asking = scheduler;
    return (asking != null && !asking.isAlive())
        || Times.millisSince(askedNanos) > LONGEST_SILENCE.toMillis();
  }

  @Override
  public int blockForAvailableThreads() {
    scheduler = Thread.currentThread();
    askedNanos = System.nanoTime();
    return 1;
  }

  @Override
  public boolean runInThread(Runnable firing) {
    try {
      threads.execute(firing);
      return true;
    } catch (RejectedExecutionException stopping) {
      return false;
    }
  }

  @Override
  public void shutdown(boolean waitForFirings) {
    threads.shutdown();
    try {
      if (waitForFirings) {
        var unused = threads.awaitTermination(Long.MAX_VALUE, TimeUnit.NANOSECONDS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public int getPoolSize() {
    return Integer.MAX_VALUE;
  }

  @Override
  public void initialize() {}

  @Override
  public void setInstanceId(String id) {}

  @Override
  public void setInstanceName(String name) {}
}
