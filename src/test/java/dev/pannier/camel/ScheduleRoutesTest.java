package dev.pannier.camel;

import static dev.pannier.testing.Waiting.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.error.Failure;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import org.apache.camel.CamelContext;
import org.apache.camel.component.quartz.QuartzComponent;
import org.apache.camel.component.quartz.QuartzEndpoint;
import org.apache.camel.impl.DefaultCamelContext;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.quartz.Scheduler;
import org.quartz.TriggerKey;

class ScheduleRoutesTest extends ServeRoutesFixture {
  private static final String ID = "größen_名.collect-schedule";

  private final ScheduleRoutes routes = new ScheduleRoutes(Duration.ofMillis(500));
  private final EagerWorker worker = new EagerWorker("t", () -> {});

  private record Fixed(String id, Instant dueAt, Supplier<WorkerRoutes.Worker> worker)
      implements ScheduleRoutes.Schedule {
    @Override
    public int position() {
      return 0;
    }

    @Override
    public boolean isDue() {
      return !dueAt.isAfter(Instant.now());
    }

    @Override
    public WorkerRoutes.Worker handOver() {
      return worker.get();
    }
  }

  @BeforeEach
  void addRoutes() {
    add(routes);
  }

  private Scheduler quartz() {
    return camel().getComponent("quartz", QuartzComponent.class).getScheduler();
  }

  @Test
  void aScheduleWakesItsWorkerForAsLongAsItIsDue() throws Exception {
    advise("serve.wake", route -> route.weaveAddFirst().to("mock:woken"));
    Instant due = Instant.now().plusMillis(300);
    routes.replaceAll(
        List.of(
            new Fixed(
                "later.load-schedule",
                due.plus(Duration.ofDays(1)),
                () -> new EagerWorker("later", () -> {})),
            new Fixed(ID, due, () -> worker)));

    until(() -> assertThat(mock("woken").getExchanges()).hasSizeGreaterThan(1));
    assertThat(mock("woken").getExchanges())
        .allSatisfy(
            tick -> {
              assertThat(tick.getFromRouteId()).isEqualTo(ID);
              assertThat(tick.getIn().getBody()).isEqualTo(worker);
            });
  }

  @Test
  void aScheduleThatIsReplacedMovesNoTickAndOneThatIsGoneLeavesNone() throws Exception {
    Fixed earlier = new Fixed(ID, Instant.now().plus(Duration.ofDays(9)), () -> worker);
    Fixed later = new Fixed(ID, Instant.now().plus(Duration.ofDays(1)), () -> worker);
    routes.replaceAll(List.of(earlier));
    TriggerKey trigger = ((QuartzEndpoint) camel().getRoute(ID).getEndpoint()).getTriggerKey();

    routes.replaceAll(List.of());
    assertThat(camel().getRoute(ID)).isNull();
    assertThat(quartz().checkExists(trigger)).isFalse();

    routes.replaceAll(List.of(later));
    routes.reschedule(earlier);
    assertThat(quartz().getTrigger(trigger).getNextFireTime()).isCloseTo(later.dueAt(), 1000);
  }

  @Test
  void aTickThatFailsGoesToTheDeadLetterRoute() {
    routes.replaceAll(
        List.of(
            new Fixed(
                ID,
                Instant.EPOCH,
                () -> {
                  throw new Failure("no worker");
                })));

    awaitFailures(1, "schedules", "no worker");
  }

  @Test
  void aSchedulerThatHasStoppedIsNoticed() throws Exception {
    quartz().standby();
    until(() -> assertThat(routes.hasStopped()).isTrue());

    quartz().start();
    until(() -> assertThat(routes.hasStopped()).isFalse());
  }

  @Test
  void theWaitBeforeItsRoutesAreAddedIsNoSilenceOfTheScheduler() throws Exception {
    ScheduleRoutes late = new ScheduleRoutes(Duration.ofSeconds(2));
    until(() -> assertThat(late.hasStopped()).isTrue());
    try (CamelContext notStarted = new DefaultCamelContext()) {
      notStarted.addRoutes(late);
      assertThat(late.hasStopped()).isFalse();
    }
  }
}
