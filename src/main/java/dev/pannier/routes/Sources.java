package dev.pannier.routes;

import dev.pannier.config.Route;
import dev.pannier.config.SourceConfig;
import dev.pannier.source.Source;
import dev.pannier.source.SourceContext;

/** Picks the source that a route's configuration names. */
final class Sources {
  private Sources() {}

  static Source of(Route route, SourceContext context) {
    SourceConfig config = route.config().source();

    throw route.error(
        "source", "this kind of source is not supported: " + config.getClass().getSimpleName());
  }
}
