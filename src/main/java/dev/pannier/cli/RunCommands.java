package dev.pannier.cli;

import dev.pannier.app.DestinationChecks;
import dev.pannier.app.Engine;
import dev.pannier.app.Job;
import dev.pannier.app.Publishing;
import dev.pannier.app.Rebuilder;
import dev.pannier.camel.CamelRuntime;
import dev.pannier.collect.CollectOptions;
import dev.pannier.config.FileConfig;
import dev.pannier.config.Project;
import dev.pannier.config.RequiredVariables;
import dev.pannier.config.Route;
import dev.pannier.config.RouteConfig;
import dev.pannier.config.Target;
import dev.pannier.error.UsageFailure;
import dev.pannier.status.RunResult;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that move records: run, collect, load and rebuild. */
final class RunCommands {
  private RunCommands() {}

  abstract static class OnRoutes extends Subcommand {
    @Parameters(
        paramLabel = "ROUTE",
        description = "The routes, or globs; all of them if none is named.")
    private List<String> names = new ArrayList<>();

    @Option(names = "--json", description = "Print the result as JSON.")
    boolean json;

    abstract Job job(List<Route> routes);

    /** Adds what this command needs to what all of them do. */
    abstract RequiredVariables required(RequiredVariables common, List<Route> routes);

    @Override
    public Integer call() {
      try (CamelRuntime camel = CamelRuntime.starting(projectFolder())) {
        return runOn(camel);
      }
    }

    private int runOn(CamelRuntime camel) {
      Project project = project();
      List<Route> routes = project.select(names);
      if (routes.isEmpty()) {
        throw new UsageFailure(
            "there is no route in "
                + pannier().folder().resolve("routes")
                + ". Write one with pannier add FILE, URL or CONNECTION.");
      }
      try (Engine engine =
          engine(required(new RequiredVariables(project).warehouse().alerts(), routes), camel)) {
        List<RunResult> results = run(engine, routes);
        return RunPrinter.print(out(), results, json);
      }
    }

    List<RunResult> run(Engine engine, List<Route> routes) {
      return engine.run(routes, job(routes));
    }
  }

  abstract static class Collecting extends OnRoutes {
    @Option(
        names = "--from",
        paramLabel = "T",
        description = "Backfill from this time or number. The watermark is left alone.")
    private @Nullable String from;

    @Option(names = "--to", paramLabel = "T", description = "Backfill up to this time or number.")
    private @Nullable String to;

    @Option(names = "--full", description = "Read everything again, as a full extract.")
    private boolean full;

    @Option(names = "--as-of", paramLabel = "T", description = "The extract's date.")
    private @Nullable String asOf;

    @Option(names = "--allow-deletes", description = "Accept an extract that deletes most records.")
    private boolean allowDeletes;

    @Option(
        names = "--replay",
        description = "First load the archived files that a restored warehouse lacks.")
    private boolean replay;

    CollectOptions options(List<Route> routes) {
      CollectOptions options = new CollectOptions(from, to, full, asOf, allowDeletes);
      if (options.isBackfill() && full) {
        throw new UsageFailure(
            "--full reads everything, and --from and --to a part of it; choose one");
      }
      Predicate<RouteConfig> hasRange =
          config -> config.source().isPolled() && config.incremental() != null;
      if (options.isBackfill() && routes.stream().map(Route::config).noneMatch(hasRange)) {
        throw new UsageFailure(
            "--from and --to need an API or database route with incremental, and none of these"
                + " routes is one");
      }
      if (replay && asOf != null) {
        throw new UsageFailure(
            "--replay gives each file the date that it had, and --as-of one date to all; choose"
                + " one");
      }
      if (replay
          && routes.stream().noneMatch(route -> route.config().source() instanceof FileConfig)) {
        throw new UsageFailure(
            "--replay needs a route that reads a folder, and none of these routes is one");
      }
      routes.forEach(options::checkRange);
      return replay ? options.replaying() : options;
    }
  }

  @Command(
      name = "run",
      description = "Collects and loads, in dependency order, and then publishes.",
      footerHeading = "%nExamples:%n",
      footer = {
        "  pannier run",
        "  pannier run invoices --from 2026-01-01 --to 2026-02-01",
        "  pannier run customers --allow-deletes",
        "  pannier run --replay"
      })
  static final class Run extends Collecting {
    @Override
    Job job(List<Route> routes) {
      return Job.RUN.with(options(routes));
    }

    @Override
    RequiredVariables required(RequiredVariables common, List<Route> routes) {
      return common.sources(routes).retention().destinationsOf(routes);
    }

    @Override
    List<RunResult> run(Engine engine, List<Route> routes) {
      new DestinationChecks(engine).requireValid();
      return new Publishing(engine)
          .after(
              super.run(engine, routes),
              tables -> PublishCommand.printKeys(out(), json ? List.of() : tables));
    }
  }

  @Command(
      name = "collect",
      description = "Reads the sources into the PSA, and loads nothing.",
      footer = "  pannier collect invoices --full")
  static final class Collect extends Collecting {
    @Override
    Job job(List<Route> routes) {
      return Job.COLLECT.with(options(routes));
    }

    @Override
    RequiredVariables required(RequiredVariables common, List<Route> routes) {
      return common.sources(routes);
    }
  }

  @Command(
      name = "load",
      description = "Loads the targets from the PSA, and asks no source.",
      footer = "  pannier load invoices")
  static final class Load extends OnRoutes {
    @Override
    Job job(List<Route> routes) {
      return Job.LOAD;
    }

    @Override
    RequiredVariables required(RequiredVariables common, List<Route> routes) {
      return common.targets(routes);
    }
  }

  @Command(
      name = "rebuild",
      description = "Refills targets from the PSA, in one transaction.",
      footer = "  pannier rebuild dim_customer fact_invoice")
  static final class Rebuild extends Subcommand {
    @Parameters(paramLabel = "TARGET", arity = "1..*", description = "The targets, or globs.")
    private List<String> names = new ArrayList<>();

    @Override
    public Integer call() {
      Project project = project();
      List<Target> targets =
          names.stream().flatMap(name -> project.selectTargets(name).stream()).distinct().toList();
      List<Route> routes = project.select(targets.stream().map(Target::route).toList());
      try (Engine engine =
          engine(new RequiredVariables(project).warehouse().alerts().targets(routes))) {
        List<RunResult> results =
            new Publishing(engine).after(new Rebuilder(engine).rebuild(targets));
        return RunPrinter.print(out(), results, false);
      }
    }
  }
}
