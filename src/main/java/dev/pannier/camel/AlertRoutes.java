package dev.pannier.camel;

import dev.pannier.alert.Alert;
import dev.pannier.alert.AlertSender;
import dev.pannier.alert.channel.EmailChannel;
import dev.pannier.alert.channel.WebhookChannel;
import dev.pannier.config.AlertConfig;
import dev.pannier.config.AlertConfig.Email;
import dev.pannier.config.AlertConfig.Webhook;
import dev.pannier.error.Failure;
import dev.pannier.source.CamelRoutes;
import dev.pannier.source.CamelRoutes.Template;
import java.util.Map;
import org.apache.camel.Exchange;
import org.apache.camel.support.DefaultExchange;

/** The way out for alerts. The body is a {@link Delivery}. */
public final class AlertRoutes extends TemplatedRoutes {
  /** The owner of the template's one instance, which all YAML routes share. */
  static final String PROJECT = "project";

  /** An alert and its channel, whose address Camel never sees as a URI. */
  record Delivery(AlertConfig channel, Alert alert) {}

  @Override
  public void configure() {
    // An alert that is not taken goes back to its sender, which keeps it in a file and sends it
    // again in order. Redelivery or a dead letter route would forget it when the process ends.
    fromTemplate(Template.ALERT)
        .errorHandler(noErrorHandler())
        .choice()
        .when(exchange -> work(exchange, Delivery.class).channel() instanceof Email)
        .process(AlertRoutes::email)
        .id("email")
        .otherwise()
        .process(AlertRoutes::post)
        .id("webhook");
  }

  private static void email(Exchange exchange) {
    Delivery delivery = work(exchange, Delivery.class);
    EmailChannel.send(exchange.getContext(), (Email) delivery.channel(), delivery.alert());
  }

  private static void post(Exchange exchange) {
    Delivery delivery = work(exchange, Delivery.class);
    WebhookChannel.send(exchange, (Webhook) delivery.channel(), delivery.alert());
  }

  /** Starts Camel, and adds the route, only when there is something to send. */
  public record Sender(CamelRoutes routes) implements AlertSender {
    @Override
    public void send(AlertConfig channel, Alert alert) {
      Exception failure;
      try {
        CamelRoutes.Sender route = routes.sender(Template.ALERT, PROJECT, Map.of());
        failure = route.send(new Delivery(channel, alert)).getException();
      } catch (RuntimeException e) {
        failure = e;
      }
      if (failure != null) {
        throw new Failure(Failure.describe(failure), failure);
      }
    }

    @Override
    public String check(AlertConfig channel) {
      return channel instanceof Email email
          ? EmailChannel.check(email)
          : WebhookChannel.check(new DefaultExchange(routes.context()), (Webhook) channel);
    }
  }
}
