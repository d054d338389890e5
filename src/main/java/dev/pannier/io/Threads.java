package dev.pannier.io;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Starting threads, waiting, and passing on what another thread threw. */
public final class Threads {
  private Threads() {}

  public static Thread startDaemon(String name, Runnable work) {
    Thread thread = new Thread(work, name);
    thread.setDaemon(true);
    thread.start();
    return thread;
  }

  /** Waits. If it is interrupted, the thread stays so, and the caller's exception is thrown. */
  public static <E extends Exception> void sleep(
      Duration time, Function<InterruptedException, E> stopped) throws E {
    try {
      TimeUnit.NANOSECONDS.sleep(TimeUnit.NANOSECONDS.convert(time));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw stopped.apply(e);
    }
  }

  /** Throws an error or an exception of the declared type, and returns any other to be thrown. */
  public static <E extends Exception> RuntimeException rethrow(
      @Nullable Throwable thrown, Class<E> declared) throws E {
    if (declared.isInstance(thrown)) {
      throw declared.cast(thrown);
    }
    if (thrown instanceof Error error) {
      throw error;
    }
    return thrown instanceof RuntimeException known ? known : new IllegalStateException(thrown);
  }
}
