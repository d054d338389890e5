package dev.pannier.camel;

import static dev.pannier.testing.Waiting.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.error.Failure;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.camel.CamelContext;
import org.apache.camel.builder.AdviceWith;
import org.apache.camel.builder.AdviceWithRouteBuilder;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.mock.MockEndpoint;
import org.apache.camel.util.function.ThrowingConsumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** The routes of `serve` on their own context, with its dead letter route advised. */
abstract class ServeRoutesFixture {
  private final ServeContext serve = new ServeContext();
  final List<WorkerRoutes.Worker> idle = new CopyOnWriteArrayList<>();
  final WorkerRoutes workers = new WorkerRoutes(() -> idle);

  /** Takes a thread whenever it is woken. */
  record EagerWorker(String route, Runnable step) implements WorkerRoutes.Worker {
    @Override
    public boolean request() {
      return true;
    }

    @Override
    public void work() {
      step.run();
    }
  }

  @BeforeEach
  void start() throws Exception {
    serve.start(workers);
    advise("serve.failed-task", route -> route.weaveAddLast().to("mock:failed"));
  }

  @AfterEach
  void stop() {
    serve.stop();
  }

  void add(RouteBuilder builder) {
    serve.add(builder);
  }

  CamelContext camel() {
    return workers.getContext();
  }

  void advise(String routeId, ThrowingConsumer<AdviceWithRouteBuilder, Exception> advice)
      throws Exception {
    AdviceWith.adviceWith(camel(), routeId, false, advice);
  }

  MockEndpoint mock(String name) {
    return camel().getEndpoint("mock:" + name, MockEndpoint.class);
  }

  /** Waits until the dead letter route has had this task's failure so many times. */
  void awaitFailures(int times, String task, String reason) {
    until(
        () ->
            assertThat(mock("failed").getExchanges())
                .map(
                    exchange ->
                        exchange.getIn().getHeader(FailedTaskRoutes.TASK)
                            + ": "
                            + Failure.describe(TemplatedRoutes.caught(exchange)))
                .hasSizeGreaterThanOrEqualTo(times)
                .allSatisfy(line -> assertThat(line).startsWith(task + ": ").contains(reason)));
  }
}
