package dev.pannier.cli;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pannier.app.Engine;
import dev.pannier.app.Mender;
import dev.pannier.app.Publishing;
import dev.pannier.config.FileConfig;
import dev.pannier.config.Glob;
import dev.pannier.config.Project;
import dev.pannier.config.RequiredVariables;
import dev.pannier.config.Route;
import dev.pannier.error.UsageFailure;
import dev.pannier.mend.Operation;
import dev.pannier.mend.Summary;
import dev.pannier.record.TableName;
import dev.pannier.state.StateTables;
import dev.pannier.status.RunResult;
import dev.pannier.warehouse.Session;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command that plans an operation, asks if it removes something, and applies it. */
abstract class MendCommand extends Subcommand {
  @Mixin private Confirmation confirmation = new Confirmation();

  @Option(names = "--json", description = "Print the result as JSON.")
  private boolean json;

  /**
   * Adds what this command needs, such as the targets that it loads, to the warehouse and alerts.
   */
  abstract RequiredVariables required(RequiredVariables common, Project project);

  abstract Operation operation(Engine engine);

  /** Brings the destinations up to what the operation has changed. */
  List<RunResult> publish(Engine engine, List<RunResult> runs) {
    return new Publishing(engine).after(runs);
  }

  @Override
  public Integer call() {
    Project project = project();
    try (Engine engine =
        engine(required(new RequiredVariables(project).warehouse().alerts(), project))) {
      Operation operation = operation(engine);
      Mender mender = new Mender(engine);
      Summary plan = mender.plan(operation);
      if (operation.removes()) {
        confirmation.require(pannier(), plan, json);
      }
      Mender.Result applied = mender.apply(operation);
      Mender.Result result =
          applied.summary() == null
              ? applied
              : new Mender.Result(applied.summary(), publish(engine, applied.runs()));
      print(result, operation.routes().size());
      return ExitCode.of(result.runs());
    }
  }

  private void print(Mender.Result result, int ownRuns) {
    Summary summary = requireNonNullElse(result.summary(), Summary.of());
    if (json) {
      ObjectNode all = Confirmation.asJson(summary, result.summary() != null);
      out().println(all.set("runs", RunPrinter.asJson(result.runs())).toPrettyString());
      return;
    }
    summary.lines().forEach(out()::println);
    RunPrinter.printLoads(out(), result.runs().subList(ownRuns, result.runs().size()));
  }

  /** A route's name, which the project need not have. */
  static String routeName(String written) {
    checked(written, TableName::identifier);
    return written;
  }

  /** The same, or the one route of the warehouse or the project that a glob matches. */
  static String storedRoute(String written, Engine engine) {
    Glob glob = new Glob(written);
    if (glob.isLiteral()) {
      return routeName(written);
    }
    try (Session session = engine.warehouse().open()) {
      Set<String> names = new TreeSet<>(new StateTables(session).routes());
      engine.project().routes().forEach(route -> names.add(route.name()));
      return glob.oneAmong("route", names);
    }
  }

  /** Reads an argument, which is wrong usage if the reader refuses it. */
  static <T> T checked(String written, Function<String, T> reader) {
    try {
      return reader.apply(written);
    } catch (IllegalArgumentException e) {
      throw new UsageFailure(String.valueOf(e.getMessage()));
    }
  }

  /** Rewriting a history reads a folder's archived files again, and asks no other source. */
  static RequiredVariables forRewriting(RequiredVariables common, Route route) {
    return route.config().source() instanceof FileConfig
        ? common.sources(List.of(route))
        : common.targets(List.of(route));
  }
}
