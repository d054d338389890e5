package dev.pannier.mend;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pannier.collect.ErasedKeys;
import dev.pannier.config.Parent;
import dev.pannier.config.Project;
import dev.pannier.config.Route;
import dev.pannier.error.Plural;
import dev.pannier.error.UsageFailure;
import dev.pannier.io.Json;
import dev.pannier.record.RunReport;
import dev.pannier.source.file.KeptFiles;
import dev.pannier.state.FileStore;
import dev.pannier.state.RecordTraces;
import dev.pannier.state.RouteTables;
import dev.pannier.values.Spelling;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import dev.pannier.warehouse.Warehouse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * `erase --key`. The records' rows are deleted where they stand, since a refill would cost what the
 * tables have. What remains is what a refill would give.
 */
public final class EraseKeys implements Operation {
  private final Project project;
  private final Route route;
  private final List<String> typed;
  private final boolean deleteFiles;
  private final Readers readers;

  /** The command plans more than once, and a kept file does not change. */
  private final Map<Path, Boolean> filesRead = new HashMap<>();

  /** Takes the parts of each key in turn. */
  public EraseKeys(Project project, Route route, List<String> typed, boolean deleteFiles) {
    this.project = project;
    this.route = route;
    this.typed = typed;
    this.deleteFiles = deleteFiles;
    this.readers = new Readers(project, route);
  }

  @Override
  public String command() {
    return "erase --key";
  }

  @Override
  public List<String> routes() {
    return readers.withDetails();
  }

  @Override
  public List<String> otherLocks() {
    return List.copyOf(readers.all());
  }

  @Override
  public List<String> routesToLoad() {
    return Stream.concat(routes().stream(), readers.summaries().stream().map(Route::name)).toList();
  }

  @Override
  public boolean removes() {
    return true;
  }

  @Override
  public Summary plan(Warehouse warehouse) {
    return run(warehouse, null);
  }

  @Override
  public Summary apply(Warehouse warehouse, Function<String, RunReport> reports) {
    return run(warehouse, reports.apply(route.name()));
  }

  /** Without a report it changes nothing. */
  private Summary run(Warehouse warehouse, @Nullable RunReport report) {
    try (Session session = warehouse.open()) {
      List<TypedKey> meant = meantKeys(session);
      List<TypedKey> keys = meant.stream().flatMap(key -> key.forms(route).stream()).toList();
      KeyErasure erasure = KeyErasure.of(session, project, route, keys, readers.summaries());
      Set<String> holders =
          Set.copyOf(
              new FileStore(warehouse, route.name())
                  .placesOf(
                      session,
                      "select _extract" + erasure.own().fromPsa() + " and _record is not null"));
      Spelling spelling = KeyErasure.lastSpelling(session, route);
      ErasedFiles files =
          ErasedFiles.find(
              project,
              route,
              deleteFiles,
              (kept, file) ->
                  holders.contains(kept.placeOf(file))
                      || filesRead.computeIfAbsent(
                          file, unread -> mayHold(kept, file, keys, spelling)));
      List<String> lines = new ArrayList<>();
      ObjectNode facts = Json.object().put("route", route.name()).put("keys", meant.size());
      lines.add(
          (report == null
                  ? "This erases %s of %s for good, with all versions:"
                  : "Erased %s of %s:")
              .formatted(Plural.count(meant.size(), "record"), route.name()));
      erasure.describe(lines, facts);
      lines.add("Later deliveries of them are not stored, and facts that look them up get null.");
      for (Route summary : readers.summaries()) {
        lines.add(
            "The route %s reads these tables. Its rows that have only a short or numeric key of theirs, or a sum, stay in its history until they are erased there."
                .formatted(summary.name()));
      }
      files.describe(lines, facts, report != null);
      if (report != null) {
        erasure.apply(report);
        files.deleteIfAsked(session);
      }
      return new Summary(lines, facts);
    }
  }

  private static boolean mayHold(
      KeptFiles kept, Path file, List<TypedKey> keys, Spelling spelling) {
    return kept.mayHold(
        file,
        keys.get(0).fields(),
        keys.stream().map(TypedKey::joined).collect(Collectors.toSet())::contains,
        spelling);
  }

  private List<TypedKey> meantKeys(Session session) {
    List<String> fields = project.keyFields(route);
    if (!route.hasKey()) {
      Parent parent = route.config().parent();
      throw new UsageFailure(
          "the route %s has no primary_key, so --key cannot name a record. %s"
              .formatted(
                  route.name(),
                  parent != null
                      ? "Erase its parent from " + parent.route() + "."
                      : "Give it one and run pannier rekey, or erase a field with --field."));
    }
    if (typed.size() % fields.size() != 0) {
      throw new UsageFailure(
          "a key of %s has %d parts (%s), but --key was given %d. Give each part as an argument of its own, in that order."
              .formatted(route.name(), fields.size(), String.join(", ", fields), typed.size()));
    }
    if (session.columns(route.psa()).isEmpty()) {
      throw new UsageFailure(
          "the route " + route.name() + " has collected nothing, so there is nothing to erase.");
    }
    ErasedKeys erased = ErasedKeys.read(session, route);
    List<TypedKey> keys = new ArrayList<>();
    for (int first = 0; first < typed.size(); first += fields.size()) {
      List<String> parts = typed.subList(first, first + fields.size());
      List<TypedKey> readings = TypedKey.readings(session, project, route, parts);
      keys.add(
          readings.stream()
              .filter(
                  key ->
                      isStored(session, key)
                          || key.forms(route).stream()
                              .anyMatch(form -> erased.hasKey(fields, form.joined())))
              .findFirst()
              .or(() -> readings.stream().filter(key -> hasLeftTraces(session, key)).findFirst())
              .orElseThrow(
                  () ->
                      new UsageFailure(
                          "the route %s has no record whose %s is %s, so nothing was erased. Check the key; pannier sql shows those in %s."
                              .formatted(
                                  route.name(),
                                  String.join(", ", fields),
                                  String.join(", ", parts),
                                  route.psa()))));
    }
    return keys.stream().distinct().toList();
  }

  private boolean isStored(Session session, TypedKey key) {
    return isIn(session, Sql.quote(RouteTables.keys(route)), key);
  }

  /** Whether it was delivered, though it has no version now. */
  private boolean hasLeftTraces(Session session, TypedKey key) {
    return !KeyErasure.rejectedWith(session, route, key.forms(route)).isEmpty()
        || (route.config().parent() == null
            && isIn(session, new RecordTraces(session, route.name()).retriedScopes(), key))
        || ErasedRecords.otherTables(session, route.name(), "_key").stream()
            .anyMatch(table -> isIn(session, Sql.quote(table), key));
  }

  private boolean isIn(Session session, String table, TypedKey key) {
    return key.isIn(session, project, route, table);
  }
}
