package dev.pannier.source.polled;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pannier.collect.Extract;
import dev.pannier.collect.Intake;
import dev.pannier.common.Failure;
import dev.pannier.common.Times;
import dev.pannier.config.ExtractMode;
import dev.pannier.shape.RawRecord;
import java.time.Instant;
import java.util.Iterator;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * What one extract is to hold.
 *
 * @param again whether to read even what looks unchanged, as `--full` does
 * @param retriesHeld whether earlier failed fetches are tried, which a run does once
 * @param skipIsFinal whether the next run would not ask for these ranges again
 * @param ranges what to ask for, given the present time
 */
record Coverage(
    ExtractMode mode,
    boolean again,
    boolean retriesHeld,
    boolean skipIsFinal,
    Function<Instant, Stream<Range>> ranges) {

  /** Notes each element's key on its way to the receiver. */
  private record Noting(KeySequence keys, Receiver receiver) implements Receiver {
    @Override
    public void nextPage() {
      keys.nextPage();
      receiver.nextPage();
    }

    @Override
    public void nextWindow() {
      keys.nextWindow();
      receiver.nextWindow();
    }

    @Override
    public void record(RawRecord record) {
      keys.add(record);
      receiver.record(record);
    }

    @Override
    public void value(JsonNode value) {
      keys.add(value);
      receiver.value(value);
    }
  }

  boolean isFull() {
    return mode == ExtractMode.FULL;
  }

  /**
   * Reads the query as often as {@link Passes} asks. The elements of all passes count.
   *
   * @param suspicious whether what has been received shows a key twice, or would delete
   */
  void read(
      Intake intake, Extract extract, Query query, Receiver receiver, BooleanSupplier suspicious) {
    if (!readUntilConfirmed(intake, extract, query, receiver, suspicious)) {
      extract.doubt();
      intake
          .report()
          .note(
              "%s: records moved between pages in each of %d passes, so the next run reads this range again."
                  .formatted(query.name(), Passes.MOST));
    }
  }

  void readInto(Intake intake, Extract extract, Query query, EntryReceiver receiver) {
    read(
        intake,
        extract,
        query,
        receiver,
        () -> {
          receiver.flush();
          return extract.mayHaveMissedRecords();
        });
    receiver.flush();
  }

  /** For records without a key, whose passes cannot be merged: only a confirmed one counts. */
  void readOnePassInto(Intake intake, Extract extract, Query query, EntryReceiver receiver) {
    try (LatestPass latest = new LatestPass(intake, extract, query.name())) {
      if (!readUntilConfirmed(intake, extract, query, latest, () -> true)) {
        throw new Failure(
            "%s: records moved or changed in each of %d passes over the pages, and without a key some would be lost or doubled. Use a paginator that goes by key, set primary_key, or drop the fields that differ in every reply."
                .formatted(query.name(), Passes.MOST));
      }
      latest.handTo(receiver);
    }
    receiver.flush();
  }

  private boolean readUntilConfirmed(
      Intake intake, Extract extract, Query query, Receiver receiver, BooleanSupplier suspicious) {
    AtomicBoolean first = new AtomicBoolean(true);
    Function<KeySequence, Pass> pass =
        keys -> {
          boolean isFirst = first.getAndSet(false);
          if (!isFirst) {
            receiver.nextPass();
          }
          return readOnce(
              query, isFirst ? extract.startedAt() : Times.now(), new Noting(keys, receiver));
        };
    return Passes.read(
        () -> new KeySequence(query.name(), intake.route(), intake.scratch()),
        pass,
        skipIsFinal,
        suspicious);
  }

  private Pass readOnce(Query query, Instant now, Receiver receiver) {
    Pass pass = Pass.STEADY;
    for (Iterator<Range> each = ranges.apply(now).iterator(); each.hasNext(); ) {
      pass = pass.and(query.read(each.next(), receiver));
      if (each.hasNext()) {
        receiver.nextWindow();
      }
    }
    // A record that changes during the pass moves beyond `until`, and would look deleted.
    return isFull() && query.rangeUse().stopsAtPresent() ? pass.and(Pass.STOPPED_AT_PRESENT) : pass;
  }
}
