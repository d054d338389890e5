package dev.pannier.source.fanout;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pannier.collect.Collector;
import dev.pannier.collect.Extract;
import dev.pannier.config.Route;
import dev.pannier.error.Failure;
import dev.pannier.error.FatalFailure;
import dev.pannier.error.ScratchFailure;
import dev.pannier.error.UsageFailure;
import dev.pannier.io.JsonSpool;
import dev.pannier.record.RawRecord;
import dev.pannier.source.SourceContext;
import dev.pannier.source.polled.CamelRoutes;
import dev.pannier.source.polled.KeySequence;
import dev.pannier.source.polled.PassConfirmation;
import dev.pannier.source.polled.PassStability;
import dev.pannier.warehouse.WarehouseFailure;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.stream.Stream;

/** Fetches the records of many IDs or parents into one extract. */
final class FanOut {
  /** After this many failed runs a subject goes alone, so that it cannot spoil a batch for good. */
  private static final int FAILURES_IN_COMPANY = 2;

  private final Route route;
  private final SourceContext context;
  private final DetailFetcher details;

  FanOut(Route route, SourceContext context, DetailFetcher details) {
    this.route = route;
    this.context = context;
    this.details = details;
  }

  DetailFetcher details() {
    return details;
  }

  /** Fetches every subject of the spool, and commits the extract together with the outcomes. */
  void fetchAndCommit(
      Collector collector, Extract extract, JsonSpool subjects, FetchOutcomes ledger) {
    fetchAll(collector, extract, subjects, ledger);
    ledger.requireAnySuccess();
    extract.alongside(ledger::store);
    extract.commit();
    ledger.tell(details.name());
  }

  private void fetchAll(
      Collector collector, Extract extract, JsonSpool subjects, FetchOutcomes ledger) {
    if (subjects.isEmpty()) {
      return;
    }
    AtomicLong done = new AtomicLong();
    Consumer<List<FetchKey>> fetchBatch =
        batch -> {
          try (FetchResult fetched = fetchConfirmed(batch, extract)) {
            synchronized (extract) {
              fetched.addTo(extract);
              for (int position = 0; position < batch.size(); position++) {
                FetchKey subject = batch.get(position);
                String failure = fetched.failure(position);
                if (failure == null) {
                  ledger.fetched(subject, fetched.evidence(position));
                } else {
                  ledger.failed(subject, failure);
                }
              }
              collector
                  .report()
                  .progress("fetching " + details.name(), done.addAndGet(batch.size()));
            }
          }
        };
    FanOutRoute.run(
        CamelRoutes.of(context).to(FanOutRoute.ID, FanOutRoute::new),
        tasks(subjects.iterator(), fetchBatch),
        details.concurrency());
  }

  private Iterator<Runnable> tasks(Iterator<JsonNode> subjects, Consumer<List<FetchKey>> work) {
    return new Iterator<>() {
      private final List<FetchKey> filling = new ArrayList<>();

      @Override
      public boolean hasNext() {
        return subjects.hasNext() || !filling.isEmpty();
      }

      @Override
      public Runnable next() {
        while (subjects.hasNext() && filling.size() < details.batch()) {
          FetchKey subject = FetchKey.of(subjects.next());
          if (subject.failures() >= FAILURES_IN_COMPANY) {
            return () -> work.accept(List.of(subject));
          }
          filling.add(subject);
        }
        List<FetchKey> batch = List.copyOf(filling);
        filling.clear();
        return () -> work.accept(batch);
      }
    };
  }

  /** No later run asks for an unchanged parent, so only a confirmed pass counts. */
  private FetchResult fetchConfirmed(List<FetchKey> batch, Extract extract) {
    LongConsumer sizeCheck =
        records -> {
          try {
            extract.checkSize(records);
          } catch (Failure tooMany) {
            throw new FatalFailure(Failure.describe(tooMany));
          }
        };
    Deque<FetchResult> passes = new ArrayDeque<>();
    try {
      Function<KeySequence, PassStability> pass =
          keys -> {
            passes.add(new FetchResult(batch, context.project().dataFolder(), keys, sizeCheck));
            fetch(batch, passes.getLast());
            return passes.getLast().pass();
          };
      if (!PassConfirmation.read(this::newKeys, pass, true, () -> true)) {
        passes
            .getLast()
            .failAll(
                "%s: records moved between pages in each of %d passes. If that goes on, ask for a fixed order, or for larger pages. Without primary_key, drop the fields that differ in every reply."
                    .formatted(details.name(), PassConfirmation.MOST));
      }
      return passes.removeLast();
    } finally {
      passes.forEach(FetchResult::close);
    }
  }

  private KeySequence newKeys() {
    return new KeySequence(details.name(), route, context.project().dataFolder());
  }

  private void fetch(List<FetchKey> batch, FetchResult into) {
    try {
      details.fetch(batch.stream().map(FetchKey::values).toList(), into);
    } catch (FatalFailure | UsageFailure | ScratchFailure | WarehouseFailure e) {
      throw e;
    } catch (Failure e) {
      into.failAll(Failure.describe(e));
    }
  }

  /** The first records of the subjects. As in a run, it fails only if every fetch does. */
  List<RawRecord> sample(List<FetchKey> subjects, int limit) {
    List<RawRecord> records = new ArrayList<>();
    List<String> failures = new ArrayList<>();
    for (int from = 0; from < subjects.size() && records.size() < limit; from += details.batch()) {
      List<FetchKey> batch =
          subjects.subList(from, Math.min(subjects.size(), from + details.batch()));
      try (KeySequence keys = newKeys();
          FetchResult fetched =
              new FetchResult(batch, context.project().dataFolder(), keys, size -> {})) {
        fetch(batch, fetched);
        fetched.addTo(records, limit);
        for (int position = 0; position < batch.size(); position++) {
          if (fetched.evidence(position) == Extract.Evidence.NOT_FOUND) {
            fetched.fail(position, details.name() + ": HTTP 404 or 410. Check its url.");
          }
          Stream.ofNullable(fetched.failure(position)).forEach(failures::add);
        }
      }
    }
    if (!failures.isEmpty() && failures.size() == subjects.size()) {
      throw new Failure(failures.get(0));
    }
    return records;
  }
}
