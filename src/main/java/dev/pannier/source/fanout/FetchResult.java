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
import org.jspecify.annotations.Nullable;

/**
 * What one call of {@link DetailFetcher#fetch} has found, for keys that are known by their
 * position. It waits here until the call has ended, so that a failed fetch adds nothing.
 */
public final class FetchResult implements AutoCloseable {
  private final List<FetchKey> keys;
  private final JsonSpool elements;
  private final KeySequence received;
  private final LongConsumer sizeCheck;
  private final Map<Integer, String> failures = new HashMap<>();
  private final Set<Integer> gone = new HashSet<>();
  private PassStability pass = PassStability.STEADY;
  private int page;

  /**
   * @param received takes the key of each element
   * @param sizeCheck is told how many elements there are so far, and may refuse them
   */
  FetchResult(List<FetchKey> keys, Path scratch, KeySequence received, LongConsumer sizeCheck) {
    this.received = received;
    this.sizeCheck = sizeCheck;
    this.keys = keys;
    this.elements = new JsonSpool(scratch);
  }

  public void nextPage() {
    received.nextPage();
    page++;
  }

  public void add(int position, JsonNode element) {
    received.add(element);
    sizeCheck.accept(received.count());
    elements.add(Json.array().add(position).add(page).add(element));
  }

  /** The source says that the key at this position does not exist. */
  public void gone(int position) {
    gone.add(position);
  }

  public void fail(int position, String reason) {
    failures.putIfAbsent(position, reason);
  }

  public void paged(PassStability how) {
    pass = pass.and(how);
  }

  PassStability pass() {
    return pass;
  }

  Extract.Evidence evidence(int position) {
    if (gone.contains(position)) {
      return Extract.Evidence.NOT_FOUND;
    }
    return page > 0 || received.count() > 0
        ? Extract.Evidence.ANSWERED
        : Extract.Evidence.NOT_ASKED;
  }

  List<FetchKey> keys() {
    return keys;
  }

  @Nullable String failure(int position) {
    return failures.get(position);
  }

  /**
   * Adds the records of the keys that did not fail. No other thread may add to the extract
   * meanwhile.
   */
  void addTo(Extract extract) {
    int lastPage = -1;
    for (JsonNode stored : elements) {
      if (stored.get(1).intValue() != lastPage) {
        lastPage = stored.get(1).intValue();
        extract.nextPage();
      }
      int position = stored.get(0).intValue();
      if (failure(position) == null) {
        FetchKey key = keys.get(position);
        Entry entry =
            stored.get(2) instanceof ObjectNode record
                ? new Entry.Received(key.complete(record), 0)
                : EntryReceiver.notARecord(stored.get(2));
        extract.scopes().add(key.scope(), List.of(entry));
      }
    }
  }

  void addTo(List<RawRecord> sample, int limit) {
    for (Iterator<JsonNode> each = elements.iterator(); each.hasNext() && sample.size() < limit; ) {
      JsonNode stored = each.next();
      if (stored.get(2) instanceof ObjectNode record) {
        sample.add(keys.get(stored.get(0).intValue()).complete(record));
      }
    }
  }

  @Override
  public void close() {
    elements.close();
  }
}
