package dev.pannier.camel;

import java.util.List;
import java.util.Map;
import org.apache.camel.CamelContext;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.quartz.QuartzComponent;
import org.apache.camel.impl.DefaultCamelContext;

/** The Camel context of the routes that start `serve`'s work, which outlive each configuration. */
public final class ServeContext {
  private final CamelContext context = new DefaultCamelContext();

  public void start(RouteBuilder... builders) {
    context.setStreamCaching(false);
    context.getCamelContextExtension().addInterceptStrategy(new ErrorsAsFailures());
    context.addComponent("quartz", ticker());
    add(new FailedTaskRoutes());
    List.of(builders).forEach(this::add);
    context.start();
  }

  public void add(RouteBuilder builder) {
    try {
      context.addRoutes(builder);
    } catch (Exception e) {
      throw new IllegalStateException("cannot start the Camel routes of serve", e);
    }
  }

  /** Quartz with its store in memory. One thread is enough, since a tick only wakes a worker. */
  private static QuartzComponent ticker() {
    QuartzComponent quartz = new QuartzComponent();
    quartz.setProperties(
        Map.of(
            "org.quartz.scheduler.makeSchedulerThreadDaemon", "true",
            "org.quartz.threadPool.makeThreadsDaemons", "true",
            "org.quartz.threadPool.threadCount", "1"));
    quartz.setEnableJmx(false);
    return quartz;
  }

  /** Call it only once all work has ended, since Camel would wait for that, and then cut it off. */
  public void stop() {
    context.stop();
  }
}
