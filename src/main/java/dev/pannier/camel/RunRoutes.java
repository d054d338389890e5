package dev.pannier.camel;

import dev.pannier.config.Target;
import dev.pannier.source.CamelRoutes.Template;
import org.apache.camel.Exchange;

/** The way of every run: collect, then load each target. The body is a {@link Run}. */
final class RunRoutes extends TemplatedRoutes {
  private static final String FAILED = "direct:failed-step";

  @Override
  public void configure() {
    // Each half gets an exchange of its own, and so does each target. So what was collected loads
    // even if the rest of the source, or another target, has failed.
    fromTemplate(Template.RUN)
        .errorHandler(quietDeadLetterChannel(FAILED))
        .multicast()
        .process(exchange -> run(exchange).collect())
        .id("collect")
        .split()
        .exchange(exchange -> run(exchange).targetsToLoad())
        .process(exchange -> run(exchange).load(exchange.getIn().getMandatoryBody(Target.class)))
        .id("load");

    from(FAILED).routeId("failed-step").process(exchange -> run(exchange).fail(caught(exchange)));
  }

  private static Run run(Exchange exchange) {
    return work(exchange, Run.class);
  }
}
