package dev.pannier.source.camel;

import dev.pannier.collect.Collector;
import dev.pannier.collect.Extract;
import dev.pannier.collect.ExtractPlan;
import dev.pannier.config.Expect;
import dev.pannier.config.ExtractMode;
import dev.pannier.config.Route;
import dev.pannier.config.Schedule;
import dev.pannier.error.Failure;
import dev.pannier.error.UsageFailure;
import dev.pannier.format.MalformedInput;
import dev.pannier.io.Limits;
import dev.pannier.io.Times;
import dev.pannier.record.Entry;
import dev.pannier.source.Arrivals;
import dev.pannier.source.Messages;
import dev.pannier.source.Source;
import dev.pannier.state.ExtractKind;
import dev.pannier.values.Spelling;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Each call to `pannier:<route>` is an extract, and returns when that has committed. Calls that
 * follow closely share a run, and with it one load; lone records that wait together share an
 * extract.
 */
public final class CamelSource implements Source, Arrivals {
  private static final Duration NEXT_CALL = Duration.ofMillis(200);
  private static final Duration LONGEST_RUN = Duration.ofSeconds(3);
  private static final int SHARING_A_COMMIT = 10_000;

  private final Route route;
  private final BlockingQueue<Call> calls = new LinkedBlockingQueue<>();
  private @Nullable Runnable wake;

  /** A message's first bytes, which for all but a large array are all of them. */
  @SuppressWarnings("ArrayRecordComponent") // Calls are never compared.
  private record Call(byte[] head, InputStream rest, CompletableFuture<Boolean> committed) {
    boolean isWhole() {
      return head.length <= Limits.RECORD_BYTES;
    }
  }

  public CamelSource(Route route) {
    this.route = route;
    Schedule schedule = route.config().schedule();
    if (schedule.collect() != null && !schedule.collect().equals(schedule.load())) {
      throw route.error(
          "schedule.collect",
          "a camel route collects whenever it is called, so only its load can be scheduled");
    }
  }

  /** Returns once the message's records are committed, and throws if they are not. */
  public void deliver(InputStream message) throws IOException {
    Call call =
        new Call(message.readNBytes(Limits.RECORD_BYTES + 1), message, new CompletableFuture<>());
    Runnable listener;
    synchronized (this) {
      listener = wake;
      if (listener == null) {
        throw new CallRefused(route.name(), "Pannier is stopping", null);
      }
      calls.add(call);
    }
    listener.run();
    try {
      call.committed().join();
    } catch (CompletionException e) {
      throw new CallRefused(route.name(), Failure.describe(e), e);
    }
  }

  @Override
  public void collect(Collector collector) {
    long start = System.nanoTime();
    Call call = calls.poll();
    while (call != null) {
      List<Call> together = new ArrayList<>(List.of(call));
      while (canShare(collector.route(), call)
          && together.size() < SHARING_A_COMMIT
          && canShare(collector.route(), calls.peek())) {
        calls.drainTo(together, 1);
      }
      try {
        store(collector, together);
        together.forEach(stored -> stored.committed().complete(true));
      } catch (RuntimeException | Error e) {
        together.forEach(refused -> refused.committed().completeExceptionally(e));
        throw e;
      }
      call = Times.millisSince(start) < LONGEST_RUN.toMillis() ? next() : null;
    }
  }

  /** Whether a call is a lone record, which means the same in an extract with others. */
  private static boolean canShare(Route route, @Nullable Call call) {
    Expect expect = route.config().expect();
    return call != null
        && call.isWhole()
        && Messages.firstByte(call.head()) == '{'
        && route.extract() == ExtractMode.DELTA
        && expect.minRows() == null
        && expect.maxRows() == null;
  }

  private @Nullable Call next() {
    try {
      return calls.poll(NEXT_CALL.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return null;
    }
  }

  /** Goes by the run's route, since a source and its calls outlive a change of configuration. */
  private static void store(Collector collector, List<Call> together) {
    Route route = collector.route();
    Call call = together.get(0);
    if (!call.isWhole() && Messages.firstByte(call.head()) != '[') {
      throw new Failure(
          "a message's record is larger than the limit of 16 MB. Split it, or send an array.");
    }
    List<Entry> entries = call.isWhole() ? Messages.read(call.head(), "") : List.of();
    // An array is a page, in which two records with one key conflict. But a page's keyless records
    // would not count again, and a lone record without its key would fail instead of being queued.
    boolean page = route.hasKey() && entries.size() != 1;
    Spelling spelling = Spelling.json(route.zone());
    ExtractKind kind = page ? ExtractKind.PASS : ExtractKind.STREAM;
    ExtractPlan plan = new ExtractPlan("message", kind, route.extract(), null, () -> spelling);
    try (Extract extract = collector.begin(plan)) {
      entries.forEach(entry -> Messages.add(extract, entry));
      for (Call other : together.subList(1, together.size())) {
        Messages.read(other.head(), "").forEach(entry -> Messages.add(extract, entry));
      }
      if (!call.isWhole()) {
        InputStream array =
            new SequenceInputStream(new ByteArrayInputStream(call.head()), call.rest());
        Messages.readArray(array, "", entry -> Messages.add(extract, entry));
      }
      extract.commit();
    } catch (MalformedInput e) {
      throw e.in("message");
    } catch (IOException e) {
      throw new Failure("a message broke off while it was read: " + e, e);
    }
  }

  @Override
  public String check() {
    return "takes what is sent to pannier:" + route.name() + " under serve";
  }

  @Override
  public Sample sample(int limit) {
    throw new UsageFailure(
        "%s is sent its records under pannier serve, so there is nothing to preview. What it has received is in %s."
            .formatted(route.name(), route.psa()));
  }

  @Override
  public synchronized Arrivals watch(Runnable wake) {
    this.wake = wake;
    return this;
  }

  @Override
  public List<?> waiting() {
    return calls.stream().map(Call::committed).toList();
  }

  @Override
  public void refuse(String reason) {
    for (Call call = calls.poll(); call != null; call = calls.poll()) {
      call.committed().completeExceptionally(new Failure(reason));
    }
  }

  @Override
  public synchronized void close() {
    wake = null;
    refuse("Pannier is stopping");
  }
}
