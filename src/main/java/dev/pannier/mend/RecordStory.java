package dev.pannier.mend;

import dev.pannier.collect.ErasedKeys;
import dev.pannier.config.Parent;
import dev.pannier.config.Project;
import dev.pannier.config.Route;
import dev.pannier.config.Strategy;
import dev.pannier.error.Plural;
import dev.pannier.error.UsageFailure;
import dev.pannier.state.QueueStore;
import dev.pannier.state.RecordTraces;
import dev.pannier.state.RouteStore;
import dev.pannier.state.RouteTables;
import dev.pannier.state.TargetStore;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the warehouse knows of one record, or of its details in one route.
 *
 * @param versions by key, and then oldest first
 */
public record RecordStory(
    String route, List<RecordVersion> versions, List<Rows> targets, List<QueueStore.Held> queued) {

  /**
   * What one target holds of it.
   *
   * @param query for the rows, or null where they have nothing to be found by
   * @param behind whether the target has yet to load one of the versions
   */
  public record Rows(String target, Strategy strategy, @Nullable String query, boolean behind) {}

  /**
   * The record's story, and then those of its details. Nothing is changed or locked. The queries
   * for rows hold while the session does.
   */
  public static List<RecordStory> of(
      Session session, Project project, Route route, List<String> typed) {
    check(session, project, route, typed);
    List<TypedKey> readings = TypedKey.readings(session, project, route, typed);
    String keys = Sql.quote(RouteTables.keys(route));
    List<TypedKey> stored =
        readings.stream().filter(key -> key.isIn(session, project, route, keys)).limit(1).toList();
    List<LoadedTable> tables = LoadedTable.all(session, project);
    // A record without a version may still have been undone, or be in the queue.
    for (TypedKey key : stored.isEmpty() ? readings : stored) {
      List<ErasedRecords> found = new ArrayList<>();
      List<TypedKey> forms = key.forms(route);
      ErasedRecords.find(
          session, route.name(), TypedKey.storedKeys(session, project, route, forms), forms, found);
      List<RecordStory> stories =
          found.stream()
              .flatMap(
                  records ->
                      project.routes().stream()
                          .filter(each -> each.name().equals(records.route()))
                          .map(each -> of(each, records, tables)))
              .toList();
      if (!stories.get(0).isEmpty()) {
        return stories;
      }
    }
    List<String> fields = project.keyFields(route);
    ErasedKeys erased = ErasedKeys.read(session, route);
    boolean wasErased =
        readings.stream()
            .flatMap(key -> key.forms(route).stream())
            .anyMatch(key -> erased.hasKey(fields, key.joined()));
    throw new UsageFailure(
        "the route %s has no record whose %s is %s. %s"
            .formatted(
                route.name(),
                String.join(", ", fields),
                String.join(", ", typed),
                wasErased
                    ? "It has been erased."
                    : "Check the key; pannier sql shows those in " + route.psa() + "."));
  }

  private static void check(Session session, Project project, Route route, List<String> typed) {
    List<String> fields = project.keyFields(route);
    Parent parent = route.config().parent();
    if (!route.hasKey()) {
      throw new UsageFailure(
          "the route %s has no primary_key, so a key cannot name a record. %s"
              .formatted(
                  route.name(),
                  parent != null
                      ? "Explain its parent in " + parent.route() + "."
                      : "Search " + route.psa() + " with pannier sql."));
    }
    if (typed.size() != fields.size()) {
      throw new UsageFailure(
          "a key of %s has %s (%s), but %s given. Give each as an argument of its own, in that order."
              .formatted(
                  route.name(),
                  Plural.count(fields.size(), "part"),
                  String.join(", ", fields),
                  Plural.count(typed.size(), "was", "were")));
    }
    if (session.columns(route.psa()).isEmpty()) {
      throw new UsageFailure(
          "the route %1$s has collected nothing. Run pannier run %1$s first."
              .formatted(route.name()));
    }
    new RouteStore(session, route).checkIdentity();
  }

  private static RecordStory of(Route route, ErasedRecords records, List<LoadedTable> tables) {
    Session session = records.session();
    long lastSeq = session.number("select max(_seq) from " + records.seqs());
    List<Rows> targets =
        tables.stream()
            .filter(table -> table.current() && table.route().equals(route.name()))
            .map(
                table ->
                    new Rows(
                        table.name(),
                        table.model().strategy(),
                        new ErasedRows(records, table)
                            .condition()
                            .map(condition -> query(table, condition))
                            .orElse(null),
                        new TargetStore(session).read(table.name()).orElseThrow().lastSeq()
                            < lastSeq))
            .toList();
    List<Long> ids =
        new ArrayList<>(
            new RecordTraces(session, route.name()).queued(records.keys(), records.scopes()));
    KeyErasure.rejectedWith(session, route, records.typed()).forEach(entry -> ids.add(entry.id()));
    List<QueueStore.Held> queued = new ArrayList<>();
    if (!ids.isEmpty()) {
      new QueueStore(session)
          .list(new QueueStore.Selection(List.of(), ids), ids.size(), queued::add);
    }
    return new RecordStory(route.name(), RecordVersion.all(route, records), targets, queued);
  }

  private static String query(LoadedTable table, String condition) {
    List<String> order =
        Stream.of("_key", "_snapshot_at", "_version", "_seq", "_index").filter(table::has).toList();
    return "select * from "
        + table.quoted()
        + " where "
        + condition
        + (order.isEmpty() ? "" : " order by " + Sql.quoteAll(order));
  }

  public boolean isEmpty() {
    return versions.isEmpty() && queued.isEmpty();
  }
}
