package dev.pannier.source.fanout;

import dev.pannier.collect.Extract;
import dev.pannier.config.Route;
import dev.pannier.error.Failure;
import dev.pannier.error.FatalFailure;
import dev.pannier.error.ScratchFailure;
import dev.pannier.error.UsageFailure;
import dev.pannier.io.JsonSpool;
import dev.pannier.record.RawRecord;
import dev.pannier.source.CamelRoutes;
import dev.pannier.source.polled.KeySequence;
import dev.pannier.source.polled.PassConfirmation;
import dev.pannier.source.polled.PassStability;
import dev.pannier.warehouse.WarehouseFailure;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.stream.Stream;

/** Makes the fetches of one route, for a run or for a sample. */
record Fetcher(Route route, DetailFetcher details, Path scratch, CamelRoutes.Sender fanOutRoute) {

  /** Fetches for every key of the spool, and commits the extract together with the outcomes. */
  void fetchAndCommit(Extract extract, JsonSpool keys, FetchOutcomes outcomes) {
    if (!keys.isEmpty()) {
      new FanOut(this, extract, outcomes, keys.iterator()).sendTo(fanOutRoute);
    }
    outcomes.requireAnySuccess();
    extract.alongside(outcomes::store);
    extract.commit();
    outcomes.tell(details.name());
  }

  /**
   * No later run asks for an unchanged parent, so only a confirmed pass counts.
   *
   * @param sizeCheck is told how many records there are so far, and may refuse them
   */
  FetchResult fetchConfirmed(List<FetchKey> keys, LongConsumer sizeCheck) {
    Deque<FetchResult> passes = new ArrayDeque<>();
    try {
      Function<KeySequence, PassStability> pass =
          received -> {
            passes.add(new FetchResult(keys, scratch, received, sizeCheck));
            fetch(keys, passes.getLast());
            return passes.getLast().pass();
          };
      if (!PassConfirmation.read(this::newSequence, pass, true, () -> true)) {
        throw new Failure(
            "%s: records moved between pages in each of %d passes. If that goes on, ask for a fixed order, or for larger pages. Without primary_key, drop the fields that differ in every reply."
                .formatted(details.name(), PassConfirmation.MOST));
      }
      return passes.removeLast();
    } finally {
      passes.forEach(FetchResult::close);
    }
  }

  private KeySequence newSequence() {
    return new KeySequence(details.name(), route, scratch);
  }

  private void fetch(List<FetchKey> keys, FetchResult into) {
    details.fetch(keys.stream().map(FetchKey::values).toList(), into);
  }

  /** Whether a fetch failed for a reason of its own, so that others may still succeed. */
  static boolean isOwnFailure(Throwable cause) {
    return cause instanceof Failure
        && !(cause instanceof FatalFailure
            || cause instanceof UsageFailure
            || cause instanceof ScratchFailure
            || cause instanceof WarehouseFailure
            || cause.getCause() instanceof Error);
  }

  /** The first records of the keys. As in a run, it fails only if every fetch does. */
  List<RawRecord> sample(List<FetchKey> keys, int limit) {
    List<RawRecord> records = new ArrayList<>();
    List<String> failures = new ArrayList<>();
    for (int from = 0; from < keys.size() && records.size() < limit; from += details.batch()) {
      List<FetchKey> batch = keys.subList(from, Math.min(keys.size(), from + details.batch()));
      try (KeySequence received = newSequence();
          FetchResult result = new FetchResult(batch, scratch, received, size -> {})) {
        fetch(batch, result);
        result.addTo(records, limit);
        for (int position = 0; position < batch.size(); position++) {
          if (result.evidence(position) == Extract.Evidence.NOT_FOUND) {
            result.fail(position, details.name() + ": HTTP 404 or 410. Check its url.");
          }
          Stream.ofNullable(result.failure(position)).forEach(failures::add);
        }
      } catch (Failure e) {
        if (!isOwnFailure(e)) {
          throw e;
        }
        batch.forEach(key -> failures.add(Failure.describe(e)));
      }
    }
    if (!failures.isEmpty() && failures.size() == keys.size()) {
      throw new Failure(failures.get(0));
    }
    return records;
  }
}
