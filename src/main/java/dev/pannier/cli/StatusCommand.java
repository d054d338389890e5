package dev.pannier.cli;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.pannier.app.Engine;
import dev.pannier.config.RequiredVariables;
import dev.pannier.config.Route;
import dev.pannier.io.Json;
import dev.pannier.status.RouteStatus;
import dev.pannier.warehouse.Session;
import java.io.PrintWriter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "status",
    description = "Shows each route's last run, watermark and queue.",
    footerHeading = "%nExample:%n",
    footer = "  pannier status --json")
final class StatusCommand extends Subcommand {
  @Parameters(paramLabel = "ROUTE", description = "The routes; all of them if none is named.")
  private List<String> names = new ArrayList<>();

  @Option(names = "--json", description = "Print the result as JSON.")
  private boolean json;

  @Override
  public Integer call() {
    List<RouteStatus> statuses;
    try (Engine engine = pannier().engine(new RequiredVariables(pannier().project()).warehouse())) {
      List<Route> routes = engine.project().select(names);
      engine.loader().register();
      try (Session session = engine.warehouse().open()) {
        statuses = routes.stream().map(route -> RouteStatus.read(session, route.name())).toList();
      }
    }
    PrintWriter out = pannier().out();
    if (json) {
      ArrayNode all = Json.array();
      statuses.forEach(
          status ->
              all.addObject()
                  .put("route", status.route())
                  .put("last_run", Objects.toString(status.lastRun(), null))
                  .put("status", status.status())
                  .put("error", status.error())
                  .put("watermark", status.watermark())
                  .put("pending", status.pending())
                  .put("waiting", status.waiting())
                  .put("dead", status.dead()));
      out.println(all.toPrettyString());
      return ExitCode.DONE;
    }
    TextTable table =
        new TextTable(
            out, List.of("route", "last run", "status", "watermark", "pending", "waiting", "dead"));
    statuses.forEach(
        status ->
            table.add(
                status.route(),
                status.lastRun() == null
                    ? "never"
                    : status.lastRun().truncatedTo(ChronoUnit.SECONDS),
                status.status(),
                status.watermark(),
                status.pending(),
                status.waiting(),
                status.dead()));
    table.print();
    statuses.stream()
        .filter(status -> status.error() != null)
        .forEach(status -> out.printf("%n%s: %s%n", status.route(), status.error()));
    return ExitCode.DONE;
  }
}
