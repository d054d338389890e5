package dev.pannier.mend;

import dev.pannier.config.JdbcConfig;
import dev.pannier.config.Parent;
import dev.pannier.config.Project;
import dev.pannier.config.Route;
import dev.pannier.config.SqlIdentifiers;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** The routes into which a route's values can pass. */
record Readers(Project project, Route route) {
  /** The route and its details, and theirs. */
  List<String> withDetails() {
    List<String> names = new ArrayList<>(List.of(route.name()));
    for (Route other : project.routes()) {
      Parent parent = other.config().parent();
      if (parent != null && names.contains(parent.route())) {
        names.add(other.name());
      }
    }
    return names;
  }

  /** The other routes that query the warehouse, and name a table of the route or come after it. */
  List<Route> summaries() {
    List<String> own = withDetails();
    return project.routes().stream()
        .filter(
            other ->
                isSummary(other) && !own.contains(other.name()) && all().contains(other.name()))
        .toList();
  }

  /** Those, the details of any of them, and the routes that look any of them up. */
  Set<String> all() {
    Set<String> names = new TreeSet<>(Set.of(route.name()));
    for (int before = 0; before < names.size(); ) {
      before = names.size();
      project.routes().stream()
          .filter(other -> reads(other, names))
          .map(Route::name)
          .toList()
          .forEach(names::add);
    }
    return names;
  }

  /** The routes that a summary reads too, and into which none of the route's values can pass. */
  List<Route> otherSourcesOf(Route summary) {
    Set<String> reached = all();
    return project.routes().stream()
        .filter(other -> !reached.contains(other.name()) && reads(summary, Set.of(other.name())))
        .toList();
  }

  private boolean reads(Route reader, Set<String> routes) {
    Parent parent = reader.config().parent();
    if ((parent != null && routes.contains(parent.route()))
        || reader.targets().stream()
            .flatMap(target -> target.dimensions().stream())
            .anyMatch(name -> routes.contains(project.target(name).route()))) {
      return true;
    }
    if (!(reader.config().source() instanceof JdbcConfig jdbc) || !jdbc.readsWarehouse()) {
      return false;
    }
    Set<String> named = SqlIdentifiers.in(jdbc.query() != null ? jdbc.query() : jdbc.table());
    return routes.stream()
        .map(project::route)
        .anyMatch(
            read ->
                reader.config().after().contains(read.name())
                    || named.contains(read.psa().table())
                    || read.targets().stream()
                        .map(target -> target.table().table())
                        .anyMatch(
                            table -> named.contains(table) || named.contains(table + "_latest")));
  }

  private static boolean isSummary(Route route) {
    return route.config().source() instanceof JdbcConfig jdbc && jdbc.readsWarehouse();
  }
}
