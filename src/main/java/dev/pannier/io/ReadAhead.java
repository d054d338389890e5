package dev.pannier.io;

import static java.util.Objects.requireNonNull;

import dev.pannier.error.Failure;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Items in batches, which a thread of its own produces a little ahead of their use, so that two
 * cores work on one stream. Whatever the producer throws ends the batches, and {@link #finish}
 * throws it.
 */
public final class ReadAhead<T> implements Iterator<List<T>>, AutoCloseable {
  private static final int BATCH_ITEMS = 2000;
  private static final int BATCH_BYTES = 512 << 10;

  /** How far the producer may be ahead. One larger item may always be under way. */
  private static final int AHEAD_BYTES = 6 * BATCH_BYTES;

  /** Hands each item to the sink. */
  public interface Producer<T> {
    void produce(Consumer<T> sink) throws IOException;
  }

  private record Batch<T>(List<T> items, int bytes) {}

  private final BlockingQueue<Batch<T>> queue = new LinkedBlockingQueue<>();
  private final Semaphore room = new Semaphore(AHEAD_BYTES);
  private final ToLongFunction<T> size;
  private final Thread thread;
  private List<T> filling = new ArrayList<>();
  private long bytes;
  private volatile @Nullable Throwable failure;
  private @Nullable Batch<T> next;

  /**
   * @param size roughly how many bytes an item holds
   */
  public ReadAhead(String name, ToLongFunction<T> size, Producer<T> producer) {
    this.size = size;
    thread = Threads.startDaemon(name, () -> produce(producer));
  }

  private void produce(Producer<T> producer) {
    try {
      producer.produce(this::add);
      handOver();
    } catch (IOException | RuntimeException | Error e) {
      failure = e;
    } finally {
      queue.add(new Batch<>(List.of(), 0));
    }
  }

  private void add(T item) {
    filling.add(item);
    bytes += size.applyAsLong(item);
    if (filling.size() == BATCH_ITEMS || bytes >= BATCH_BYTES) {
      handOver();
    }
  }

  private void handOver() {
    Batch<T> batch = new Batch<>(filling, (int) Math.min(bytes + filling.size(), AHEAD_BYTES));
    try {
      room.acquire(batch.bytes());
    } catch (InterruptedException e) {
      throw new CancellationException();
    }
    queue.add(batch);
    filling = new ArrayList<>();
    bytes = 0;
  }

  @Override
  public boolean hasNext() {
    try {
      next = next != null ? next : queue.take();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new Failure("stopped while reading", e);
    }
    return !next.items().isEmpty();
  }

  @Override
  public List<T> next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    Batch<T> batch = requireNonNull(next);
    next = null;
    room.release(batch.bytes());
    return batch.items();
  }

  /** Once the batches have ended, throws whatever cut them short. */
  public void finish() throws IOException {
    if (failure != null) {
      throw Threads.rethrow(failure, IOException.class);
    }
  }

  /** Stops the producer, and waits for it, so that what it reads from may be closed. */
  @Override
  public void close() {
    thread.interrupt();
    try {
      thread.join();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
