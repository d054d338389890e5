package dev.pannier.cli;

import static java.util.Objects.requireNonNullElse;

import dev.pannier.app.Engine;
import dev.pannier.app.Publishing;
import dev.pannier.app.QueueActions;
import dev.pannier.collect.CollectOptions;
import dev.pannier.config.Glob;
import dev.pannier.config.RequiredVariables;
import dev.pannier.config.Route;
import dev.pannier.error.Plural;
import dev.pannier.error.Secrets;
import dev.pannier.error.UsageFailure;
import dev.pannier.io.Json;
import dev.pannier.mend.Summary;
import dev.pannier.state.FailedFileEntries;
import dev.pannier.state.QueueStore;
import dev.pannier.status.RunResult;
import dev.pannier.warehouse.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "queue",
    description = "Lists what is held and why, tries dead letters again, or drops them.",
    customSynopsis = "pannier queue [list|retry|drop] [ROUTE] [--id N... | --cause ID] [OPTION...]",
    footerHeading = "%nExamples:%n",
    footer = {
      "  pannier queue",
      "  pannier queue retry invoices",
      "  pannier queue retry customers --allow-deletes",
      "  pannier queue drop --id 12 13",
      "  pannier queue drop invoices --yes"
    })
final class QueueCommand extends Subcommand {
  private static final List<String> ACTIONS = List.of("list", "retry", "drop");

  @Parameters(
      paramLabel = "ACTION ROUTE",
      description = "list (the default), retry or drop; then a route, or none for all.")
  private List<String> words = new ArrayList<>();

  @Option(
      names = "--id",
      paramLabel = "N",
      arity = "1..*",
      split = ",",
      description = "Only these entries.")
  private List<Long> ids = new ArrayList<>();

  @Option(names = "--cause", paramLabel = "ID", description = "Only the entries of this cause.")
  private @Nullable String cause;

  @Option(names = "--as-of", paramLabel = "T", description = "The date of a file that is retried.")
  private @Nullable String asOf;

  @Option(names = "--allow-deletes", description = "Let a file that is retried past the guard.")
  private boolean allowDeletes;

  @Option(names = "--full", description = "Load a file that is retried even if it was loaded.")
  private boolean full;

  @Option(names = "--json", description = "Print the result as JSON, with every record whole.")
  private boolean json;

  @Mixin private Confirmation confirmation = new Confirmation();

  @Override
  public Integer call() {
    boolean hasAction = !words.isEmpty() && ACTIONS.contains(words.get(0));
    List<String> named = words.subList(hasAction ? 1 : 0, words.size());
    QueueStore.Selection selection;
    try (Engine engine = engine(new RequiredVariables(project()).warehouse())) {
      String action = hasAction ? words.get(0) : "list";
      try (Session session = engine.warehouse().open()) {
        selection =
            new QueueStore.Selection(routesMeant(named, session), ids, cause, Long.MAX_VALUE);
        checkOptions(session, selection, action);
        if (action.equals("list")) {
          if (json) {
            listAsJson(new QueueStore(session), selection);
          } else {
            new QueuePrinter(session, engine.project(), out()).print(selection);
          }
          return ExitCode.DONE;
        }
      }
      return action.equals("retry") ? retry(engine, selection) : drop(engine, selection);
    }
  }

  /** A route that the project has lost can be named for as long as it holds anything. */
  private List<String> routesMeant(List<String> globs, Session session) {
    Set<String> known = new TreeSet<>(new QueueStore(session).routes(QueueStore.Selection.ALL));
    project().routes().forEach(route -> known.add(route.name()));
    return globs.stream()
        .flatMap(glob -> new Glob(glob).among("route", known).stream())
        .distinct()
        .toList();
  }

  private void checkOptions(Session session, QueueStore.Selection selection, String action) {
    if (confirmation.isGiven() && !action.equals("drop")) {
      throw new UsageFailure("--yes is for queue drop.");
    }
    QueueStore queue = new QueueStore(session);
    for (long id : ids) {
      if (queue.count(new QueueStore.Selection(selection.routes(), List.of(id))) == 0) {
        throw new UsageFailure(
            "the queue has no entry " + id + ". pannier queue list shows what it holds.");
      }
    }
    if (cause != null && queue.count(selection) == 0) {
      throw new UsageFailure(
          "the queue has no cause " + cause + ". pannier queue list shows what it holds.");
    }
    Predicate<String> hasFile =
        route -> !new FailedFileEntries(session, route).idsIn(selection).isEmpty();
    if (!fileOptions().equals(CollectOptions.NONE)
        && (!action.equals("retry") || queue.routes(selection).stream().noneMatch(hasFile))) {
      throw new UsageFailure(
          "--as-of, --allow-deletes and --full are for queue retry of a file in failed/."
              + " pannier queue list shows what is held.");
    }
  }

  private CollectOptions fileOptions() {
    return new CollectOptions(null, null, full, asOf, allowDeletes);
  }

  private int retry(Engine engine, QueueStore.Selection selection) {
    QueueActions actions = new QueueActions(engine);
    List<Route> routes = actions.routesHolding(selection);
    List<Route> fetching =
        routes.stream().filter(route -> actions.retrying(route, selection).collects()).toList();
    new RequiredVariables(engine.project()).alerts().targets(routes).sources(fetching).require();
    List<RunResult> results = new Publishing(engine).after(actions.retry(selection, fileOptions()));
    if (results.isEmpty() && !json) {
      out().println("Nothing is held.");
      return ExitCode.DONE;
    }
    return RunPrinter.print(out(), results, json);
  }

  private int drop(Engine engine, QueueStore.Selection selection) {
    new RequiredVariables(engine.project()).alerts().require();
    long dropped =
        ids.isEmpty() && !confirmation.isGiven()
            ? dropAfterAsking(engine, selection)
            : new QueueActions(engine).drop(selection);
    String text = "Dropped " + dropped + " from the queue.";
    out().println(json ? Json.object().put("dropped", dropped) : text);
    return ExitCode.DONE;
  }

  /** A run may add dead letters while the question is open, and the answer is not about those. */
  private long dropAfterAsking(Engine engine, QueueStore.Selection selection) {
    QueueActions actions = new QueueActions(engine);
    Map<String, Long> counts = actions.countToDrop(selection);
    long all = counts.values().stream().mapToLong(Long::longValue).sum();
    String what = cause == null ? "dead letter" : "record";
    List<String> lines = new ArrayList<>();
    counts.forEach(
        (route, count) ->
            lines.add(
                "This gives up on %s of %s, for good."
                    .formatted(Plural.count(count, what), route)));
    if (lines.isEmpty()) {
      lines.add("The queue has no dead letter to drop.");
    }
    confirmation.require(pannier(), new Summary(lines, Json.object().put("dead", all)), json);
    counts.forEach((route, count) -> actions.dropExactly(route, selection, count));
    engine.alerts().deliver();
    return all;
  }

  private void listAsJson(QueueStore queue, QueueStore.Selection selection) {
    JsonRows rows = new JsonRows(out());
    queue.list(
        selection,
        Long.MAX_VALUE,
        held ->
            rows.add(
                Json.object()
                    .put("id", held.id())
                    .put("route", held.route())
                    .put("target", held.target())
                    .put("state", held.state().written())
                    .put("reason", Secrets.hide(held.reason()))
                    .put("attempts", held.attempts())
                    .set("record", Json.parse(requireNonNullElse(held.record(), "null")))));
    rows.end();
  }
}
