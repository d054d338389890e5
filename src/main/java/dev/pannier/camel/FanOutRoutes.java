package dev.pannier.camel;

import static java.util.Objects.requireNonNull;

import dev.pannier.source.CamelRoutes.Template;
import dev.pannier.source.fanout.FanOut;
import dev.pannier.source.fanout.FetchBatch;
import dev.pannier.source.fanout.FetchResult;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/**
 * Fetches the records of many listed IDs or parents side by side, into one extract. The body is a
 * {@link FanOut}, and that of each part a {@link FetchBatch}: one ID or parent, or as many as one
 * request takes.
 */
final class FanOutRoutes extends TemplatedRoutes {
  private static final String FAILED = "direct:failed-fetch";

  @Override
  public void configure() {
    // The Splitter ends only once every part is aggregated, and the sender then commits. It does
    // not stop on an exception, which would leave fetches running: the fan-out ends its supply.
    fromTemplate(Template.FAN_OUT)
        .errorHandler(quietDeadLetterChannel(FAILED))
        .split()
        .exchange(exchange -> fanOut(exchange).batches())
        .streaming()
        .executorService(
            getContext().getExecutorServiceManager().newCachedThreadPool(this, "fetch"))
        .aggregationStrategy(FanOutRoutes::addToExtract)
        .process(exchange -> exchange.getIn().setBody(fanOut(exchange).fetch(batch(exchange))))
        .id("fetch");

    from(FAILED)
        .routeId("failed-fetch")
        .process(exchange -> fanOut(exchange).queue(batch(exchange), caught(exchange)));
  }

  /** A part that has gone to the dead letter route has no result. */
  private static Exchange addToExtract(@Nullable Exchange earlier, @Nullable Exchange done) {
    Exchange part = requireNonNull(done);
    fanOut(part)
        .finish(
            part.getIn().getBody() instanceof FetchResult result ? result : null,
            part.getException());
    return part;
  }

  private static FanOut fanOut(Exchange exchange) {
    return work(exchange, FanOut.class);
  }

  private static FetchBatch batch(Exchange exchange) {
    return requireNonNull(exchange.getIn().getBody(FetchBatch.class));
  }
}
