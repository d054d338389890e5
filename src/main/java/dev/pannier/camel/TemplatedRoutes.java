package dev.pannier.camel;

import static java.util.Objects.requireNonNull;

import dev.pannier.source.CamelRoutes.Template;
import java.util.List;
import org.apache.camel.Exchange;
import org.apache.camel.LoggingLevel;
import org.apache.camel.builder.DeadLetterChannelBuilder;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.model.RouteTemplateDefinition;

/** What Pannier's route builders share. */
abstract class TemplatedRoutes extends RouteBuilder {
  /** The parameter of every template that holds the YAML route's name. */
  static final String OWNER = "owner";

  private static final String WORK = "PannierWork";

  /** Begins a template whose instances take from `direct:<owner>.<template>`. */
  final RouteDefinition fromTemplate(Template template, String... parameters) {
    RouteTemplateDefinition definition = routeTemplate(template.id()).templateParameter(OWNER);
    List.of(parameters).forEach(definition::templateParameter);
    return definition.from("direct:{{" + OWNER + "}}." + template.id()).streamCache("false");
  }

  /** Camel's own account of a failure stays off, since it would print records and credentials. */
  final DeadLetterChannelBuilder quietDeadLetterChannel(String uri) {
    DeadLetterChannelBuilder channel = deadLetterChannel(uri);
    channel.logHandled(false).logExhausted(false).retriesExhaustedLogLevel(LoggingLevel.OFF);
    return channel;
  }

  static void begin(Exchange exchange, Object body) {
    exchange.getIn().setBody(body);
    exchange.setProperty(WORK, body);
  }

  /** The body that the exchange began with, which the parts of a split still know. */
  static <T> T work(Exchange exchange, Class<T> type) {
    return type.cast(requireNonNull(exchange.getProperty(WORK)));
  }

  /** What brought the exchange to a dead letter route. */
  static Throwable caught(Exchange exchange) {
    return requireNonNull(exchange.getProperty(Exchange.EXCEPTION_CAUGHT, Throwable.class));
  }
}
