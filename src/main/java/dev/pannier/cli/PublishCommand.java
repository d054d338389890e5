package dev.pannier.cli;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.pannier.app.DestinationChecks;
import dev.pannier.app.Engine;
import dev.pannier.app.FormerDestinations;
import dev.pannier.app.Publishing;
import dev.pannier.config.Project;
import dev.pannier.config.RequiredVariables;
import dev.pannier.config.Target;
import dev.pannier.error.Plural;
import dev.pannier.error.UsageFailure;
import dev.pannier.io.Json;
import dev.pannier.publish.Scope;
import dev.pannier.publish.TableOutcome;
import dev.pannier.values.Durations;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "publish",
    description = "Brings the destinations up to the targets, and loads nothing.",
    footerHeading = "%nExamples:%n",
    footer = {"  pannier publish", "  pannier publish dim_customer --full"})
final class PublishCommand extends Subcommand {
  private static final int LONGEST_KEY = 250;

  @Parameters(paramLabel = "TARGET", description = "The targets; all of them if none is named.")
  private List<String> names = new ArrayList<>();

  @Option(
      names = "--full",
      description = "Replace all rows, also where someone else has changed them.")
  private boolean full;

  @Option(
      names = "--forget",
      paramLabel = "DESTINATION",
      description =
          "Only forget what was published to a destination that the project no longer has.")
  private @Nullable String forget;

  @Option(names = "--json", description = "Print the result as JSON.")
  private boolean json;

  @Override
  public Integer call() {
    Project project = project();
    if (forget != null) {
      return forget(project, forget);
    }
    List<Target> targets =
        names.isEmpty() ? project.targets() : names.stream().map(project::target).toList();
    if (project.settings().destinations().isEmpty()) {
      throw new UsageFailure(
          "there is nowhere to publish to. Add destinations to config/pannier.yaml, such as"
              + " destinations: {lake: {iceberg: {location: lake}}} for a lake in a folder.");
    }
    for (Target target : names.isEmpty() ? List.<Target>of() : targets) {
      if (!project.settings().publishes(target.name())) {
        throw new UsageFailure(
            "no destination takes %s. Add it to the tables of one, in config/pannier.yaml."
                .formatted(target.name()));
      }
    }
    try (Engine engine =
        engine(new RequiredVariables(project).warehouse().alerts().destinations(targets))) {
      new DestinationChecks(engine).requireValid();
      Publishing.Result result =
          new Publishing(engine)
              .publish(Scope.of(targets, full ? Scope.Depth.FULL : Scope.Depth.VERIFIED));
      print(result.tables());
      return result.errors().isEmpty() ? ExitCode.DONE : ExitCode.FAILED;
    }
  }

  private int forget(Project project, String destination) {
    if (full || !names.isEmpty()) {
      throw new UsageFailure(
          "--forget publishes nothing, so it takes neither --full nor a target.");
    }
    try (Engine engine = engine(new RequiredVariables(project).warehouse())) {
      long tables = new FormerDestinations(engine).forget(destination);
      out()
          .println(
              json
                  ? Json.object()
                      .put("destination", destination)
                      .put("forgotten", tables)
                      .toPrettyString()
                  : "Forgot %s of %s. Nothing there was changed."
                      .formatted(Plural.count(tables, "table"), destination));
      return ExitCode.DONE;
    }
  }

  private void print(List<TableOutcome> outcomes) {
    ArrayNode all = Json.array();
    TextTable table = new TextTable(out(), List.of("destination", "target", "result", "time"));
    for (TableOutcome outcome : outcomes) {
      String destination = outcome.table().destination();
      String result = outcome.result().written();
      table.add(
          destination,
          outcome.table().target(),
          result.replace('_', ' '),
          Durations.format(Duration.ofMillis(outcome.millis())));
      all.addObject()
          .put("destination", destination)
          .put("target", outcome.table().target())
          .put("result", result)
          .put("millis", outcome.millis())
          .put("error", outcome.error())
          .put("key", outcome.key());
    }
    if (json) {
      out().println(all.toPrettyString());
    } else {
      table.print();
      printKeys(out(), outcomes);
    }
  }

  /** Names the rows that did not fit, whose keys the log leaves out. */
  static void printKeys(PrintWriter out, List<TableOutcome> outcomes) {
    for (TableOutcome outcome : outcomes) {
      if (outcome.key() != null) {
        out.println(
            "The row of %s that does not fit in %s has the %s"
                .formatted(
                    outcome.table().target(),
                    outcome.table().destination(),
                    TextTable.excerpt(outcome.key(), LONGEST_KEY)));
      }
    }
  }
}
