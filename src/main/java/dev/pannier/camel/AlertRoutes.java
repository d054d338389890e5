package dev.pannier.camel;

import static java.util.Objects.requireNonNull;

import dev.pannier.alert.Alert;
import dev.pannier.alert.AlertSender;
import dev.pannier.alert.channel.EmailChannel;
import dev.pannier.alert.channel.WebhookChannel;
import dev.pannier.config.AlertConfig;
import dev.pannier.config.AlertConfig.Email;
import dev.pannier.config.AlertConfig.Webhook;
import dev.pannier.error.Failure;
import java.util.function.Supplier;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.support.DefaultExchange;

/**
 * The way out for alerts. The body is an {@link Alert}, and a property holds its channel, whose
 * address Camel never sees as a URI.
 */
public final class AlertRoutes extends RouteBuilder {
  static final String ID = "alert";
  private static final String CHANNEL = "PannierAlertChannel";

  @Override
  public void configure() {
    // An alert that is not taken goes back to its sender, which keeps it in a file and sends it
    // again in order. Redelivery or a dead letter route would forget it when the process ends.
    from("direct:" + ID)
        .routeId(ID)
        .errorHandler(noErrorHandler())
        .choice()
        .when(exchange -> channel(exchange) instanceof Email)
        .process(
            exchange -> EmailChannel.send(getContext(), (Email) channel(exchange), alert(exchange)))
        .id("alert.email")
        .otherwise()
        .process(
            exchange -> WebhookChannel.send(exchange, (Webhook) channel(exchange), alert(exchange)))
        .id("alert.webhook");
  }

  private static Alert alert(Exchange exchange) {
    return requireNonNull(exchange.getIn().getBody(Alert.class));
  }

  private static AlertConfig channel(Exchange exchange) {
    return requireNonNull(exchange.getProperty(CHANNEL, AlertConfig.class));
  }

  /** Starts Camel, and adds the route, only when there is something to send. */
  public static AlertSender sender(Supplier<CamelContext> camel) {
    return new Sender(camel);
  }

  private record Sender(Supplier<CamelContext> camel) implements AlertSender {
    @Override
    public void send(AlertConfig channel, Alert alert) {
      try (ProducerTemplate template = withRoute(camel.get()).createProducerTemplate()) {
        template.sendBodyAndProperty("direct:" + ID, alert, CHANNEL, channel);
      } catch (Exception e) {
        throw new Failure(Failure.describe(e), e);
      }
    }

    private static synchronized CamelContext withRoute(CamelContext context) throws Exception {
      if (context.getRoute(ID) == null) {
        context.addRoutes(new AlertRoutes());
      }
      return context;
    }

    @Override
    public String check(AlertConfig channel) {
      return channel instanceof Email email
          ? EmailChannel.check(email)
          : WebhookChannel.check(new DefaultExchange(camel.get()), (Webhook) channel);
    }
  }
}
