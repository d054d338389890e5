package dev.pannier.mend;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pannier.alert.Alerts;
import dev.pannier.config.Project;
import dev.pannier.error.Failure;
import dev.pannier.error.Plural;
import dev.pannier.error.UsageFailure;
import dev.pannier.io.Json;
import dev.pannier.load.Loader;
import dev.pannier.record.RunReport;
import dev.pannier.record.TableName;
import dev.pannier.state.PublicationStore;
import dev.pannier.state.QueueStore;
import dev.pannier.state.RouteStore;
import dev.pannier.state.RunStore;
import dev.pannier.state.StateTables;
import dev.pannier.state.TargetStore;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import dev.pannier.warehouse.Warehouse;
import dev.pannier.warehouse.WarehouseFailure;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * `retire`: forgets a route whose file is gone, in one transaction.
 *
 * @param route a name that is fit to name a table
 * @param drops whether its PSA and its targets' tables go too
 */
public record Retire(Project project, Alerts alerts, String route, boolean drops)
    implements Operation {
  /**
   * What the warehouse has of the route.
   *
   * @param own its PSA, and the tables that go with it
   * @param targets the tables that Pannier made for it
   * @param shared its targets that were there before, or that another route is now to load
   */
  private record Found(
      long queued,
      List<TableName> own,
      List<TableName> targets,
      List<TableName> shared,
      PublishedCopies published) {}

  @Override
  public String command() {
    return "retire " + route + (drops ? " --drop" : "");
  }

  @Override
  public List<String> routes() {
    return List.of(route);
  }

  @Override
  public List<String> routesToLoad() {
    return List.of();
  }

  @Override
  public boolean needsSameKeys() {
    return false;
  }

  @Override
  public boolean removes() {
    return true;
  }

  @Override
  public Summary plan(Warehouse warehouse) {
    try (Session session = warehouse.open()) {
      List<String> known = new StateTables(session).routes();
      Found found = find(session);
      boolean onlyLeftovers = drops && !known.contains(route) && !found.own.isEmpty();
      if (project.hasRoute(route) && !onlyLeftovers) {
        throw new UsageFailure(
            "the project still has the route %s. Delete %s first."
                .formatted(route, project.route(route).file().name()));
      }
      if (!known.contains(route)
          && found.own.isEmpty()
          && found.targets.isEmpty()
          && new RunStore(session).latest(List.of(route), 1).isEmpty()) {
        throw new UsageFailure(
            "the warehouse has no route '%s'. pannier status lists those that can be retired."
                .formatted(route));
      }
      return summary(found, false);
    }
  }

  private Found find(Session session) {
    StateTables state = new StateTables(session);
    boolean anothersPsa =
        RouteStore.all(session).keySet().stream()
            .anyMatch(
                other ->
                    !other.equals(route)
                        && TableName.identifier(other).equals(TableName.identifier(route)));
    List<TableName> targets = new ArrayList<>();
    List<TableName> shared = new ArrayList<>();
    new TargetStore(session)
        .loaded()
        .forEach(
            (name, target) -> {
              TableName table = TableName.parse(name);
              if (List.of(route, TargetStore.retired(route)).contains(target.route())
                  && new StoredTarget(session, table).exists()) {
                (requireNonNull(target.model()).adopted() || isLoadedByProject(session, table)
                        ? shared
                        : targets)
                    .add(table);
              }
            });
    long queued =
        new QueueStore(session).count(new QueueStore.Selection(List.of(route), List.of()));
    PublishedCopies published = PublishedCopies.of(session, project, targets);
    return new Found(
        queued, anothersPsa ? List.of() : state.ofRoute(route), targets, shared, published);
  }

  private boolean isLoadedByProject(Session session, TableName table) {
    return project.targets().stream()
        .filter(target -> target.table().table().equals(table.table()))
        .anyMatch(target -> session.qualified(target.table()).equals(session.qualified(table)));
  }

  private Summary summary(Found found, boolean done) {
    List<String> tables =
        Stream.concat(found.own.stream().filter(StateTables::isInPsa), found.targets.stream())
            .map(TableName::toString)
            .toList();
    List<String> shared = found.shared.stream().map(TableName::toString).toList();
    List<String> lines = new ArrayList<>();
    lines.add(
        "%s the route %s: how far it has collected, the files that it has loaded, and %s in its queue."
            .formatted(
                done ? "Forgot" : "This forgets", route, Plural.count(found.queued, "record")));
    if (!tables.isEmpty()) {
      lines.add(
          (drops
                  ? (done ? "Dropped: " : "It drops: ")
                  : "These tables stay, unless you add --drop: ")
              + String.join(", ", tables)
              + ".");
    }
    if (drops) {
      lines.addAll(found.published.describe());
    }
    if (!shared.isEmpty()) {
      lines.add(
          "These stay in any case, as they are your own or another route is to load them: "
              + String.join(", ", shared)
              + ".");
    }
    ObjectNode facts = Json.object().put("route", route).put("queued", found.queued);
    ArrayNode dropped = facts.putArray("dropped");
    ArrayNode kept = facts.putArray("kept");
    tables.forEach((drops ? dropped : kept)::add);
    shared.forEach(kept::add);
    return new Summary(lines, facts);
  }

  @Override
  public Summary apply(Warehouse warehouse, Function<String, RunReport> reports) {
    Found found;
    try (Warehouse.Lock lock = Loader.lockTargets(warehouse);
        Session session = warehouse.open()) {
      found = find(session);
      session.transaction(() -> forget(session, found));
    } catch (WarehouseFailure e) {
      throw new Failure(
          "cannot retire %s: %s. If a view or a foreign key of yours needs one of its tables, drop that first."
              .formatted(route, e.getMessage()),
          e);
    }
    alerts.forget(route);
    new Loader(project, warehouse).register();
    return summary(found, true);
  }

  private void forget(Session session, Found found) {
    found.own.stream()
        .filter(table -> drops || !StateTables.isInPsa(table))
        .forEach(table -> session.execute("drop table " + Sql.quote(table)));
    if (drops) {
      for (TableName table : found.targets) {
        new StoredTarget(session, table).drop();
        new PublicationStore(session).markObsolete(table.toString());
      }
    }
    new StateTables(session).forgetRows(route);
    new TargetStore(session).retire(route);
  }
}
