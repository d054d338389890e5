package dev.pannier.source.fanout;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pannier.error.Failure;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Hands out batches only while fewer than so many are on their way. The Splitter takes all that it
 * is given at once, so the limit is kept here. The first fatal failure ends the supply.
 */
final class Admission implements Iterator<FetchBatch> {
  /** After this many failed runs a key goes alone, so that it cannot spoil a batch for good. */
  private static final int FAILURES_IN_COMPANY = 2;

  private final Iterator<JsonNode> keys;
  private final int batchSize;
  private final int concurrency;
  private final Semaphore room;
  private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
  private final List<FetchKey> filling = new ArrayList<>();
  private @Nullable FetchBatch upcoming;

  Admission(Iterator<JsonNode> keys, int batchSize, int concurrency) {
    this.keys = keys;
    this.batchSize = batchSize;
    this.concurrency = concurrency;
    this.room = new Semaphore(concurrency);
  }

  @Override
  public synchronized boolean hasNext() {
    try {
      if (upcoming == null && !isStopped()) {
        upcoming = nextBatch();
      }
    } catch (RuntimeException | Error e) {
      stop(e);
    }
    return upcoming != null;
  }

  private @Nullable FetchBatch nextBatch() {
    while (keys.hasNext() && filling.size() < batchSize) {
      FetchKey key = FetchKey.of(keys.next());
      if (key.failures() >= FAILURES_IN_COMPANY) {
        return new FetchBatch(List.of(key));
      }
      filling.add(key);
    }
    FetchBatch batch = filling.isEmpty() ? null : new FetchBatch(List.copyOf(filling));
    filling.clear();
    return batch;
  }

  @Override
  public synchronized FetchBatch next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    FetchBatch batch = requireNonNull(upcoming);
    upcoming = null;
    room.acquireUninterruptibly();
    return batch;
  }

  /** Says that a batch has been dealt with. */
  void release() {
    room.release();
  }

  void stop(Throwable cause) {
    failure.compareAndSet(null, cause);
  }

  boolean isStopped() {
    return failure.get() != null;
  }

  /**
   * Throws unless every batch was dealt with, since the keys that were left out must not count as
   * absent.
   *
   * @param splitterFailure what the Splitter ended with, if anything
   */
  void requireAllDone(@Nullable Exception splitterFailure) {
    if (splitterFailure != null || room.availablePermits() < concurrency || hasNext()) {
      stop(new Failure("stopped before every fetch was made", splitterFailure));
    }
    Throwable cause = failure.get();
    if (cause instanceof Error error) {
      throw error;
    }
    if (cause != null) {
      throw cause instanceof RuntimeException known ? known : new IllegalStateException(cause);
    }
  }
}
