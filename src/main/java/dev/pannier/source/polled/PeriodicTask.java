package dev.pannier.source.polled;

import dev.pannier.collect.Collector;
import dev.pannier.collect.Extract;
import dev.pannier.io.Times;
import dev.pannier.state.Mark;
import java.time.Duration;
import java.time.Instant;

/** Work that is done only every so often. Its last time commits with the extract that did it. */
record PeriodicTask(Mark mark, Duration every) {
  /** A daily schedule starts a little earlier on some days, which must not skip a daily turn. */
  private static final int SLACK_DIVISOR = 100;

  boolean wasEverDone(Collector collector) {
    return collector.recall(mark) != null;
  }

  boolean isDue(Collector collector) {
    String last = collector.recall(mark);
    // A turn that lies in the future was taken under a wrong clock.
    return last == null
        || Instant.parse(last).isAfter(Times.now())
        || !Times.now()
            .isBefore(Instant.parse(last).plus(every.minus(every.dividedBy(SLACK_DIVISOR))));
  }

  void done(Extract extract) {
    extract.marks().put(mark, extract.startedAt().toString());
  }
}
