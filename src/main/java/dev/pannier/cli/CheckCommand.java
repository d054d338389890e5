package dev.pannier.cli;

import dev.pannier.common.Failure;
import dev.pannier.common.Secrets;
import dev.pannier.config.Route;
import dev.pannier.routes.CamelFiles;
import dev.pannier.routes.Engine;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "check",
    description = "Validates the configuration, and tries each connection.",
    footerHeading = "%nExample:%n",
    footer = "  pannier check invoices")
final class CheckCommand extends Subcommand {
  @Parameters(paramLabel = "ROUTE", description = "The routes; all of them if none is named.")
  private List<String> names = new ArrayList<>();

  @Override
  public Integer call() {
    try (Engine engine = pannier().engine()) {
      List<Route> routes = engine.project().select(names);
      engine.checkIdentities(routes);
      try (CamelFiles own = new CamelFiles(engine)) {
        own.load();
      }
      Table table = new Table(pannier().out(), List.of("what", "status", "found"));
      boolean good =
          attempt(
              table,
              "warehouse",
              () -> {
                engine.warehouse().open().close();
                return engine.warehouse().describe();
              });
      for (Route route : routes) {
        good &= attempt(table, route.name(), engine.source(route)::check);
      }
      table.print();
      return good ? ExitCode.DONE : ExitCode.FAILED;
    }
  }

  private static boolean attempt(Table table, String what, Supplier<String> check) {
    try {
      table.add(what, "ok", Secrets.hide(check.get()));
      return true;
    } catch (RuntimeException e) {
      LoggerFactory.getLogger(CheckCommand.class).debug("checking " + what + " failed", e);
      table.add(what, "failed", Failure.describe(e));
      return false;
    }
  }
}
