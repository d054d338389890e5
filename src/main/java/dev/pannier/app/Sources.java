package dev.pannier.app;

import dev.pannier.config.Deletes;
import dev.pannier.config.FileConfig;
import dev.pannier.config.HttpConfig;
import dev.pannier.config.JdbcConfig;
import dev.pannier.config.Route;
import dev.pannier.config.SourceConfig;
import dev.pannier.source.Source;
import dev.pannier.source.SourceContext;
import dev.pannier.source.file.FileSource;
import dev.pannier.source.http.HttpSources;
import dev.pannier.source.jdbc.JdbcSources;
import dev.pannier.source.polled.DeletionLists;
import dev.pannier.source.polled.Query;

/** Picks the source that a route's configuration names. */
final class Sources {
  private Sources() {}

  static Source of(Route route, SourceContext context) {
    return DeletionLists.around(
        records(route, context), route, (listing, key) -> keys(listing, key, route, context));
  }

  private static Source records(Route route, SourceContext context) {
    SourceConfig config = route.config().source();
    if (Streams.isStream(route)) {
      return Streams.of(context).source(route, context);
    }
    if (config instanceof FileConfig) {
      return new FileSource(route, context);
    }
    if (config instanceof HttpConfig http) {
      return new HttpSources(route, context).source(http, parent -> of(parent, context));
    }
    if (config instanceof JdbcConfig jdbc) {
      return new JdbcSources(route, context).source(jdbc, parent -> of(parent, context));
    }

    throw route.error(
        "source", "this kind of source is not supported: " + config.getClass().getSimpleName());
  }

  private static Query keys(
      Deletes.Listing listing, String key, Route route, SourceContext context) {
    if (listing.http() != null) {
      return new HttpSources(route, context).listing(listing.http(), key + ".http");
    }
    JdbcSources databases = new JdbcSources(route, context);
    return listing.jdbc() != null
        ? databases.listing(listing.jdbc(), key + ".jdbc")
        : databases.ownKeys(key);
  }
}
