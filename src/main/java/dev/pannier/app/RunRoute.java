package dev.pannier.app;

import static java.util.Objects.requireNonNull;

import dev.pannier.config.Target;
import org.apache.camel.Exchange;
import org.apache.camel.LoggingLevel;
import org.apache.camel.builder.RouteBuilder;

/** The way of every run: collect, then load each target. Its body is a {@link RouteRun}. */
final class RunRoute extends RouteBuilder {
  static final String RUN = "direct:pannier-run";

  private static final String COLLECT = "direct:pannier-collect";
  private static final String LOAD = "direct:pannier-load";
  private static final String FAILED = "direct:pannier-failed";
  private static final String CURRENT_RUN = "pannier.run";

  @Override
  public void configure() {
    errorHandler(
        deadLetterChannel(FAILED)
            .logHandled(false)
            .logExhausted(false)
            .retriesExhaustedLogLevel(LoggingLevel.OFF));

    // Each half gets an exchange of its own, so that what was collected loads even if the rest
    // failed.
    from(RUN)
        .routeId("pannier-run")
        .process(exchange -> exchange.setProperty(CURRENT_RUN, exchange.getIn().getBody()))
        .multicast()
        .to(COLLECT, LOAD);

    from(COLLECT).routeId("pannier-collect").process(exchange -> run(exchange).collect());

    from(LOAD)
        .routeId("pannier-load")
        .split()
        .exchange(exchange -> run(exchange).targetsToLoad())
        .process(exchange -> run(exchange).load(exchange.getIn().getMandatoryBody(Target.class)));

    from(FAILED)
        .routeId("pannier-failed")
        .process(
            exchange ->
                run(exchange)
                    .report()
                    .fail(
                        requireNonNull(
                            exchange.getProperty(Exchange.EXCEPTION_CAUGHT, Throwable.class))));
  }

  private static RouteRun run(Exchange exchange) {
    return requireNonNull(exchange.getProperty(CURRENT_RUN, RouteRun.class));
  }
}
