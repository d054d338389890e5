package dev.pannier.cli;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pannier.app.Engine;
import dev.pannier.config.RequiredVariables;
import dev.pannier.config.Route;
import dev.pannier.error.Plural;
import dev.pannier.io.Json;
import dev.pannier.state.LoggedRun;
import dev.pannier.state.QueueStore;
import dev.pannier.state.RunStatus;
import dev.pannier.status.Cause;
import dev.pannier.status.Health;
import dev.pannier.status.HealthReader;
import dev.pannier.status.Orphans;
import dev.pannier.status.ProjectHealth;
import dev.pannier.status.RouteFacts;
import dev.pannier.status.RouteHealth;
import dev.pannier.warehouse.Session;
import java.io.PrintWriter;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "status",
    description = "Shows each route's health, last run, watermark and queue.",
    footer = "  pannier status --json")
final class StatusCommand extends Subcommand {
  @Parameters(paramLabel = "ROUTE", description = "The routes; all of them if none is named.")
  private List<String> names = new ArrayList<>();

  @Option(names = "--json", description = "Print the result as JSON.")
  private boolean json;

  @Override
  public Integer call() {
    ProjectHealth state;
    List<RouteHealth> routes;
    Orphans orphans;
    try (Engine engine = engine(new RequiredVariables(project()).warehouse())) {
      Set<String> selected =
          engine.project().select(names).stream().map(Route::name).collect(toSet());
      engine.loader().register();
      try (Session session = engine.warehouse().open()) {
        state = new HealthReader().read(engine.warehouse(), session, engine.project(), Map.of());
        routes = state.routes().stream().filter(route -> selected.contains(route.name())).toList();
        Orphans all = Orphans.read(session, engine.project());
        orphans = names.isEmpty() ? all : all.of(List.copyOf(selected));
      }
    }
    if (json) {
      printJson(routes, orphans, state.removed(), out());
    } else {
      printTable(routes, out());
      PublishedStatus.print(routes, out());
      printOrphans(orphans, state.removed(), out());
    }
    return ExitCode.DONE;
  }

  /** Scripts wait on this word while a run is under way, whatever the route's health. */
  private static String status(RouteHealth route) {
    return route.facts().currentRun().isPresent()
        ? RunStatus.RUNNING.written()
        : route.health().written();
  }

  private static void printJson(
      List<RouteHealth> routes,
      Orphans orphans,
      Map<String, QueueStore.Summary> removed,
      PrintWriter out) {
    ArrayNode all = Json.array();
    for (RouteHealth route : routes) {
      RouteFacts facts = route.facts();
      List<String> causes = route.causes().stream().map(Cause::text).toList();
      ObjectNode entry =
          all.addObject()
              .put("route", route.name())
              .put("last_run", facts.lastRun().map(run -> run.startedAt().toString()).orElse(null))
              .put("last_load", facts.loadedAt().map(Instant::toString).orElse(null))
              .put("current_run", facts.currentRun().map(LoggedRun::id).orElse(null))
              .put(
                  "status",
                  facts.lastRun().isEmpty() && route.health() == Health.NEW ? null : status(route))
              .put("health", route.health().written())
              .put(
                  "error",
                  route.health().isWorseThan(Health.NEW) ? String.join("\n", causes) : null)
              .put("watermark", facts.watermark())
              .put("pending", facts.pending())
              .put("waiting", facts.queue().waiting())
              .put("dead", facts.queue().dead())
              .put("in_project", true)
              .putPOJO("published", PublishedStatus.asJson(route))
              .set("former_targets", formerTargets(orphans, route.name()));
      causes.forEach(entry.putArray("causes")::add);
    }
    for (String route : orphans.routes()) {
      QueueStore.Summary queue = removed.getOrDefault(route, QueueStore.Summary.EMPTY);
      all.addObject()
          .put("route", route)
          .put("waiting", queue.waiting())
          .put("dead", queue.dead())
          .put("in_project", false)
          .set("former_targets", formerTargets(orphans, route));
    }
    out.println(all.toPrettyString());
  }

  private static ArrayNode formerTargets(Orphans orphans, String route) {
    ArrayNode targets = Json.array();
    orphans.of(List.of(route)).targets().keySet().forEach(targets::add);
    return targets;
  }

  private static void printOrphans(
      Orphans orphans, Map<String, QueueStore.Summary> removed, PrintWriter out) {
    if (!orphans.routes().isEmpty() || !orphans.targets().isEmpty()) {
      out.printf("%nIn the warehouse, and not in the project:%n");
    }
    for (String route : orphans.routes()) {
      long dead = removed.getOrDefault(route, QueueStore.Summary.EMPTY).dead();
      out.printf(
          "  the route %s%s. Run pannier retire %1$s, or pannier rename %1$s NEW if its file has a"
              + " new name.%n",
          route, dead == 0 ? "" : ", with " + Plural.count(dead, "dead letter"));
    }
    orphans
        .targets()
        .forEach(
            (target, route) ->
                out.printf(
                    "  the target %s, of the route %s. Nothing loads its table any more.%n",
                    target, route));
  }

  private static void printTable(List<RouteHealth> routes, PrintWriter out) {
    TextTable table =
        new TextTable(
            out,
            List.of(
                "route",
                "last run",
                "status",
                "watermark",
                "pending",
                "waiting",
                "dead",
                "last load"));
    for (RouteHealth route : routes) {
      RouteFacts facts = route.facts();
      table.add(
          route.name(),
          time(facts.lastRun().map(LoggedRun::startedAt)),
          status(route),
          facts.watermark(),
          facts.pending(),
          facts.queue().waiting(),
          facts.queue().dead(),
          time(facts.loadedAt()));
    }
    table.print();
    List<RouteHealth> unwell =
        routes.stream()
            .filter(route -> route.health().isWorseThan(Health.NEW))
            .sorted(RouteHealth.WORST_FIRST)
            .toList();
    for (RouteHealth route : unwell) {
      out.println();
      route.causes().forEach(cause -> out.printf("%s: %s%n", route.name(), cause.text()));
    }
  }

  private static String time(Optional<Instant> time) {
    return time.map(at -> at.truncatedTo(ChronoUnit.SECONDS).toString()).orElse("never");
  }
}
