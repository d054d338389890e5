package dev.pannier.camel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.alert.Alerts;
import dev.pannier.alert.Condition;
import dev.pannier.alert.Finding;
import dev.pannier.config.Project;
import dev.pannier.testing.Ports;
import dev.pannier.testing.TestApi;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.camel.component.mock.MockEndpoint;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AlertRoutesTest extends RouteFixture {
  private static final String ID = "project.alert";
  private static final String MAIL =
      "{email: {host: 127.0.0.1, port: %d, from: a@example.com, to: b@example.com}}";

  @BeforeEach
  void addRoute() throws Exception {
    camel.addRoutes(new AlertRoutes());
    camel.addRouteFromTemplate(ID, "alert", Map.of(TemplatedRoutes.OWNER, AlertRoutes.PROJECT));
  }

  private String webhook(String path) {
    return "{webhook: {url: '" + api.url() + path + "'}}";
  }

  /** Each call stands for a new process, which knows only what is on disk. */
  private Alerts alerts(String channels) {
    project.configure("alerts: [" + channels + "]");
    return new Alerts(
        Project.read(project.folder(), Map.of()), null, new AlertRoutes.Sender(routes));
  }

  private static void announce(Alerts alerts, String problem) {
    alerts.note("t", List.of(Finding.of(Condition.COLLECT, problem, Instant.now())));
    alerts.deliver();
  }

  @Test
  void anAlertTakesTheWayOfEachChannelAndItsTextStaysText() throws Exception {
    advise(
        ID,
        route -> {
          route.weaveById("email").replace().to("mock:email");
          route.weaveById("webhook").after().to("mock:posted");
        });
    mock("email").expectedMessageCount(1);
    mock("posted").expectedMessageCount(1);
    api.on("/", asked -> TestApi.status(200, "ok"));
    String target = "/a%2Fb?bridgeEndpoint=true&k=RAW(a+b),%7B%7Bc%7D%7D";
    Alerts alerts = alerts(MAIL.formatted(Ports.reserve()) + ", " + webhook(target));

    announce(alerts, "{{name}} ${body}");
    alerts.deliver();

    MockEndpoint.assertIsSatisfied(camel);
    assertThat(api.take())
        .singleElement()
        .satisfies(
            asked -> {
              assertThat(asked.target()).isEqualTo(target);
              assertThat(asked.json().path("text").asText())
                  .isEqualTo("t failed: {{name}} ${body}");
            });
  }

  @ParameterizedTest
  @ValueSource(ints = {307, 429, 503})
  void anAlertThatIsNotTakenIsTriedOnceAndStaysForLater(int status) throws Exception {
    advise(ID, route -> route.weaveAddLast().to("mock:delivered"));
    api.on("/", asked -> TestApi.status(status, "").with("Location", "/elsewhere"));

    announce(alerts(webhook("/in")), "down");

    assertThat(api.takePaths()).containsExactly("/in");
    assertThat(mock("delivered").getExchanges()).isEmpty();

    api.on("/", asked -> TestApi.status(200, "ok"));
    mock("delivered").expectedMessageCount(1);
    mock("delivered")
        .expectedMessagesMatches(
            exchange ->
                exchange
                    .getIn()
                    .getBody(AlertRoutes.Delivery.class)
                    .alert()
                    .text()
                    .equals("t failed: down"));

    alerts(webhook("/in")).deliver();

    mock("delivered").assertIsSatisfied();
  }
}
