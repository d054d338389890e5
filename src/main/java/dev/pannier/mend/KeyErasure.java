package dev.pannier.mend;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pannier.collect.KeyMatcher;
import dev.pannier.collect.StoredRecords;
import dev.pannier.config.Project;
import dev.pannier.config.Route;
import dev.pannier.error.Plural;
import dev.pannier.io.Json;
import dev.pannier.record.Entry;
import dev.pannier.record.RawRecord;
import dev.pannier.record.RunReport;
import dev.pannier.record.TableName;
import dev.pannier.state.ErasedStore;
import dev.pannier.state.ExtractStore;
import dev.pannier.state.Mark;
import dev.pannier.state.MarkStore;
import dev.pannier.state.QueuedRecords;
import dev.pannier.state.RouteStore;
import dev.pannier.state.RouteTables;
import dev.pannier.state.RunStore;
import dev.pannier.state.TargetStore;
import dev.pannier.values.ColumnType;
import dev.pannier.values.Spelling;
import dev.pannier.warehouse.Column;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What erasing some keys comes to, worked out in one session's temporary tables. */
final class KeyErasure {
  private final Session session;
  private final Project project;
  private final Route route;
  private final List<TypedKey> keys;
  private final List<ErasedRecords> records = new ArrayList<>();
  private final List<LoadedTable> tables;
  private final List<QueuedRecords.Queued> rejected = new ArrayList<>();
  private final List<String> undoneDeletions = new ArrayList<>();
  private final Map<String, List<QueuedRecords.Queued>> mentions = new LinkedHashMap<>();
  private final Map<String, Map<String, String>> errors = new LinkedHashMap<>();

  private KeyErasure(
      Session session,
      Project project,
      Route route,
      List<TypedKey> keys,
      List<LoadedTable> tables) {
    this.session = session;
    this.project = project;
    this.route = route;
    this.keys = keys;
    this.tables = tables;
  }

  /** Takes each key in clear and masked, and the summary routes that may have read the records. */
  static KeyErasure of(
      Session session, Project project, Route route, List<TypedKey> keys, List<Route> summaries) {
    KeyErasure erasure =
        new KeyErasure(session, project, route, keys, LoadedTable.all(session, project));
    erasure.find(summaries);
    return erasure;
  }

  static Spelling lastSpelling(Session session, Route route) {
    return new ExtractStore(session, route.name())
        .lastSpellingUpTo(Long.MAX_VALUE)
        .orElse(Spelling.json(route.zone()));
  }

  /** The dead letters that never became versions, and have one of the keys. */
  static List<QueuedRecords.Queued> rejectedWith(
      Session session, Route route, List<TypedKey> keys) {
    Spelling spelling = lastSpelling(session, route);
    Set<String> joined = keys.stream().map(TypedKey::joined).collect(Collectors.toSet());
    KeyMatcher matcher =
        new KeyMatcher(route, keys.get(0).fields(), joined::contains, () -> spelling);
    List<QueuedRecords.Queued> found = new ArrayList<>();
    new QueuedRecords(session, route.name())
        .each(
            false,
            entry -> {
              JsonNode record =
                  entry.rejected() && entry.record() != null ? Json.parse(entry.record()) : null;
              if (record != null && matcher.matches(entryOf(record))) {
                found.add(entry);
              }
            });
    return found;
  }

  private void find(List<Route> summaries) {
    ErasedRecords.find(
        session, route.name(), TypedKey.storedKeys(session, project, route, keys), keys, records);
    for (ErasedRecords each : records) {
      project.routes().stream()
          .filter(known -> known.name().equals(each.route()))
          .forEach(
              known -> {
                rejected.addAll(rejectedWith(session, known, each.typed()));
                RouteTables.undone(session, known.name())
                    .ifPresent(undone -> findUndone(known, undone, each.typed()));
              });
    }
    IdentifyingValues values = IdentifyingValues.of(records.get(0));
    for (Route summary : summaries) {
      if (new RouteStore(session, summary).position().lastSeq() > 0) {
        List<TableName> others =
            new Readers(project, route)
                .otherSourcesOf(summary).stream()
                    .map(Route::psa)
                    .filter(psa -> !session.columns(psa).isEmpty())
                    .toList();
        values
            .keysIn(summary.psa(), others)
            .ifPresent(
                query -> ErasedRecords.find(session, summary.name(), query, List.of(), records));
      }
    }
    for (ErasedRecords each : records) {
      findMentions(each.route(), values);
    }
  }

  /** Rows that were undone before a `rekey` still have their earlier `_key`. */
  private void findUndone(Route holder, TableName undone, List<TypedKey> typed) {
    Set<String> joined = typed.stream().map(TypedKey::joined).collect(Collectors.toSet());
    Spelling spelling = lastSpelling(session, holder);
    KeyMatcher matcher =
        new KeyMatcher(holder, typed.get(0).fields(), joined::contains, () -> spelling);
    TableName found =
        session.createTemporary(
            "pannier_erased_undone_" + undoneDeletions.size(),
            List.of(new Column("_seq", ColumnType.BIGINT), new Column("_key", ColumnType.TEXT)));
    new StoredRecords(session, holder, undone)
        .mapInto(
            found,
            version ->
                matcher.matches(new Entry.Received(version.record(), 0))
                    ? new @Nullable Object[] {version.seq(), version.key()}
                    : null);
    undoneDeletions.add(
        "delete from %s where _seq in (select _seq from %s) or (_record is null and _key in (select _key from %2$s))"
            .formatted(Sql.quote(undone), Sql.quote(found)));
  }

  /**
   * A dead letter that has a key goes whole, or else is another record's, whatever they share. The
   * cells of an unreadable line may have shifted, so it counts as another's only if the erased key
   * is nowhere in it, and its own key is none of the erased values.
   */
  private Predicate<JsonNode> hasKeyOf(String holder, IdentifyingValues values) {
    if (!holder.equals(route.name())) {
      return record -> false;
    }
    Spelling spelling = lastSpelling(session, route);
    List<String> fields = keys.get(0).fields();
    KeyMatcher anyKey = new KeyMatcher(route, fields, any -> true, () -> spelling);
    KeyMatcher otherKey =
        new KeyMatcher(route, fields, key -> values.removeFrom(key).equals(key), () -> spelling);
    return record ->
        record.isObject()
            ? anyKey.matches(entryOf(record))
            : otherKey.matches(entryOf(record))
                && keys.stream().noneMatch(key -> standsIn(record.asText(), key));
  }

  private static boolean standsIn(String line, TypedKey key) {
    return key.parts().values().stream()
        .allMatch(part -> IdentifyingValues.wholeWord(part).matcher(line).find());
  }

  private static Entry entryOf(JsonNode record) {
    return record instanceof ObjectNode fields
        ? new Entry.Received(RawRecord.of(fields), 0)
        : new Entry.Unreadable(record.asText(), "", 0);
  }

  private void findMentions(String holder, IdentifyingValues values) {
    List<QueuedRecords.Queued> changed = new ArrayList<>();
    Predicate<JsonNode> hasKey = hasKeyOf(holder, values);
    new QueuedRecords(session, holder)
        .each(
            false,
            entry -> {
              JsonNode record =
                  entry.rejected() && entry.record() != null ? Json.parse(entry.record()) : null;
              if (record != null && hasKey.test(record)) {
                return;
              }
              JsonNode rest = record == null ? null : values.removeFrom(record);
              String reason = values.removeFrom(entry.reason());
              if (!Objects.equals(record, rest) || !reason.equals(entry.reason())) {
                changed.add(
                    new QueuedRecords.Queued(
                        entry.id(),
                        rest == null ? entry.record() : rest.toString(),
                        reason,
                        entry.rejected()));
              }
            });
    mentions.put(holder, changed);
    errors.put(
        holder,
        new RunStore(session)
            .errorsOf(holder).stream()
                .collect(Collectors.toMap(error -> error, values::removeFrom)));
  }

  ErasedRecords own() {
    return records.get(0);
  }

  private Stream<ErasedRows> rowsOf(ErasedRecords each) {
    return tables.stream()
        .filter(table -> table.route().equals(each.route()))
        .map(table -> new ErasedRows(each, table));
  }

  /** Says how much goes from each table, and refuses one from which it cannot. */
  void describe(List<String> lines, ObjectNode facts) {
    ObjectNode rows = facts.putObject("rows");
    for (ErasedRecords each : records) {
      rows.put(each.psa().toString(), each.countVersions());
      rowsOf(each).forEach(target -> rows.put(target.table().name(), target.count()));
    }
    rows.forEachEntry(
        (table, count) -> lines.add("  " + table + ": " + Plural.count(count.longValue(), "row")));
    mentions.forEach(
        (holder, entries) -> {
          if (!entries.isEmpty()) {
            lines.add(
                "  the queue of %s: a text that only these records have, in %d entries without another record's key"
                    .formatted(holder, entries.size()));
          }
        });
  }

  /** Call it under the locks. It is one transaction. */
  void apply(RunReport report) {
    for (ErasedRecords each : records) {
      // A PSA from format 1 lacks it.
      RouteTables.indexOfOlderVersions(session.dialect(), each.psa()).forEach(session::execute);
    }
    session.transaction(
        () -> {
          remember();
          for (ErasedRecords each : records) {
            new TargetStore(session)
                .markErased(
                    each.route(),
                    rowsOf(each)
                        .filter(rows -> rows.condition().isPresent())
                        .map(rows -> rows.table().name())
                        .toList());
            rowsOf(each).forEach(rows -> rows.remove(tables, report));
            each.remove(report);
          }
          undoneDeletions.forEach(session::execute);
          mentions.forEach(
              (holder, entries) -> entries.forEach(new QueuedRecords(session, holder)::replace));
          errors.forEach(new RunStore(session)::replaceErrors);
          QueuedRecords queue = new QueuedRecords(session, route.name());
          for (QueuedRecords.Queued entry : rejected) {
            // An unreadable line that comes again is a dead letter again, unless its fingerprint
            // stays.
            if (requireNonNull(entry.record()).startsWith("{")) {
              queue.remove(entry.id());
            } else {
              queue.blank(entry.id());
            }
          }
          // Other records that stood under the same keys of a summary must come back.
          project.routes().stream()
              .filter(
                  summary ->
                      summary.config().incremental() != null
                          && records.stream()
                              .anyMatch(
                                  each ->
                                      each.typed().isEmpty()
                                          && each.route().equals(summary.name())))
              .forEach(
                  summary ->
                      new MarkStore(session, summary.name())
                          .put(Mark.READ_EVERYTHING, "records were erased from it"));
        });
  }

  private void remember() {
    ErasedStore erased = ErasedStore.findOrBegin(session, route.name());
    for (TypedKey key : keys) {
      erased.addKey(key.fields(), key.joined());
      Map<String, String> values = new HashMap<>();
      key.parts()
          .forEach(
              (field, part) ->
                  values.put(ErasedStore.fieldName(field, List.of()), Sql.literal(part)));
      erased.addReferences(values, "");
    }
    erased.addListedIds(own().scopes());
    mentions.forEach(
        (holder, entries) ->
            entries.stream()
                .filter(QueuedRecords.Queued::rejected)
                .forEach(
                    entry -> ErasedStore.findOrBegin(session, holder).addDeadLetter(entry.id())));
  }
}
