package dev.pannier.camel;

import dev.pannier.error.Failure;
import org.apache.camel.CamelContext;
import org.apache.camel.NamedNode;
import org.apache.camel.Processor;
import org.apache.camel.spi.InterceptStrategy;
import org.apache.camel.support.processor.DelegateSyncProcessor;
import org.jspecify.annotations.Nullable;

/**
 * Camel handles only exceptions. After an error it queues the exchange's next steps as if all were
 * well, and runs them amid the thread's next exchange: a file could be archived without a commit.
 */
final class ErrorsAsFailures implements InterceptStrategy {
  @Override
  public Processor wrapProcessorInInterceptors(
      CamelContext camel, NamedNode definition, Processor step, @Nullable Processor next) {
    if (!definition.getShortName().equals("process")) {
      return step;
    }
    return new DelegateSyncProcessor(
        exchange -> {
          try {
            step.process(exchange);
          } catch (Error e) {
            throw new Failure(describe(e), e);
          }
        });
  }

  private static String describe(Error error) {
    return error instanceof OutOfMemoryError
        ? "Java ran out of memory (%s). Give it more, as in JAVA_OPTS=-Xmx2g."
            .formatted(error.getMessage())
        : Failure.describe(error);
  }
}
