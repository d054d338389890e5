package dev.pannier.source.fanout;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pannier.error.Failure;
import java.util.Iterator;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.camel.Processor;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.builder.RouteBuilder;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/** Runs tasks side by side on Camel's Splitter, taking the next only when there is room for it. */
public final class FanOutRoute extends RouteBuilder {
  static final String ID = "fan-out";

  @Override
  public void configure() {
    Processor runTask = exchange -> exchange.getIn().getMandatoryBody(Runnable.class).run();
    from("direct:" + ID)
        .routeId(ID)
        .streamCache("false")
        .split(body())
        .streaming()
        .executorService(getContext().getExecutorServiceManager().newCachedThreadPool(this, ID))
        .process(runTask);
  }

  /**
   * Returns once every task has ended. The first that throws stops the rest, and is thrown here.
   */
  static void run(ProducerTemplate camel, Iterator<Runnable> tasks, int concurrency) {
    Admission admission = new Admission(tasks, concurrency);
    Exception stopped =
        camel.send("direct:" + ID, exchange -> exchange.getIn().setBody(admission)).getException();
    // Whatever ended the Splitter early, the IDs that it left out must not count as absent.
    if (stopped != null || admission.room.availablePermits() < concurrency || admission.hasNext()) {
      admission.failure.compareAndSet(
          null, new Failure("stopped before every fetch was made", stopped));
    }
    Throwable failure = admission.failure.get();
    if (failure instanceof Error error) {
      throw error;
    }
    if (failure != null) {
      throw (RuntimeException) failure;
    }
  }

  /** The Splitter takes all that it is given at once, so the limit is kept here. */
  private static final class Admission implements Iterator<Runnable> {
    private final Iterator<Runnable> tasks;
    private final Semaphore room;
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    private final @Nullable Map<String, String> logContext = MDC.getCopyOfContextMap();
    private final ClassLoader libraries = Thread.currentThread().getContextClassLoader();
    private @Nullable Runnable upcoming;

    Admission(Iterator<Runnable> tasks, int concurrency) {
      this.tasks = tasks;
      this.room = new Semaphore(concurrency);
    }

    @Override
    public synchronized boolean hasNext() {
      if (upcoming == null) {
        guarded(() -> upcoming = tasks.hasNext() ? tasks.next() : null);
      }
      return upcoming != null;
    }

    @Override
    public synchronized Runnable next() {
      if (!hasNext()) {
        throw new NoSuchElementException();
      }
      Runnable task = requireNonNull(upcoming);
      upcoming = null;
      room.acquireUninterruptibly();
      return () -> {
        MDC.setContextMap(requireNonNullElse(logContext, Map.of()));
        Thread.currentThread().setContextClassLoader(libraries);
        guarded(task);
        room.release();
      };
    }

    private void guarded(Runnable work) {
      try {
        if (failure.get() == null) {
          work.run();
        }
      } catch (RuntimeException | Error e) {
        failure.compareAndSet(null, e);
      }
    }
  }
}
