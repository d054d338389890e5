package dev.pannier.camel;

import dev.pannier.error.Failure;
import dev.pannier.error.Suggestions;
import dev.pannier.error.UsageFailure;
import dev.pannier.source.camel.CamelSource;
import java.io.InputStream;
import java.util.Map;
import org.apache.camel.Consumer;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;
import org.apache.camel.Producer;
import org.apache.camel.support.DefaultComponent;
import org.apache.camel.support.DefaultEndpoint;
import org.apache.camel.support.DefaultProducer;

/** The `pannier:<route>` endpoint. */
public final class PannierComponent extends DefaultComponent {
  private final Map<String, CamelSource> sources;

  public PannierComponent(Map<String, CamelSource> sources) {
    this.sources = sources;
  }

  @Override
  protected Endpoint createEndpoint(String uri, String route, Map<String, Object> options) {
    CamelSource source = sources.get(route);
    if (source == null) {
      String hint = sources.isEmpty() ? "" : Suggestions.nearest(route, sources.keySet());
      throw new UsageFailure(
          "pannier:%s needs a routes/%s.yaml with source: camel. %s".formatted(route, route, hint));
    }
    return new DefaultEndpoint(uri, this) {
      @Override
      public Producer createProducer() {
        return new DefaultProducer(this) {
          @Override
          public void process(Exchange exchange) throws Exception {
            try (InputStream message = MessageBodies.asJson(exchange.getMessage())) {
              source.deliver(message);
            } catch (Error e) {
              // Camel would take the exchange for a success, and the upstream would acknowledge it.
              throw new Failure("pannier:" + route + " stored nothing: " + Failure.describe(e), e);
            }
          }
        };
      }

      @Override
      public Consumer createConsumer(Processor processor) {
        throw new UsageFailure(
            "pannier:" + route + " takes records, so it stands after to, not from");
      }
    };
  }
}
