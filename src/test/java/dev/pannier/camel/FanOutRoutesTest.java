package dev.pannier.camel;

import static dev.pannier.testing.TestApi.json;
import static dev.pannier.testing.TestApi.records;
import static dev.pannier.testing.TestApi.status;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pannier.source.CamelRoutes.Template;
import dev.pannier.source.fanout.FetchBatch;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.camel.Exchange;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class FanOutRoutesTest extends RouteFixture {
  @BeforeEach
  void watchTheRoutes() throws Exception {
    instantiate(new FanOutRoutes(), Template.FAN_OUT);
    advise("failed-fetch", route -> route.weaveAddFirst().to("mock:failed"));
    api.on("/item/", request -> json("{'id': %s}", request.path().substring("/item/".length())));
  }

  private void list(int ids, int concurrency) {
    api.on("/t", request -> json(records(0, ids)));
    keyed("t", "each: {url: 'item/{id}', concurrency: " + concurrency + "}");
  }

  private List<String> idsAt(String mock) {
    return mock(mock).getExchanges().stream()
        .flatMap(exchange -> exchange.getIn().getBody(FetchBatch.class).keys().stream())
        .map(key -> key.values().get("id").asText())
        .toList();
  }

  @Test
  void eachIdIsAPartAndAllPartsAreOneExtract() throws Exception {
    advise("t.fan-out", route -> route.weaveById("fetch").before().to("mock:fetch"));
    list(3, 2);

    collectFromApi();

    assertThat(idsAt("fetch")).containsExactlyInAnyOrder("0", "1", "2");
    assertThat(idsAt("failed")).isEmpty();
    project.assertRows("select _key, _extract from psa.t order by 1", "0|1", "1|1", "2|1");
  }

  @Test
  void aFetchThatFailsEveryDeliveryReachesTheQueueByTheDeadLetterRoute() {
    api.on("/item/1", request -> status(500, ""));
    list(3, 2);

    collectFromApi();

    assertThat(api.takePaths()).filteredOn("/item/1"::equals).hasSize(2);
    assertThat(idsAt("failed")).containsExactly("1");
    project.assertRows("select _key from psa.t order by 1", "0", "2");
    project.assertRows(
        "select state, record ->> 'id', reason like '%HTTP 500, after 2%' from pannier.queue",
        "dead|1|true");
  }

  @Test
  void aFatalFailureEndsTheSupplyAndCommitsNothing() {
    api.on("/item/", request -> status(401, ""));
    list(1000, 4);

    assertThatThrownBy(this::collectFromApi).hasMessageContaining("HTTP 401");

    assertThat(api.take()).hasSizeLessThanOrEqualTo(1 + 4);
    project.assertRows("select (select count(*) from psa.t), count(*) from pannier.queue", "0|0");
  }

  @Test
  void anErrorOfTheJvmIsNoDeadLetter() throws Exception {
    advise(
        "t.fan-out",
        route ->
            route
                .weaveById("fetch")
                .before()
                .process(
                    exchange -> {
                      if (exchange.getProperty(Exchange.SPLIT_INDEX).equals(1)) {
                        throw new OutOfMemoryError("in the test");
                      }
                    }));
    list(3, 1);

    assertThatThrownBy(this::collectFromApi).hasMessageContaining("out of memory");

    project.assertRows("select (select count(*) from psa.t), count(*) from pannier.queue", "0|0");
  }

  @Test
  void exactlySoManyAreOnTheirWayAtOnce() throws Exception {
    CyclicBarrier allThere = new CyclicBarrier(8);
    AtomicInteger onTheirWay = new AtomicInteger();
    AtomicInteger most = new AtomicInteger();
    advise(
        "t.fan-out",
        route -> {
          route
              .weaveById("fetch")
              .before()
              .process(
                  exchange -> {
                    most.accumulateAndGet(onTheirWay.incrementAndGet(), Math::max);
                    allThere.await(30, TimeUnit.SECONDS);
                  });
          route.weaveById("fetch").after().process(exchange -> onTheirWay.decrementAndGet());
        });
    list(160, 8);

    collectFromApi();

    assertThat(most).hasValue(8);
    project.assertRows("select count(*) from psa.t", "160");
  }
}
