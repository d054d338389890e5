package dev.pannier.mend;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pannier.config.Project;
import dev.pannier.config.Route;
import dev.pannier.config.Target;
import dev.pannier.error.Failure;
import dev.pannier.error.Plural;
import dev.pannier.error.UsageFailure;
import dev.pannier.io.Json;
import dev.pannier.load.Loader;
import dev.pannier.record.RunReport;
import dev.pannier.record.TableName;
import dev.pannier.state.CopyStore;
import dev.pannier.state.RouteStore;
import dev.pannier.state.RunStore;
import dev.pannier.state.StateTables;
import dev.pannier.state.TargetStore;
import dev.pannier.status.RunResult;
import dev.pannier.values.Spelling;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import dev.pannier.warehouse.View;
import dev.pannier.warehouse.Warehouse;
import dev.pannier.warehouse.WarehouseFailure;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * `copy`: all state and all targets go to an empty warehouse, in one transaction there. The
 * targets' rows are copied, since a refill would not give back pruned periods, a key whose
 * dimension row has left, or what an adopted table came with.
 *
 * @param other opens the other warehouse
 * @param otherAsItIs opens it without making or migrating Pannier's tables
 */
public record Copy(Project project, Supplier<Warehouse> other, Supplier<Warehouse> otherAsItIs)
    implements Operation {
  @Override
  public String command() {
    return "copy";
  }

  @Override
  public List<String> routes() {
    return project.routes().stream().map(Route::name).toList();
  }

  @Override
  public List<String> routesToLoad() {
    return List.of();
  }

  @Override
  public boolean removes() {
    return false;
  }

  @Override
  public Summary plan(Warehouse warehouse) {
    if (project.routes().isEmpty()) {
      throw new UsageFailure("the project has no route, so there is nothing to copy.");
    }
    try (Warehouse destination = otherAsItIs.get()) {
      if (destination.describe().equals(warehouse.describe())) {
        throw new UsageFailure(
            destination.describe() + " is the project's own warehouse. Give --to an empty one.");
      }
      try (Session to = open(destination);
          Session from = warehouse.open()) {
        leftovers(destination, to);
        targets(from).forEach(new TableCopy(from, to, 0)::columns);
        return Summary.of(
            "This copies the project's state and targets to " + destination.describe() + ".");
      }
    }
  }

  private static Session open(Warehouse destination) {
    try {
      return destination.open();
    } catch (WarehouseFailure e) {
      throw new Failure(
          String.valueOf(e.getMessage())
              .replace(
                  "See warehouse in config/pannier.yaml.",
                  "Check --to, --user and PANNIER_TO_PASSWORD."),
          e);
    }
  }

  /** The tables of an earlier copy that was cut short. Fails if there is anything else. */
  private List<TableName> leftovers(Warehouse destination, Session to) {
    CopyStore store = new CopyStore(to);
    List<TableName> tables =
        to.tables().stream().filter(table -> !StateTables.isShared(table)).toList();
    List<TableName> others = new ArrayList<>(tables);
    boolean used = store.hasBeenUsed();
    if (used && store.holdsUnfinishedCopy()) {
      others.removeIf(StateTables::isOfARoute);
      others.removeAll(targets(to).stream().map(to::qualified).toList());
      used = false;
    }
    if (used || !others.isEmpty()) {
      throw new UsageFailure(
          "%s is not empty: it has %s. Copy into a new database or file."
              .formatted(
                  destination.describe(), used ? "Pannier's state" : "the table " + others.get(0)));
    }
    return tables;
  }

  /** The tables that any route has loaded or is to load. */
  private List<TableName> targets(Session session) {
    Set<TableName> seen = new HashSet<>();
    return Stream.concat(
            project.targets().stream().map(Target::table),
            new TargetStore(session).loaded().keySet().stream().map(TableName::parse))
        .filter(
            table ->
                new StoredTarget(session, table).exists() && seen.add(session.qualified(table)))
        .toList();
  }

  @Override
  public Summary apply(Warehouse warehouse, Function<String, RunReport> reports) {
    RunReport report = reports.apply(routes().get(0));
    try (Warehouse destination = other.get();
        Warehouse.Lock lock =
            destination.lock(".copy", () -> report.note("waiting for another copy to finish"))) {
      Map<TableName, Long> copied = new LinkedHashMap<>();
      List<String> leftBehind;
      try (Session from = warehouse.open();
          Session to = destination.open()) {
        List<TableName> leftovers = leftovers(destination, to);
        to.transaction(
            () -> {
              leftovers.forEach(table -> new StoredTarget(to, table).drop());
              StateTables.shared().forEach(table -> to.execute("delete from " + Sql.quote(table)));
            });
        // Schedules, alerts and pruning write without a route's lock, as may the routes of a newer
        // project.
        from.transaction(
            () -> {
              from.dialect().snapshot().forEach(from::execute);
              to.transaction(() -> copyAll(from, to, copied, report));
            });
        List<TableName> qualified = copied.keySet().stream().map(from::qualified).toList();
        leftBehind =
            from.tables().stream()
                .filter(table -> !StateTables.isShared(table) && !qualified.contains(table))
                .map(TableName::toString)
                .toList();
      }
      load(destination, reports);
      try (Session to = destination.open()) {
        to.transaction(
            () -> {
              routes()
                  .forEach(
                      route ->
                          new RunStore(to)
                              .update(RunResult.of(reports.apply(route), Map.of(), 0, 0).logged()));
              new CopyStore(to).markFinished();
            });
      }
      return summary(destination, copied, leftBehind);
    }
  }

  private void copyAll(Session from, Session to, Map<TableName, Long> copied, RunReport report) {
    long largestRecord = new CopyStore(from).largestRecord();
    from.dialect().makeRoomFor(from, largestRecord);
    to.dialect().makeRoomFor(to, largestRecord);
    TableCopy copy = new TableCopy(from, to, largestRecord);
    for (TableName table : StateTables.shared()) {
      copied.put(table, copy.rows(table, report));
    }
    for (TableName table :
        Stream.concat(
                from.tables().stream().filter(StateTables::isOfARoute), targets(from).stream())
            .toList()) {
      new StoredTarget(to, table).createSchema();
      copy.create(table);
      copied.put(table, copy.rows(table, report));
      View latest =
          StateTables.isOfARoute(table) ? null : new StoredTarget(from, table).latestViewFor(table);
      if (latest != null) {
        to.dialect().define(to, latest).forEach(to::execute);
      }
    }
    new CopiedIndexes(to, project).create();
    new StateTables(to).continueSequencesOf(from);
    new CopyStore(to).markUnfinished();
  }

  /** Takes what is pending, and shows whether the rules' SQL works in the other warehouse. */
  private void load(Warehouse destination, Function<String, RunReport> reports) {
    Loader loader = new Loader(project, destination);
    loader.register();
    Set<String> collected = destination.ask(RouteStore::all).keySet();
    Set<String> checked = new HashSet<>();
    for (Target target : project.targets()) {
      Route route = project.route(target.route());
      RunReport report = reports.apply(route.name());
      try {
        if (checked.add(route.name())) {
          loader.checkRules(route, List.of(), Spelling.json(route.zone()));
        }
        if (collected.contains(route.name())) {
          loader.load(target, null, report);
        }
      } catch (Failure e) {
        report.warn(
            "the copy is whole, but in the other warehouse this must be mended before the next"
                + " load: "
                + Failure.describe(e));
      }
    }
    for (String route : routes()) {
      long dead = reports.apply(route).count(RunReport.Count.NEW_DEAD_LETTERS);
      if (dead > 0) {
        reports
            .apply(route)
            .warn(
                Plural.count(dead, "new dead letter")
                    + " in the other warehouse. There, pannier queue list "
                    + route
                    + " says why.");
      }
    }
  }

  private static Summary summary(
      Warehouse destination, Map<TableName, Long> copied, List<String> leftBehind) {
    ObjectNode facts = Json.object().put("to", destination.describe());
    ObjectNode rows = facts.putObject("rows");
    copied.forEach((table, count) -> rows.put(table.toString(), count));
    leftBehind.forEach(facts.putArray("not_copied")::add);
    List<String> lines = new ArrayList<>();
    lines.add(
        "Copied %d rows in %d tables to %s."
            .formatted(
                copied.values().stream().mapToLong(Long::longValue).sum(),
                copied.size(),
                destination.describe()));
    lines.add(
        "Your own views, indexes, constraints and privileges are not copied"
            + (leftBehind.isEmpty()
                ? "."
                : ", nor these tables: " + String.join(", ", leftBehind) + "."));
    lines.add(
        "To move there, set warehouse in config/pannier.yaml. What is collected here from now on is"
            + " not in the copy.");
    return new Summary(lines, facts);
  }
}
