package dev.pannier.source.polled;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pannier.collect.Extract;
import dev.pannier.collect.Intake;
import dev.pannier.common.Failure;
import dev.pannier.common.ScratchFailure;
import dev.pannier.common.UsageFailure;
import dev.pannier.shape.RawRecord;
import dev.pannier.source.SourceContext;
import dev.pannier.warehouse.WarehouseFailure;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Fetches the records of many IDs or parents into one extract. */
final class FanOut {
  /** After this many failed runs a subject goes alone, so that it cannot spoil a batch for good. */
  private static final int FAILURES_IN_COMPANY = 2;

  private final SourceContext context;
  private final Details details;

  FanOut(SourceContext context, Details details) {
    this.context = context;
    this.details = details;
  }

  Details details() {
    return details;
  }

  /** Fetches every subject of the spool, and commits the extract together with the outcomes. */
  void fetchAndCommit(Intake intake, Extract extract, JsonSpool subjects, FetchLedger ledger) {
    try (JsonSpool shifted = new JsonSpool(intake.scratch());
        JsonSpool paged = new JsonSpool(intake.scratch())) {
      fetchAll(
          intake,
          extract,
          subjects,
          ledger,
          (subject, pass) -> {
            if (pass != Pass.STEADY) {
              (pass == Pass.SHIFTED ? shifted : paged).add(subject.toJson());
            }
          });
      ledger.requireAnySuccess();
      if (intake.route().config().parent() == null) {
        ledger.requireAnyFound(details.name());
      }
      boolean suspicious = !paged.isEmpty() && extract.mayHaveMissedRecords();
      if (suspicious) {
        paged.forEach(shifted::add);
      }
      if (!shifted.isEmpty()) {
        extract.nextPass();
        fetchAll(intake, extract, shifted, ledger, (subject, pass) -> {});
      }
    }
    extract.alongside(ledger::store);
    extract.commit();
    ledger.tell(details.name());
  }

  private void fetchAll(
      Intake intake,
      Extract extract,
      JsonSpool subjects,
      FetchLedger ledger,
      BiConsumer<Subject, Pass> passes) {
    if (subjects.isEmpty()) {
      return;
    }
    AtomicLong done = new AtomicLong();
    Consumer<List<Subject>> fetchBatch =
        batch -> {
          try (Fetched fetched = new Fetched(batch, intake.scratch())) {
            fetch(batch, fetched);
            synchronized (extract) {
              fetched.addTo(extract);
              for (int position = 0; position < batch.size(); position++) {
                Subject subject = batch.get(position);
                String failure = fetched.failure(position);
                if (failure == null) {
                  ledger.fetched(subject, fetched.isGone(position));
                  passes.accept(subject, fetched.pass());
                } else {
                  ledger.failed(subject, failure);
                }
              }
              intake.report().progress("fetching " + details.name(), done.addAndGet(batch.size()));
            }
          }
        };
    FanOutRoute.run(
        CamelRoutes.of(context).to(FanOutRoute.ID, FanOutRoute::new),
        tasks(subjects.iterator(), fetchBatch),
        details.concurrency());
  }

  private Iterator<Runnable> tasks(Iterator<JsonNode> subjects, Consumer<List<Subject>> work) {
    return new Iterator<>() {
      private final List<Subject> filling = new ArrayList<>();

      @Override
      public boolean hasNext() {
        return subjects.hasNext() || !filling.isEmpty();
      }

      @Override
      public Runnable next() {
        while (subjects.hasNext() && filling.size() < details.batch()) {
          Subject subject = Subject.of(subjects.next());
          if (subject.failures() >= FAILURES_IN_COMPANY) {
            return () -> work.accept(List.of(subject));
          }
          filling.add(subject);
        }
        List<Subject> batch = List.copyOf(filling);
        filling.clear();
        return () -> work.accept(batch);
      }
    };
  }

  private void fetch(List<Subject> batch, Fetched into) {
    try {
      details.fetch(batch.stream().map(Subject::values).toList(), into);
    } catch (FatalFailure | UsageFailure | ScratchFailure | WarehouseFailure e) {
      throw e;
    } catch (Failure e) {
      IntStream.range(0, batch.size()).forEach(each -> into.fail(each, Failure.describe(e)));
    }
  }

  /** The first records of the subjects. As in a run, it fails only if every fetch does. */
  List<RawRecord> sample(List<Subject> subjects, int limit) {
    List<RawRecord> records = new ArrayList<>();
    List<String> failures = new ArrayList<>();
    for (int from = 0; from < subjects.size() && records.size() < limit; from += details.batch()) {
      List<Subject> batch =
          subjects.subList(from, Math.min(subjects.size(), from + details.batch()));
      try (Fetched fetched = new Fetched(batch, context.project().dataFolder())) {
        fetch(batch, fetched);
        fetched.addTo(records, limit);
        for (int position = 0; position < batch.size(); position++) {
          if (fetched.isGone(position)) {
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
