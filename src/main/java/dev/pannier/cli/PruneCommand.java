package dev.pannier.cli;

import dev.pannier.app.Engine;
import dev.pannier.app.Retention;
import dev.pannier.config.Project;
import dev.pannier.config.RequiredVariables;
import dev.pannier.error.Plural;
import picocli.CommandLine.Command;

@Command(
    name = "prune",
    description = "Applies retention to archived files and the run log.",
    footer = "  pannier prune")
final class PruneCommand extends Subcommand {
  @Override
  public Integer call() {
    Project project = project();
    try (Engine engine =
        engine(new RequiredVariables(project).warehouse().retention().folders(project.routes()))) {
      Retention.Pruned pruned = Retention.prune(project, engine.warehouse());
      out()
          .printf(
              "Deleted %s and %s.%n",
              Plural.count(pruned.files(), "archived file"), Plural.count(pruned.runs(), "run"));
      return ExitCode.DONE;
    }
  }
}
