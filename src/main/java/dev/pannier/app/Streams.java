package dev.pannier.app;

import dev.pannier.config.CamelConfig;
import dev.pannier.config.KafkaConfig;
import dev.pannier.config.Project;
import dev.pannier.config.Route;
import dev.pannier.source.SourceContext;
import dev.pannier.source.Watched;
import dev.pannier.source.camel.CamelSource;
import dev.pannier.source.kafka.KafkaSource;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/** The project's stream sources, which `serve` must reach whatever is wrapped around them. */
public final class Streams {
  private final Map<String, Watched> sources = new ConcurrentHashMap<>();

  static Streams of(SourceContext context) {
    return context.shared(Streams.class, Streams::new);
  }

  /**
   * Keeps the Camel sources of an earlier configuration. The running Camel routes send to those,
   * and calls may be waiting in them.
   */
  void carryOn(Streams earlier, Project now) {
    for (Route route : now.routes()) {
      CamelSource kept = earlier.camelSources().get(route.name());
      if (kept != null && route.config().source() instanceof CamelConfig) {
        // Making a source is what checks its configuration.
        var unused = new CamelSource(route);
        sources.put(route.name(), kept);
      }
    }
  }

  static boolean isStream(Route route) {
    return route.config().source() instanceof KafkaConfig
        || route.config().source() instanceof CamelConfig;
  }

  Watched source(Route route, SourceContext context) {
    return sources.computeIfAbsent(
        route.name(),
        name ->
            route.config().source() instanceof KafkaConfig
                ? new KafkaSource(route, context)
                : new CamelSource(route));
  }

  public Map<String, CamelSource> camelSources() {
    Map<String, CamelSource> found = new TreeMap<>();
    sources.forEach(
        (name, source) -> {
          if (source instanceof CamelSource camel) {
            found.put(name, camel);
          }
        });
    return found;
  }
}
