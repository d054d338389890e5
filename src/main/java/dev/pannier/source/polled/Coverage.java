package dev.pannier.source.polled;

import dev.pannier.collect.Extract;
import dev.pannier.common.Times;
import dev.pannier.config.ExtractMode;
import java.time.Instant;
import java.util.Iterator;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * What one extract is to hold.
 *
 * @param again whether to read even what looks unchanged, as `--full` does
 * @param retriesHeld whether earlier failed fetches are tried, which a run does once
 * @param ranges what to ask for, given the present time
 */
record Coverage(
    ExtractMode mode, boolean again, boolean retriesHeld, Function<Instant, Stream<Range>> ranges) {

  boolean isFull() {
    return mode == ExtractMode.FULL;
  }

  /** Makes one pass over the query. */
  Pass read(Query query, Instant now, Receiver receiver) {
    Pass pass = Pass.STEADY;
    for (Iterator<Range> each = ranges.apply(now).iterator(); each.hasNext(); ) {
      pass = pass.and(query.read(each.next(), receiver));
      if (each.hasNext()) {
        receiver.nextWindow();
      }
    }
    // A record that changes during the pass moves beyond `until`, and would look deleted.
    return isFull() && query.rangeUse().stopsAtPresent() ? pass.and(Pass.MAY_HAVE_SHIFTED) : pass;
  }

  /** Makes one pass into an extract, and another if the first may have missed records. */
  void readInto(Extract extract, Query query, EntryReceiver receiver) {
    Pass pass = read(query, extract.startedAt(), receiver);
    receiver.flush();
    if (pass.needsAnother(extract::mayHaveMissedRecords)) {
      extract.nextPass();
      read(query, Times.now(), receiver);
      receiver.flush();
    }
  }
}
