package dev.pannier.routes;

import dev.pannier.config.FileConfig;
import dev.pannier.config.Route;
import dev.pannier.config.SourceConfig;
import dev.pannier.source.Source;
import dev.pannier.source.SourceContext;
import dev.pannier.source.file.FileSource;

/** Picks the source that a route's configuration names. */
final class Sources {
  private Sources() {}

  static Source of(Route route, SourceContext context) {
    SourceConfig config = route.config().source();
    if (config instanceof FileConfig) {
      return new FileSource(route, context);
    }

    throw route.error(
        "source", "this kind of source is not supported: " + config.getClass().getSimpleName());
  }
}
