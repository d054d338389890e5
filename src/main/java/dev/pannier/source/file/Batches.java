package dev.pannier.source.file;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pannier.collect.Entry;
import dev.pannier.format.DataFile;
import dev.pannier.shape.Spelling;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * A file's entries in batches. A thread of its own reads a few batches ahead, so that parsing and
 * storing overlap. A fault ends the batches early, and {@link #spelling} then throws it.
 */
final class Batches implements Iterator<List<Entry>> {
  private static final int BATCH_ENTRIES = 500;
  private static final int BATCH_CHARACTERS = 256 << 10;
  private static final int NODE_WEIGHT = 16;

  /** How far the reader may be ahead, in characters. One larger record may always be under way. */
  private static final int AHEAD_CHARACTERS = 8 * BATCH_CHARACTERS;

  private record Batch(List<Entry> entries, int weight) {}

  private final BlockingQueue<Batch> queue = new LinkedBlockingQueue<>();
  private final Semaphore room = new Semaphore(AHEAD_CHARACTERS);
  private final FutureTask<Spelling> reading;
  private List<Entry> filling = new ArrayList<>();
  private long weight;
  private volatile @Nullable Spelling finished;
  private @Nullable Batch next;

  Batches(DataFile file) {
    reading = new FutureTask<>(() -> readAll(file));
    Thread reader = new Thread(reading, "file reader");
    reader.setDaemon(true);
    reader.start();
  }

  private Spelling readAll(DataFile file) throws IOException {
    try {
      Spelling spelling = file.read(this::add);
      finished = spelling;
      handOver();
      return spelling;
    } finally {
      queue.add(new Batch(List.of(), 0));
    }
  }

  private void add(Entry entry) {
    filling.add(entry);
    if (entry instanceof Entry.Received received) {
      for (JsonNode value : received.record().values()) {
        weight += weigh(value);
      }
    } else if (entry instanceof Entry.Unreadable unreadable) {
      weight += unreadable.text().length();
    }
    if (filling.size() == BATCH_ENTRIES || weight >= BATCH_CHARACTERS) {
      handOver();
    }
  }

  private static long weigh(JsonNode value) {
    if (!value.isContainerNode()) {
      return NODE_WEIGHT + (value.isTextual() ? value.textValue().length() : 0L);
    }
    long sum = NODE_WEIGHT;
    for (JsonNode child : value) {
      sum += weigh(child);
    }
    return sum;
  }

  private void handOver() {
    Batch batch = new Batch(filling, (int) Math.min(weight + filling.size(), AHEAD_CHARACTERS));
    try {
      room.acquire(batch.weight());
    } catch (InterruptedException e) {
      throw new CancellationException();
    }
    queue.add(batch);
    filling = new ArrayList<>();
    weight = 0;
  }

  @Override
  public boolean hasNext() {
    try {
      next = next != null ? next : queue.take();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      cancel();
      return false;
    }
    return !next.entries().isEmpty();
  }

  @Override
  public List<Entry> next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    Batch batch = requireNonNull(next);
    next = null;
    room.release(batch.weight());
    return batch.entries();
  }

  /** The file's spelling if it has been read to its end, without waiting for that. */
  @Nullable Spelling spellingIfRead() {
    return finished;
  }

  /** Waits for the end of the file, and throws whatever kept it from being read. */
  Spelling spelling() throws Exception {
    try {
      return reading.get();
    } catch (ExecutionException e) {
      throw e.getCause() instanceof Exception cause ? cause : e;
    }
  }

  void cancel() {
    reading.cancel(true);
  }
}
