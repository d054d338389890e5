package dev.pannier.camel;

import static dev.pannier.testing.TestApi.json;
import static dev.pannier.testing.TestApi.status;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pannier.source.CamelRoutes.Template;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.camel.Exchange;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class HttpRoutesTest extends RouteFixture {
  @BeforeEach
  void watchTheRoute() throws Exception {
    instantiate(new HttpRoutes(), Template.REQUEST);
    advise("t.request", route -> route.weaveAddLast().to("mock:answered"));
    keyed("t", "rate_limit: 1000/s");
  }

  @Test
  void aRequestIsRedeliveredUntilItIsAnswered() throws Exception {
    AtomicInteger attempts = new AtomicInteger();
    api.on(
        "/t", request -> attempts.incrementAndGet() == 1 ? status(503, "") : json("[{'id': 1}]"));
    mock("answered").expectedHeaderReceived(Exchange.REDELIVERY_COUNTER, 1);

    collectFromApi();

    mock("answered").assertIsSatisfied();
    assertThat(camel.getRoutes()).anyMatch(route -> route.getId().matches("t-.*\\.throttle"));
    project.assertRows("select _key from psa.t", "1");
  }

  @Test
  void oneThatFailsEveryDeliveryGoesBackToItsSender() {
    api.on("/t", request -> status(503, ""));

    assertThatThrownBy(this::collectFromApi).hasMessageContaining("HTTP 503, after 2 attempt");

    assertThat(mock("answered").getExchanges()).isEmpty();
  }
}
