package dev.pannier.camel;

import dev.pannier.io.http.RequestProducer;
import dev.pannier.source.CamelRoutes.Template;
import dev.pannier.source.http.HttpTransport;
import dev.pannier.source.http.TransientFailure;

/**
 * The requests to an API. The body is an {@link HttpCall}, and becomes its reply. One that fails
 * for good goes back to its sender, and so to the dead letter route of the fetch or of the run.
 */
final class HttpRoutes extends TemplatedRoutes {
  @Override
  public void configure() throws Exception {
    // Camel keeps the first exception's policy for later ones, so the predicate tells them apart.
    fromTemplate(Template.REQUEST)
        .errorHandler(
            defaultErrorHandler()
                .allowRedeliveryWhileStopping(false)
                .logExhausted(false)
                .logRetryAttempted(false))
        .onException(TransientFailure.class)
        .retryWhile(exchange -> exchange.getException() instanceof TransientFailure)
        .logExhausted(false)
        .logRetryAttempted(false)
        .end()
        .process(new HttpTransport(RequestProducer.in(getContext())))
        .id("http");

    // Each attempt waits here for its turn, with those of all routes that share its rate limit.
    fromTemplate(Template.THROTTLE, "requests", "millis")
        .throttle(constant("{{requests}}"))
        .totalRequestsMode()
        .timePeriodMillis("{{millis}}");
  }
}
