package dev.pannier.mend;

import dev.pannier.config.Project;
import dev.pannier.config.Route;
import dev.pannier.config.Target;
import dev.pannier.error.UsageFailure;
import dev.pannier.record.TableName;
import dev.pannier.state.RenameStore;
import dev.pannier.state.RouteStore;
import dev.pannier.state.TargetState;
import dev.pannier.state.TargetStore;
import dev.pannier.warehouse.Session;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Keeps a route from starting with an empty PSA where its history is under another name. */
public record NewRoutes(Session session, Project project) {
  /** Checks those of the routes, and of their parents, that the warehouse does not know. */
  public void check(List<Route> routes) {
    Set<String> known = RouteStore.all(session).keySet();
    routes.stream()
        .flatMap(
            route ->
                Stream.concat(
                    Stream.ofNullable(route.config().parent())
                        .map(parent -> project.route(parent.route())),
                    Stream.of(route)))
        .filter(route -> !known.contains(route.name()))
        .forEach(route -> check(route, known));
  }

  private void check(Route route, Set<String> known) {
    new RenameStore(session).refuseFormerName(RenameStore.Kind.ROUTE, route.name(), route.file());
    if (route.file().isGone()) {
      throw new UsageFailure(route.file().name() + " is gone, so the route is not started.");
    }
    for (Target target : route.targets()) {
      String owner =
          new TargetStore(session)
              .read(target.name())
              .filter(state -> state.model() != null)
              .map(TargetState::route)
              .orElse("");
      if (known.contains(owner)
          && !project.hasRoute(owner)
          && !session.columns(target.table()).isEmpty()) {
        throw renamedByHand(
            route,
            owner,
            "loaded " + target.name(),
            "pannier retire " + owner + ", and then collect this one and rebuild " + target.name());
      }
    }
    // Asked again, since without the route's lock its first run may be making the table right now.
    if (!session.columns(route.psa()).isEmpty() && !new RouteStore(session, route).isPrepared()) {
      for (String other : known) {
        if (TableName.identifier(other).equals(route.psa().table())) {
          throw renamedByHand(
              route, other, "has " + route.psa(), "pannier retire " + other + " --drop");
        }
      }
      throw route.error(
          "",
          "%s is left from a retired route. Give this file another name, or drop that table; pannier retire %s --drop does so."
              .formatted(route.psa(), route.name()));
    }
  }

  private static UsageFailure renamedByHand(
      Route route, String former, String claim, String otherwise) {
    return route.error(
        "",
        "this route is new, and the route '%s', whose file is gone, %s. If you renamed that file, run pannier rename %1$s %s to keep its history. If this is another source, run %s."
            .formatted(former, claim, route.name(), otherwise));
  }
}
