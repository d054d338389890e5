package dev.pannier.mend;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pannier.collect.Redaction;
import dev.pannier.collect.RedactionChange;
import dev.pannier.collect.StoredRecords;
import dev.pannier.config.Project;
import dev.pannier.config.Route;
import dev.pannier.config.SqlIdentifiers;
import dev.pannier.error.Plural;
import dev.pannier.error.Suggestions;
import dev.pannier.error.UsageFailure;
import dev.pannier.io.Json;
import dev.pannier.load.plan.Columns;
import dev.pannier.record.Field;
import dev.pannier.record.RawRecord;
import dev.pannier.record.RunReport;
import dev.pannier.record.TableName;
import dev.pannier.state.QueuedRecords;
import dev.pannier.state.StateTables;
import dev.pannier.state.TargetDefinition;
import dev.pannier.state.TargetStore;
import dev.pannier.values.ColumnType;
import dev.pannier.values.Names;
import dev.pannier.values.Spelling;
import dev.pannier.warehouse.Column;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import dev.pannier.warehouse.Warehouse;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** `erase --field`: applies some of a route's `drop` and `mask` to the records that are stored. */
public record EraseFields(Project project, Route route, List<String> fields, boolean deleteFiles)
    implements Operation {
  private static final List<Column> COLUMNS =
      List.of(new Column("_seq", ColumnType.BIGINT), new Column("_record", ColumnType.JSON));

  @Override
  public String command() {
    return "erase --field " + String.join(" ", fields);
  }

  @Override
  public List<String> routes() {
    return List.of(route.name());
  }

  @Override
  public boolean removes() {
    return true;
  }

  @Override
  public Summary plan(Warehouse warehouse) {
    List<String> configured =
        Stream.concat(route.config().drop().stream(), route.config().mask().keySet().stream())
            .toList();
    for (String field : fields) {
      if (configured.stream().noneMatch(name -> isSame(name, field))) {
        throw new UsageFailure(
            "%s has '%s' under neither drop nor mask. %sAdd it to one of them first, so that later deliveries lose it too."
                .formatted(route.file().name(), field, Suggestions.hint(field, configured)));
      }
    }
    try (Session session = warehouse.open()) {
      if (session.columns(route.psa()).isEmpty()) {
        throw new UsageFailure(
            "the route " + route.name() + " has collected nothing, so there is nothing to erase.");
      }
      List<String> lines = new ArrayList<>();
      lines.add(
          "This applies the drop or mask of %s for good to all versions in %s, to its queue and to its targets."
              .formatted(String.join(", ", fields), route.psa()));
      return summary(session, lines, Json.object(), false);
    }
  }

  private static boolean isSame(String one, String other) {
    return Names.covers(one, other) && Names.covers(other, one);
  }

  private boolean isNamed(String name) {
    return fields.stream().anyMatch(field -> isSame(name, field));
  }

  private Summary summary(Session session, List<String> lines, ObjectNode facts, boolean done) {
    facts.put("route", route.name());
    fields.forEach(facts.putArray("fields")::add);
    formerColumns(session, fields)
        .forEach(
            (table, columns) ->
                lines.add(
                    "The project no longer has the target %s, where %s %s emptied."
                        .formatted(table.name(), String.join(", ", columns), done ? "was" : "is")));
    for (Route summary : new Readers(project, route).summaries()) {
      lines.add(
          "The route %s reads these tables, and keeps what it has read. If that includes such a field, mask and erase it there too."
              .formatted(summary.name()));
    }
    files().describe(lines, facts, done);
    return new Summary(lines, facts);
  }

  private ErasedFiles files() {
    return ErasedFiles.find(project, route, deleteFiles, (kept, file) -> true);
  }

  @Override
  public Summary apply(Warehouse warehouse, Function<String, RunReport> reports) {
    try (Session session = warehouse.open()) {
      // Keys and hashes are worked out from the records, so this comes first.
      new RedactionChange(session, route).follow(project.folder(), false);
      Redaction redaction = Redaction.of(route, this::isNamed);
      Map<TableName, TableName> redacted = new LinkedHashMap<>();
      Set<String> erased = new HashSet<>(fields);
      for (TableName table :
          Stream.concat(
                  Stream.of(route.psa()),
                  ErasedRecords.otherTables(session, route.name(), "_record").stream())
              .toList()) {
        TableName records = session.createTemporary("pannier_redacted_" + redacted.size(), COLUMNS);
        new StoredRecords(session, route, table)
            .mapInto(
                records,
                version -> {
                  RawRecord record = redaction.apply(version.record(), version::spelling);
                  // An XML record's own text has included that of its fields.
                  if (version.record().names().contains(RawRecord.BARE_TEXT)) {
                    erased.add(
                        record.names().contains(RawRecord.OWN_TEXT)
                            ? RawRecord.OWN_TEXT
                            : RawRecord.VALUE);
                  }
                  return record.equals(version.record())
                      ? null
                      : new @Nullable Object[] {version.seq(), record.toObject().toString()};
                });
        redacted.put(table, records);
      }
      long versions =
          session.transactionResult(
              () ->
                  replace(
                      session,
                      redaction,
                      redacted,
                      List.copyOf(erased),
                      reports.apply(route.name())));
      String done =
          String.format(
              Locale.ROOT,
              "Erased %s from %s of %s.",
              String.join(", ", fields),
              Plural.count(versions, "version"),
              route.name());
      Summary summary =
          summary(
              session,
              new ArrayList<>(List.of(done)),
              Json.object().put("versions", versions),
              true);
      files().deleteIfAsked(session);
      return summary;
    }
  }

  private long replace(
      Session session,
      Redaction redaction,
      Map<TableName, TableName> redacted,
      List<String> erased,
      RunReport report) {
    new StateTables(session).allowChanges(route.name());
    new TargetStore(session).markErased(route.name(), List.of());
    long versions = 0;
    for (Map.Entry<TableName, TableName> table : redacted.entrySet()) {
      versions +=
          session.step(
              report,
              "erase fields",
              null,
              "update %s as p set _record = r._record from %s r where r._seq = p._seq"
                  .formatted(Sql.quote(table.getKey()), Sql.quote(table.getValue())));
    }
    QueuedRecords queue = new QueuedRecords(session, route.name());
    Spelling spelling = KeyErasure.lastSpelling(session, route);
    queue.each(true, entry -> redact(queue, entry, redaction, spelling));
    queue.each(
        false,
        entry -> {
          if (entry.rejected()) {
            redact(queue, entry, redaction, spelling);
          }
        });
    formerColumns(session, erased)
        .forEach(
            (table, columns) -> {
              table.allowChanges(session);
              session.step(
                  report,
                  "erase fields",
                  table.name(),
                  "update "
                      + table.quoted()
                      + " set "
                      + columns.stream()
                          .map(column -> Sql.quote(column) + " = null")
                          .collect(Collectors.joining(", ")));
            });
    return versions;
  }

  private static void redact(
      QueuedRecords queue, QueuedRecords.Queued entry, Redaction redaction, Spelling spelling) {
    if (entry.record() == null) {
      return;
    }
    JsonNode record = Json.parse(entry.record());
    JsonNode kept =
        record instanceof ObjectNode object
            ? redaction.apply(RawRecord.of(object), () -> spelling).toObject()
            : TextNode.valueOf(Redaction.NOT_KEPT);
    if (!kept.equals(record)) {
      // A target's reason may quote any value, whole or in part.
      String reason =
          entry.rejected()
              ? entry.reason()
              : "a field of this record was erased after it was held. pannier queue retry judges it"
                  + " again";
      queue.replace(
          new QueuedRecords.Queued(entry.id(), kept.toString(), reason, entry.rejected()));
    }
  }

  /** The columns that may hold the fields, in the tables that no load will ever refill. */
  private Map<LoadedTable, List<String>> formerColumns(Session session, List<String> erased) {
    List<String> names = route.config().withAliases(erased);
    Map<LoadedTable, List<String>> found = new LinkedHashMap<>();
    for (LoadedTable table : LoadedTable.all(session, project)) {
      if (table.current() || !table.route().equals(route.name())) {
        continue;
      }
      if (route.config().primaryKey().stream()
          .anyMatch(key -> names.stream().anyMatch(name -> Names.covers(name, key)))) {
        throw new UsageFailure(
            "cannot erase from %s: the project no longer has this target, and the field is part of its key. Drop the table, or put the target back."
                .formatted(table.name()));
      }
      List<String> columns = columnsHolding(names, table);
      if (!columns.isEmpty()) {
        found.put(table, columns);
      }
    }
    return found;
  }

  private static List<String> columnsHolding(List<String> names, LoadedTable table) {
    TargetDefinition defined = table.model().defined();
    Set<String> columns = new TreeSet<>();
    Set<String> read = new HashSet<>();
    for (Field field : table.model().fields()) {
      String own = String.join(".", field.path());
      String path =
          defined.unnest() == null
              ? own
              : defined.unnest() + (own.equals("value") ? "" : "." + own);
      if (names.stream().anyMatch(name -> Names.covers(name, path) || Names.covers(path, name))) {
        columns.addAll(List.of(field.column(), Columns.hiddenInput(field.column())));
        read.addAll(List.of(field.column(), field.plainColumn(), own));
      }
    }
    for (int round = 0; round < defined.derive().size(); round++) {
      defined
          .derive()
          .forEach(
              (column, sqlAndType) -> {
                if (!Collections.disjoint(SqlIdentifiers.in(sqlAndType.get(0)), read)) {
                  columns.addAll(
                      List.of(Names.column(column), Columns.hiddenInput(Names.column(column))));
                  read.add(Names.column(column));
                }
              });
    }
    return columns.stream().filter(table::has).toList();
  }
}
