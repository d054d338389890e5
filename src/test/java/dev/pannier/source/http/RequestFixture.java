package dev.pannier.source.http;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pannier.app.Warehouses;
import dev.pannier.camel.TemplateInstances;
import dev.pannier.config.HttpConfig;
import dev.pannier.config.Project;
import dev.pannier.config.Route;
import dev.pannier.record.RawRecord;
import dev.pannier.source.SourceContext;
import dev.pannier.source.polled.PassStability;
import dev.pannier.source.polled.Range;
import dev.pannier.source.polled.Receiver;
import dev.pannier.testing.ApiFixture;
import dev.pannier.warehouse.Warehouse;
import org.apache.camel.CamelContext;
import org.apache.camel.impl.DefaultCamelContext;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;

/** Makes one pass over a route's request and stores nothing, which is far quicker than a run. */
abstract class RequestFixture extends ApiFixture {
  private static final Receiver DISCARDING =
      new Receiver() {
        @Override
        public void nextPage() {}

        @Override
        public void record(RawRecord record) {}

        @Override
        public void value(JsonNode value) {}
      };

  private static CamelContext camel;

  @BeforeAll
  static void startCamel() {
    camel = new DefaultCamelContext();
    camel.start();
  }

  @AfterAll
  static void stopCamel() {
    camel.stop();
  }

  PassStability read(String options) {
    return read("API/t", options);
  }

  PassStability read(String url, String options) {
    route("t", "source: {http: {url: '%s', %s, %s}}".formatted(url, QUICK, options));
    Project read = Project.read(project.folder(), project.environment());
    Route route = read.route("t");
    try (Warehouse warehouse = Warehouses.of(read.settings().warehouse(), read.folder())) {
      return new HttpSources(
              route, new SourceContext(read, warehouse, new TemplateInstances(() -> camel)))
          .listing((HttpConfig) route.config().source(), "source.http")
          .read(Range.ALL, DISCARDING);
    }
  }
}
