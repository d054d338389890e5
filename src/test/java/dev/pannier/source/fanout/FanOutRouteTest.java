package dev.pannier.source.fanout;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pannier.error.FatalFailure;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.test.junit5.CamelTestSupport;
import org.junit.jupiter.api.Test;

class FanOutRouteTest extends CamelTestSupport {
  @Override
  protected RouteBuilder createRouteBuilder() {
    return new FanOutRoute();
  }

  @Test
  void exactlySoManyRunAtOnceAndFewAreTakenAhead() {
    CyclicBarrier allRunning = new CyclicBarrier(8);
    AtomicInteger taken = new AtomicInteger();
    AtomicInteger running = new AtomicInteger();
    AtomicInteger done = new AtomicInteger();
    Runnable task =
        () -> {
          assertThat(running.incrementAndGet()).isLessThanOrEqualTo(8);
          assertThat(taken.get() - done.get()).isLessThanOrEqualTo(10);
          assertThatCode(() -> allRunning.await(30, TimeUnit.SECONDS)).doesNotThrowAnyException();
          running.decrementAndGet();
          done.incrementAndGet();
        };
    Stream<Runnable> tasks =
        Stream.generate(() -> task).limit(800).peek(each -> taken.incrementAndGet());

    FanOutRoute.run(template, tasks.iterator(), 8);

    assertThat(done).hasValue(800);
  }

  @Test
  void aFailureStopsAnEndlessList() {
    Runnable refused =
        () -> {
          throw new FatalFailure("refused");
        };
    assertThatThrownBy(
            () -> FanOutRoute.run(template, Stream.generate(() -> refused).iterator(), 4))
        .hasMessage("refused");
  }
}
