package dev.pannier.source.http;

import dev.pannier.error.Failure;
import dev.pannier.error.FatalFailure;
import org.apache.camel.Exchange;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.builder.RouteBuilder;

/**
 * Sends a {@link HttpCall}, and sends it again for as long as the {@link HttpTransport} says to.
 */
final class RequestRoute extends RouteBuilder {
  static final String ID = "http-request";

  @Override
  public void configure() throws Exception {
    // Camel's own account of a failure would print the address with its credentials.
    errorHandler(
        defaultErrorHandler()
            .allowRedeliveryWhileStopping(false)
            .logExhausted(false)
            .logRetryAttempted(false));
    // Camel keeps the first exception's policy for later ones, so the predicate tells them apart.
    onException(TransientFailure.class)
        .retryWhile(exchange -> exchange.getException() instanceof TransientFailure)
        .logExhausted(false)
        .logRetryAttempted(false);

    from("direct:" + ID).routeId(ID).streamCache("false").process(HttpTransport.in(getContext()));
  }

  static HttpReply send(ProducerTemplate camel, HttpCall call) {
    Exchange done = camel.send("direct:" + ID, exchange -> exchange.getIn().setBody(call));
    Exception failure = done.getException();
    if (failure instanceof Failure known) {
      throw known;
    }
    if (failure != null || !(done.getMessage().getBody() instanceof HttpReply reply)) {
      throw new FatalFailure(call.name() + ": the request was broken off (" + failure + ")");
    }
    return reply;
  }
}
