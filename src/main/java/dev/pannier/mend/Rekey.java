package dev.pannier.mend;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pannier.collect.Collector;
import dev.pannier.collect.KeylessSpellings;
import dev.pannier.collect.RedactionChange;
import dev.pannier.collect.Rekeying;
import dev.pannier.collect.Rereader;
import dev.pannier.config.Project;
import dev.pannier.config.Route;
import dev.pannier.config.Target;
import dev.pannier.error.Plural;
import dev.pannier.error.Suggestions;
import dev.pannier.io.Json;
import dev.pannier.record.RawRecord;
import dev.pannier.record.RunReport;
import dev.pannier.shape.Aliases;
import dev.pannier.shape.FieldPath;
import dev.pannier.source.fanout.ParentFields;
import dev.pannier.source.file.ArchivedFiles;
import dev.pannier.state.ExtractHistory;
import dev.pannier.state.RejectedRecords;
import dev.pannier.state.RouteIdentity;
import dev.pannier.state.RouteStore;
import dev.pannier.state.TargetModel;
import dev.pannier.state.TargetState;
import dev.pannier.state.TargetStore;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import dev.pannier.warehouse.Warehouse;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Follows a change of a route's `primary_key`, `cursor_field` or `partition_by`. */
public record Rekey(Project project, Route route) implements Operation {
  private static final int SAMPLED = 1000;

  @Override
  public String command() {
    return "rekey";
  }

  @Override
  public List<String> routes() {
    return Stream.concat(Stream.of(route), details().stream()).map(Route::name).toList();
  }

  private List<Route> details() {
    return project.routes().stream()
        .filter(
            other ->
                other.config().parent() != null
                    && other.config().parent().route().equals(route.name()))
        .toList();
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
    return warehouse.ask(
        session -> {
          RedactionChange.requireSameKey(session, project.settings().maskKey());
          former(session).ifPresent(former -> check(session, former));
          return summary(session, false);
        });
  }

  @Override
  public List<Target> targetsToRebuild(Warehouse warehouse) {
    return warehouse.ask(
        session ->
            withOtherStrategy(session)
                .filter(target -> loadedAs(session, target).orElseThrow().stale())
                .toList());
  }

  /** A target that states no strategy takes it from the key and the partitions. */
  private Stream<Target> withOtherStrategy(Session session) {
    return route.targets().stream()
        .filter(
            target ->
                loadedAs(session, target)
                    .map(TargetState::model)
                    .filter(model -> model.strategy() != target.strategy())
                    .isPresent());
  }

  private Optional<TargetState> loadedAs(Session session, Target target) {
    return new TargetStore(session)
        .read(target.name())
        .filter(state -> state.route().equals(route.name()));
  }

  /** Empty if there is nothing to do. */
  private Optional<RouteIdentity> former(Session session) {
    return new RouteStore(session, route)
        .storedIdentity()
        .filter(stored -> !stored.changesIn(route).isEmpty());
  }

  private void check(Session session, RouteIdentity former) {
    for (RouteIdentity.Change change : former.changesIn(route)) {
      if (change.setting().equals(RouteIdentity.PARENT)) {
        throw new RouteStore(session, route).refusal(change);
      }
      change.to().forEach(field -> requireStored(session, change.setting(), field));
    }
    for (Target target : withOtherStrategy(session).toList()) {
      TargetModel model = loadedAs(session, target).map(TargetState::model).orElseThrow();
      if (model.adopted()) {
        throw route.error(
            "targets." + target.name(),
            "%s was loaded as %s, is now %s, and may hold rows that are not Pannier's. Keep its strategy, or change that first and run pannier rebuild %1$s."
                .formatted(target.name(), model.strategy().written(), target.strategy().written()));
      }
    }
    if (!route.hasKey()) {
      requireAlike(session);
    }
    if (former.differsIn(RouteIdentity.PRIMARY_KEY, route)) {
      RouteStore.detailsOf(session, route.name()).forEach(name -> requireCanFollow(session, name));
    }
  }

  /**
   * Catches a slip, which would make a dead letter of every record. Only the newest need have a
   * cursor.
   */
  private void requireStored(Session session, String setting, String field) {
    Aliases aliases = new Aliases(route.config().aliases(), List.of());
    for (String order :
        setting.equals(RouteIdentity.CURSOR_FIELD) ? List.of("desc") : List.of("desc", "asc")) {
      Set<String> names = new LinkedHashSet<>();
      AtomicBoolean found = new AtomicBoolean();
      session.stream(
          "select cast(_record as text) from %s where not _deleted order by _seq %s limit %d"
              .formatted(Sql.quote(route.psa()), order, SAMPLED),
          row -> {
            if (!found.get()) {
              RawRecord record = aliases.apply(RawRecord.of((ObjectNode) Json.parse(row.text(1))));
              names.addAll(record.names());
              found.set(FieldPath.find(field, record) != null);
            }
          });
      if (!found.get() && !names.isEmpty()) {
        throw route.error(
            setting,
            "the %s records in %s lack the field '%s'. %sIf it had another name, set aliases."
                .formatted(
                    order.equals("asc") ? "oldest" : "newest",
                    route.psa(),
                    field,
                    Suggestions.hint(field, List.copyOf(names))));
      }
    }
  }

  private void requireAlike(Session session) {
    if (KeylessSpellings.firstUnlike(new ExtractHistory(session, route), 1, null).isPresent()) {
      throw route.error(
          RouteIdentity.PRIMARY_KEY,
          "this route's files write dates or numbers in different ways, so without a key their rows"
              + " cannot be matched. Keep a primary_key.");
    }
  }

  private void requireCanFollow(Session session, String details) {
    String problem =
        details().stream().noneMatch(known -> known.name().equals(details))
            ? "the project no longer has it"
            : route.config().parent() != null || !RouteStore.detailsOf(session, details).isEmpty()
                ? "details of details cannot follow a new key"
                : null;
    if (problem != null) {
      throw route.error(
          RouteIdentity.PRIMARY_KEY,
          "the route %s has stored details under the former key, and %s. Retire the details with --drop while their files are out of routes/, rekey %s, and then collect them anew."
              .formatted(details, problem, route.name()));
    }
    Route known = project.route(details);
    new RouteStore(session, known)
        .storedIdentity()
        .ifPresent(former -> new Rekey(project, known).check(session, former));
  }

  @Override
  public Summary apply(Warehouse warehouse, Function<String, RunReport> reports) {
    Function<Route, Collector> collectors =
        each -> Collector.forMending(each, warehouse, project, reports.apply(each.name()));
    try (Session session = warehouse.open()) {
      Summary summary = summary(session, true);
      former(session)
          .ifPresent(former -> session.transaction(() -> rekey(session, former, collectors)));
      return summary;
    }
  }

  private void rekey(Session session, RouteIdentity former, Function<Route, Collector> collectors) {
    Collector collector = collectors.apply(route);
    try (ArchivedFiles archive = ArchivedFiles.open(project, collector)) {
      new Rekeying(collector, session, archive == null ? Rereader.NONE : archive, former, null)
          .apply();
    }
    for (Route details : following(session, former)) {
      RouteIdentity theirs = new RouteStore(session, details).storedIdentity().orElseThrow();
      ParentFields fields = new ParentFields(route.config().primaryKey());
      Rekeying.Adoption adoption =
          (detail, parent, spelling) ->
              fields.replaceIn(detail, former.primaryKey(), parent, spelling);
      Rekeying.withKeys(
          collector,
          former,
          keys ->
              new Rekeying(
                      collectors.apply(details),
                      session,
                      Rereader.NONE,
                      theirs,
                      new Rekeying.NewParent(route, keys, adoption))
                  .apply());
    }
  }

  /** The routes that have stored details under a key that changes. */
  private List<Route> following(Session session, RouteIdentity former) {
    List<String> stored =
        former.differsIn(RouteIdentity.PRIMARY_KEY, route)
            ? RouteStore.detailsOf(session, route.name())
            : List.of();
    return details().stream().filter(details -> stored.contains(details.name())).toList();
  }

  private Summary summary(Session session, boolean done) {
    ObjectNode facts = Json.object().put("route", route.name());
    ArrayNode changes = facts.putArray("changes");
    RouteIdentity former = former(session).orElse(null);
    if (former == null) {
      return new Summary(
          List.of(
              "%s has stored nothing under another key, cursor field or partition_by, so its history stays as it is."
                  .formatted(route.name())),
          facts);
    }
    List<String> lines = new ArrayList<>();
    for (RouteIdentity.Change change : former.changesIn(route)) {
      changes
          .addObject()
          .put("setting", change.setting())
          .putPOJO("from", change.from())
          .putPOJO("to", change.to());
      lines.add(
          "%s was %s, and is now %s."
              .formatted(
                  change.setting(),
                  RouteIdentity.Change.describe(change.from()),
                  RouteIdentity.Change.describe(change.to())));
    }
    long versions = session.number("select count(*) from " + Sql.quote(route.psa()));
    long deadLetters = new RejectedRecords(session, route.name()).count();
    facts.put("versions", versions).put("dead_letters", deadLetters);
    lines.add(
        String.format(
            Locale.ROOT,
            "%s the history of %s out again, from %s and %s.",
            done ? "Worked" : "Would work",
            route.name(),
            Plural.count(versions, "version"),
            Plural.count(deadLetters, "dead letter")));
    if (former.differsIn(RouteIdentity.PARTITION_BY, route)) {
      lines.add(
          "Its earlier extracts count as extract: "
              + route.extract().name().toLowerCase(Locale.ROOT)
              + " too.");
    }
    if (former.differsIn(RouteIdentity.PRIMARY_KEY, route)) {
      lines.add("Every record gets a new surrogate key.");
    }
    withOtherStrategy(session)
        .forEach(
            target ->
                lines.add(
                    "%s is loaded as %s from now on."
                        .formatted(target.name(), target.strategy().written())));
    following(session, former)
        .forEach(
            details ->
                lines.add(
                    "The details in %s follow their parents, and its next run fetches them all again."
                        .formatted(details.name())));
    if (!done) {
      lines.add(
          "These targets would be refilled, with those that look them up: "
              + route.targets().stream().map(Target::name).collect(Collectors.joining(", "))
              + ".");
    }
    return new Summary(lines, facts);
  }
}
