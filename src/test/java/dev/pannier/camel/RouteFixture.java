package dev.pannier.camel;

import dev.pannier.app.Warehouses;
import dev.pannier.collect.CollectOptions;
import dev.pannier.collect.Collector;
import dev.pannier.collect.ExtractPlan;
import dev.pannier.config.HttpConfig;
import dev.pannier.config.Project;
import dev.pannier.config.Route;
import dev.pannier.record.Progress;
import dev.pannier.record.RunReport;
import dev.pannier.source.CamelRoutes;
import dev.pannier.source.CamelRoutes.Template;
import dev.pannier.source.Source;
import dev.pannier.source.SourceContext;
import dev.pannier.source.http.HttpSources;
import dev.pannier.state.RouteStore;
import dev.pannier.testing.ApiFixture;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Warehouse;
import java.time.Instant;
import java.util.function.BiFunction;
import org.apache.camel.CamelContext;
import org.apache.camel.builder.AdviceWith;
import org.apache.camel.builder.AdviceWithRouteBuilder;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.builder.TemplatedRouteBuilder;
import org.apache.camel.component.mock.MockEndpoint;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.util.function.ThrowingConsumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** The YAML route `t` on a Camel context of the test's own, whose routes it can advise. */
abstract class RouteFixture extends ApiFixture {
  final CamelContext camel = new DefaultCamelContext();
  final CamelRoutes routes = new TemplateInstances(() -> camel);

  @BeforeEach
  void startCamel() {
    camel.getCamelContextExtension().addInterceptStrategy(new ErrorsAsFailures());
    camel.start();
  }

  @AfterEach
  void stopCamel() {
    camel.stop();
  }

  /** Makes the instance that `t` would get on first use. */
  void instantiate(RouteBuilder builder, Template template) throws Exception {
    camel.addRoutes(builder);
    TemplatedRouteBuilder.builder(camel, template.id())
        .routeId("t." + template.id())
        .parameter(TemplatedRoutes.OWNER, "t")
        .add();
  }

  void advise(String routeId, ThrowingConsumer<AdviceWithRouteBuilder, Exception> advice)
      throws Exception {
    AdviceWith.adviceWith(camel, routeId, false, advice);
  }

  MockEndpoint mock(String name) {
    return camel.getEndpoint("mock:" + name, MockEndpoint.class);
  }

  /** Collects from the source that is made for `t`, as a run's first step does. */
  void collect(BiFunction<Route, SourceContext, Source> source) {
    Project read = Project.read(project.folder(), project.environment());
    Route route = read.route("t");
    try (Warehouse warehouse = Warehouses.of(read.settings().warehouse(), read.folder())) {
      try (Session session = warehouse.open()) {
        new RouteStore(session, route).prepare();
      }
      Collector.Observer observer =
          new Collector.Observer() {
            @Override
            public void beforeCommit(ExtractPlan plan, long records) {}

            @Override
            public void afterCommit() {}
          };
      source
          .apply(route, new SourceContext(read, warehouse, routes))
          .collect(
              new Collector(
                  route,
                  warehouse,
                  read.dataFolder(),
                  CollectOptions.NONE,
                  new RunReport(1, "t", Instant.now(), Progress.SILENT),
                  observer));
    }
  }

  void collectFromApi() {
    collect(
        (route, context) ->
            new HttpSources(route, context).source((HttpConfig) route.config().source(), null));
  }
}
