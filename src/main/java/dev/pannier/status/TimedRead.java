package dev.pannier.status;

import static java.util.Objects.requireNonNull;

import dev.pannier.io.Threads;
import dev.pannier.io.Times;
import dev.pannier.values.Durations;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Warehouse;
import dev.pannier.warehouse.WarehouseFailure;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One question to the warehouse, on a thread of its own, so that nobody has to wait it out. */
final class TimedRead<T extends @Nullable Object> {
  private static final Duration TO_ANSWER = Duration.ofSeconds(10);

  private final Warehouse warehouse;
  private final Duration toOpen;
  private final long startNanos = System.nanoTime();
  private final CompletableFuture<Boolean> opened = new CompletableFuture<>();
  private final CompletableFuture<T> answer = new CompletableFuture<>();

  private volatile @Nullable Thread thread;

  private TimedRead(Warehouse warehouse, Duration toOpen) {
    this.warehouse = warehouse;
    this.toOpen = toOpen;
  }

  static <T extends @Nullable Object> TimedRead<T> start(
      Warehouse warehouse, Duration toOpen, Function<Session, T> question) {
    TimedRead<T> read = new TimedRead<>(warehouse, toOpen);
    read.thread = Threads.startDaemon("warehouse-read", () -> read.run(question));
    return read;
  }

  private void run(Function<Session, T> question) {
    try (Session session = warehouse.open()) {
      if (opened.complete(true)) {
        answer.complete(question.apply(session));
      }
    } catch (RuntimeException | Error e) {
      answer.completeExceptionally(e);
      opened.completeExceptionally(e);
    }
  }

  /**
   * Stops waiting for a session and leaves the question unasked, unless it is too late for that.
   */
  boolean withdraw() {
    WarehouseFailure reason = new WarehouseFailure(delay(), null);
    if (opened.completeExceptionally(reason)) {
      answer.completeExceptionally(reason);
      requireNonNull(thread).interrupt();
    }
    return opened.isCompletedExceptionally();
  }

  boolean isDone() {
    return answer.isDone();
  }

  boolean hasWaitedForSession(Duration time) {
    return !opened.isDone() && Times.millisSince(startNanos) > time.toMillis();
  }

  /** The times count from the start of the read, so who comes later waits less. */
  void awaitSession() {
    await(opened, toOpen);
  }

  T await() {
    awaitSession();
    return await(answer, Times.max(toOpen, TO_ANSWER));
  }

  /** Waits as long as the warehouse itself does. */
  T join() {
    return await(answer, Duration.ofDays(1));
  }

  private <V extends @Nullable Object> V await(CompletableFuture<V> step, Duration limit) {
    try {
      return step.get(limit.toMillis() - Times.millisSince(startNanos), TimeUnit.MILLISECONDS);
    } catch (ExecutionException e) {
      throw Threads.rethrow(e.getCause(), RuntimeException.class);
    } catch (TimeoutException e) {
      throw new WarehouseFailure(delay(), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new WarehouseFailure("stopped while waiting for the warehouse", e);
    }
  }

  /** Why there is no answer yet. */
  String delay() {
    String time = Durations.format(Duration.ofMillis(Times.millisSince(startNanos)));
    return warehouse
        .obstacle()
        .orElse("%s has not answered for %s.".formatted(warehouse.describe(), time));
  }
}
