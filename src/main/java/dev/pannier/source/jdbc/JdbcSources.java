package dev.pannier.source.jdbc;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pannier.config.ConnectionConfig;
import dev.pannier.config.ExtractMode;
import dev.pannier.config.JdbcConfig;
import dev.pannier.config.Parent;
import dev.pannier.config.Route;
import dev.pannier.source.Source;
import dev.pannier.source.SourceContext;
import dev.pannier.source.polled.Details;
import dev.pannier.source.polled.PolledSource;
import dev.pannier.source.polled.Query;
import dev.pannier.source.polled.RangeUse;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Checks a route's `jdbc` blocks, and builds what reads them. */
public final class JdbcSources {
  private static final String SOURCE = "source.jdbc";

  private final Route route;
  private final SourceContext context;

  public JdbcSources(Route route, SourceContext context) {
    this.route = route;
    this.context = context;
  }

  /** The route's own source. A parent's source is asked for only to sample it. */
  public Source source(JdbcConfig config, Function<Route, Source> sources) {
    Database database = database(config, SOURCE, route.zone());
    Parent parent = route.config().parent();
    if (parent != null) {
      return PolledSource.ofParent(
          route, context, parentQueries(config, database, parent), sources);
    }
    boolean ranged = route.config().incremental() != null && route.extract() != ExtractMode.FULL;
    if (ranged && config.table() != null && route.cursorField() == null) {
      throw route.error(
          "incremental", "with table, incremental needs cursor_field: the column to compare");
    }
    Selection selection = selection(config, SOURCE, ranged ? route.cursorField() : null);
    return PolledSource.of(route, new JdbcQuery(database, selection, false));
  }

  private Details parentQueries(JdbcConfig config, Database database, Parent parent) {
    if (parent.match().isEmpty()) {
      throw route.error(
          "parent",
          "over jdbc, parent needs match: {route: %s, match: {our_column: their_field}}"
              .formatted(parent.route()));
    }
    Selection selection = selection(config, SOURCE, null);
    if (!selection.rangeUse().equals(RangeUse.NONE)) {
      throw route.error(
          SOURCE + ".query",
          "a parent's rows are always read whole, so the query cannot use :since or :until");
    }
    return new ParentQueries(database, selection, parent.match());
  }

  /** A key list or feed at a dotted key. It is on the route's database unless it names another. */
  public Query listing(JdbcConfig config, String key) {
    ZoneId zone = requireNonNullElse(config.timezone(), route.zone());
    Database database =
        config.readsWarehouse() && route.config().source() instanceof JdbcConfig own
            ? database(own, SOURCE, zone)
            : database(config, key, zone);
    return new JdbcQuery(database, selection(config, key, null), true);
  }

  /** The list that `keys: auto` stands for. */
  public Query ownKeys(String key) {
    if (!(route.config().source() instanceof JdbcConfig config) || config.table() == null) {
      throw route.error(
          key, "auto needs a jdbc source with table. Otherwise write {http: …} or {jdbc: …}.");
    }
    return new JdbcQuery(
        database(config, SOURCE, route.zone()),
        new Selection.Table(config.table(), route.config().primaryKey(), null),
        true);
  }

  private Selection selection(JdbcConfig config, String key, @Nullable String cursorField) {
    if (config.table() != null) {
      return new Selection.Table(config.table(), List.of(), cursorField);
    }
    String query = requireNonNull(config.query());
    if (Pattern.compile("(?<!\\$)\\{(since|until|parent\\.[^{}]+)}").matcher(query).find()) {
      throw route.error(
          key + ".query",
          "a query takes :since and :until, without braces or quotes, and parent.match for a"
              + " parent's fields");
    }
    return new Selection.Written(
        config.readsWarehouse() && key.equals(SOURCE) ? "the query on the warehouse" : "the query",
        new QueryText(query));
  }

  private Database database(JdbcConfig config, String key, ZoneId zone) {
    String name = config.connection();
    if (name == null) {
      return new Database(context, config.url(), config.user(), config.password(), zone);
    }
    ConnectionConfig shared = ConnectionConfig.named(name, key, route, context.project());
    if (shared.url() == null) {
      throw route.error(
          key + ".connection", "the connection '" + name + "' has no url, so it is not a database");
    }
    return new Database(context, shared.url(), shared.user(), shared.password(), zone);
  }
}
