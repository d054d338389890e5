package dev.pannier.source.fanout;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pannier.collect.Extract;
import dev.pannier.io.Json;
import dev.pannier.io.JsonSpool;
import dev.pannier.record.Entry;
import dev.pannier.record.RawRecord;
import dev.pannier.source.polled.EntryReceiver;
import dev.pannier.source.polled.KeySequence;
import dev.pannier.source.polled.PassStability;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What one call of {@link DetailFetcher#fetch} has found, for subjects that are known by their
 * position. It waits here until the call has ended, so that a failed fetch adds nothing.
 */
public final class FetchResult implements AutoCloseable {
  private final List<FetchKey> subjects;
  private final JsonSpool elements;
  private final KeySequence keys;
  private final LongConsumer sizeCheck;
  private final Map<Integer, String> failures = new HashMap<>();
  private final Set<Integer> gone = new HashSet<>();
  private PassStability pass = PassStability.STEADY;
  private int page;

  /**
   * @param keys takes the key of each element
   * @param sizeCheck is told how many elements there are so far, and may refuse them
   */
  FetchResult(List<FetchKey> subjects, Path scratch, KeySequence keys, LongConsumer sizeCheck) {
    this.keys = keys;
    this.sizeCheck = sizeCheck;
    this.subjects = subjects;
    this.elements = new JsonSpool(scratch);
  }

  public void nextPage() {
    keys.nextPage();
    page++;
  }

  public void add(int subject, JsonNode element) {
    keys.add(element);
    sizeCheck.accept(keys.count());
    elements.add(Json.array().add(subject).add(page).add(element));
  }

  /** The source says that the subject does not exist. */
  public void gone(int subject) {
    gone.add(subject);
  }

  public void fail(int subject, String reason) {
    failures.putIfAbsent(subject, reason);
  }

  public void paged(PassStability how) {
    pass = pass.and(how);
  }

  PassStability pass() {
    return pass;
  }

  Extract.Evidence evidence(int subject) {
    if (gone.contains(subject)) {
      return Extract.Evidence.NOT_FOUND;
    }
    return page > 0 || keys.count() > 0 ? Extract.Evidence.ANSWERED : Extract.Evidence.NOT_ASKED;
  }

  void failAll(String reason) {
    IntStream.range(0, subjects.size()).forEach(subject -> fail(subject, reason));
  }

  @Nullable String failure(int subject) {
    return failures.get(subject);
  }

  /** Adds each subject as a scope. No other thread may add to the extract meanwhile. */
  void addTo(Extract extract) {
    int lastPage = -1;
    for (JsonNode stored : elements) {
      if (stored.get(1).intValue() != lastPage) {
        lastPage = stored.get(1).intValue();
        extract.nextPage();
      }
      int position = stored.get(0).intValue();
      if (failure(position) == null) {
        FetchKey subject = subjects.get(position);
        Entry entry =
            stored.get(2) instanceof ObjectNode record
                ? new Entry.Received(subject.complete(record), 0)
                : EntryReceiver.notARecord(stored.get(2));
        extract.addToScope(subject.scope(), List.of(entry));
      }
    }
    for (int position = 0; position < subjects.size(); position++) {
      if (failure(position) == null) {
        extract.completeScope(subjects.get(position).scope(), evidence(position));
      } else {
        extract.keepScope(subjects.get(position).scope());
      }
    }
  }

  void addTo(List<RawRecord> sample, int limit) {
    for (Iterator<JsonNode> each = elements.iterator(); each.hasNext() && sample.size() < limit; ) {
      JsonNode stored = each.next();
      if (stored.get(2) instanceof ObjectNode record) {
        sample.add(subjects.get(stored.get(0).intValue()).complete(record));
      }
    }
  }

  @Override
  public void close() {
    elements.close();
  }
}
