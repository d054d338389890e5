package dev.pannier.camel;

import static dev.pannier.testing.Waiting.until;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class WorkerRoutesTest extends ServeRoutesFixture {
  @Test
  void theTimerWakesEachIdleWorkerAndOneThatHangsHoldsBackNoOther() throws Exception {
    advise("serve.work", route -> route.weaveAddLast().to("mock:worked"));
    CompletableFuture<Boolean> released = new CompletableFuture<>();
    EagerWorker quick = new EagerWorker("quick", () -> {});
    idle.addAll(List.of(new EagerWorker("hanging", released::join), quick));
    try {
      until(
          () ->
              assertThat(mock("worked").getExchanges())
                  .map(exchange -> exchange.getIn().getBody())
                  .containsOnly(quick));
    } finally {
      idle.clear();
      released.complete(true);
    }
  }

  @Test
  void aWorkerIsWokenWithoutTheTimerUnlessItHasAThread() throws Exception {
    advise("serve.work", route -> route.weaveAddLast().to("mock:worked"));
    EagerWorker called = new EagerWorker("called", () -> {});
    mock("worked").expectedBodiesReceived(called);

    workers.wake(
        new WorkerRoutes.Worker() {
          @Override
          public String route() {
            return "busy";
          }

          @Override
          public boolean request() {
            return false;
          }

          @Override
          public void work() {}
        });
    workers.wake(called);

    mock("worked").assertIsSatisfied();
  }

  @Test
  void anErrorInAWorkerGoesToTheDeadLetterRoute() {
    workers.wake(
        new EagerWorker(
            "${body}",
            () -> {
              throw new OutOfMemoryError("heap");
            }));

    awaitFailures(1, "route ${body}", "Java ran out of memory");
  }
}
