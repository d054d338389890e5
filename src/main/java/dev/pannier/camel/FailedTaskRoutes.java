package dev.pannier.camel;

import dev.pannier.error.Failure;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The dead letter route of `serve`'s tasks. It only logs, since the next tick tries again. */
final class FailedTaskRoutes extends TemplatedRoutes {
  static final String FAILED = "direct:serve.failed-task";

  /** The header that names the task in the log. */
  static final String TASK = "PannierTask";

  private static final Logger LOG = LoggerFactory.getLogger(FailedTaskRoutes.class);

  @Override
  public void configure() {
    from(FAILED)
        .routeId("serve.failed-task")
        .process(
            exchange -> {
              Throwable failure = caught(exchange);
              LOG.error(
                  exchange.getIn().getHeader(TASK) + ": " + Failure.describe(failure), failure);
            });
  }
}
