package dev.pannier.source.fanout;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pannier.collect.Extract;
import dev.pannier.error.Failure;
import dev.pannier.error.FatalFailure;
import dev.pannier.source.CamelRoutes;
import java.util.Iterator;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/**
 * The fetches of one extract: the steps of Camel's fan-out route, which several threads take at
 * once.
 */
public final class FanOut {
  private final Fetcher fetcher;

  private final Extract extract;
  private final FetchOutcomes outcomes;
  private final Admission admission;
  private final Map<String, String> logContext =
      requireNonNullElse(MDC.getCopyOfContextMap(), Map.of());
  private long done;

  FanOut(Fetcher fetcher, Extract extract, FetchOutcomes outcomes, Iterator<JsonNode> keys) {
    this.fetcher = fetcher;

    this.extract = extract;
    this.outcomes = outcomes;
    this.admission =
        new Admission(keys, fetcher.details().batch(), fetcher.details().concurrency());
  }

  /**
   * Returns once every fetch is in the extract or queued, and throws what stopped them otherwise.
   */
  void sendTo(CamelRoutes.Sender route) {
    admission.requireAllDone(route.send(this).getException());
  }

  public Iterator<FetchBatch> batches() {
    return admission;
  }

  public FetchResult fetch(FetchBatch batch) {
    if (admission.isStopped()) {
      throw new FatalFailure("an earlier fetch has stopped the others");
    }
    MDC.setContextMap(logContext);
    return fetcher.fetchConfirmed(batch.keys(), this::checkSize);
  }

  private void checkSize(long records) {
    try {
      extract.checkSize(records);
    } catch (Failure tooMany) {
      throw new FatalFailure(Failure.describe(tooMany));
    }
  }

  /**
   * Makes the keys dead letters, which commit with the extract. A fatal failure stops all instead.
   */
  public synchronized void queue(FetchBatch batch, Throwable cause) {
    if (Fetcher.isOwnFailure(cause)) {
      guarded(() -> batch.keys().forEach(key -> queue(key, Failure.describe(cause))));
    } else {
      admission.stop(cause);
    }
  }

  private void queue(FetchKey key, String reason) {
    extract.scopes().keep(key.scope());
    outcomes.failed(key, reason);
    done++;
  }

  /**
   * Ends one batch, and makes room for the next.
   *
   * @param result null if its fetch failed
   * @param unhandled a failure that no dead letter route has seen
   */
  public synchronized void finish(@Nullable FetchResult result, @Nullable Exception unhandled) {
    guarded(
        () -> {
          try (result) {
            if (unhandled != null) {
              admission.stop(unhandled);
            } else if (result != null) {
              add(result);
            }
            extract.collector().report().progress("fetching " + fetcher.details().name(), done);
          }
        });
    admission.release();
  }

  private void add(FetchResult result) {
    result.addTo(extract);
    for (int position = 0; position < result.keys().size(); position++) {
      FetchKey key = result.keys().get(position);
      String failure = result.failure(position);
      if (failure == null) {
        extract.scopes().complete(key.scope(), result.evidence(position));
        outcomes.fetched(key, result.evidence(position));
        done++;
      } else {
        queue(key, failure);
      }
    }
  }

  /** Camel would end the Splitter while fetches still run, or only log the failure. */
  private void guarded(Runnable step) {
    try {
      step.run();
    } catch (RuntimeException | Error e) {
      admission.stop(e);
    }
  }
}
