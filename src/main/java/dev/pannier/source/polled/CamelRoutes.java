package dev.pannier.source.polled;

import dev.pannier.source.SourceContext;
import java.util.function.Supplier;
import org.apache.camel.CamelContext;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.builder.RouteBuilder;
import org.jspecify.annotations.Nullable;

/** Adds the sources' Camel routes when they are first needed, and sends to them. */
public final class CamelRoutes {
  private final SourceContext context;
  private @Nullable ProducerTemplate template;

  private CamelRoutes(SourceContext context) {
    this.context = context;
  }

  public static CamelRoutes of(SourceContext context) {
    return context.shared(CamelRoutes.class, () -> new CamelRoutes(context));
  }

  /** A template for sending to the route with this ID, which is built if it is not there yet. */
  public synchronized ProducerTemplate to(String id, Supplier<RouteBuilder> route) {
    CamelContext camel = context.camel();
    try {
      if (camel.getRoute(id) == null) {
        camel.addRoutes(route.get());
      }
      if (template == null) {
        template = camel.createProducerTemplate();
        camel.addService(template);
      }
      return template;
    } catch (Exception e) {
      throw new IllegalStateException("cannot start the Camel route " + id, e);
    }
  }
}
