package dev.pannier.load.rules;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.pannier.load.plan.Columns;
import dev.pannier.load.plan.LoadContext;
import dev.pannier.load.plan.LoadPlan;
import dev.pannier.state.TargetChange;
import dev.pannier.state.UnresolvedRows;
import dev.pannier.values.ColumnType;
import dev.pannier.warehouse.Column;
import dev.pannier.warehouse.RowErrors;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Resolves one lookup again in rows that are already loaded. A row that cannot be resolved keeps
 * the value that it has, and is a dead letter until it can.
 *
 * @param columns the table's
 * @param unreadableTimes a table that {@link #listUnreadableTimes} has filled
 */
record LookupRefresh(
    LoadContext load, Lookup lookup, List<Column> columns, Optional<String> unreadableTimes) {

  /**
   * Outside a transaction, makes a temporary table of the loaded texts that a lookup cannot read as
   * times. Returns whether there are any.
   */
  static boolean listUnreadableTimes(Session session, LoadPlan plan, Lookup lookup, String table) {
    Optional<Column> given =
        Optional.ofNullable(lookup.at())
            .flatMap(at -> Columns.lookupInput(plan.existing(), at))
            .filter(column -> column.type().equals(ColumnType.TEXT));
    if (given.isEmpty()) {
      return false;
    }
    session.dropTemporary("pannier_times");
    session.execute(
        "create temporary table pannier_times as select row_number() over () as _seq, written from (select distinct %s as written from %s) d"
            .formatted(Sql.quote(given.get().name()), plan.table()));
    long unreadable =
        new RowErrors(session, "pannier_times", lookup.asTime("s.written", ColumnType.TEXT)).find();
    session.dropTemporary(table);
    session.execute(
        "create temporary table %s as select written from pannier_times join %s using (_seq)"
            .formatted(table, RowErrors.TABLE));
    return unreadable > 0;
  }

  /** Brings the rows up to date with the other target. */
  void update(Instant now, TargetChange change) {
    Optional<String> rows = rowsInQuestion();
    if (rows.isEmpty()) {
      return;
    }
    String table = load.plan().table();
    String column = Sql.quote(lookup.column());
    LookupResolver resolver = resolver(rows.get());
    String value = resolver.value(time());
    // The other target may change meanwhile, and put more rows in question. The next load takes
    // those.
    String differs =
        "where (%s) and %s and s.%s is distinct from %s and %s is null"
            .formatted(
                rows.get(), resolver.covers(), column, value, obstacle(resolver).orElse("null"));
    change.touch("from " + table + " s " + differs);
    String update = "update %s as s set %s = %s, _loaded_at = %s, _run_id = %d\n%s";
    if (load.run(
            "resolve again",
            update,
            table,
            column,
            value,
            Sql.literal(now),
            load.report().runId(),
            differs)
        > 0) {
      change.touchStamped(now);
    }
  }

  /** Once the load's own rows are in the table. Returns how many dead letters are new. */
  long updateQueue(List<String> keyColumns, Instant now) {
    Optional<String> rows = rowsInQuestion();
    if (rows.isEmpty()) {
      return 0;
    }
    Optional<String> obstacle = obstacle(resolver(rows.get()));
    if (obstacle.isEmpty() && !unresolved().any()) {
      return 0;
    }
    load.create(
        "find unresolved rows",
        "pannier_unresolved",
        """
        select record_key, record, min(reason) as reason
        from (select %s as record_key, %s as record, %s as reason from %s s where %s) judged
        where reason is not null group by record_key, record\
        """
            .formatted(
                hasKey() ? "s._key" : "cast(null as text)",
                asJson(keyColumns),
                obstacle.orElse("cast(null as text)"),
                load.plan().table(),
                rows.get()));
    return unresolved().replace("pannier_unresolved", now, load.report());
  }

  /** The condition for the rows whose answer may have changed, if there can be any. */
  private Optional<String> rowsInQuestion() {
    LoadPlan plan = load.plan();
    if (plan.refill() || plan.before().lastSeq() == 0 || lookup.theirs().isEmpty()) {
      return Optional.empty();
    }
    List<String> conditions = new ArrayList<>();
    Instant seen = lookup.seenBy(plan);
    if (!Objects.equals(seen, lookup.dimensionLoadedAt())) {
      conditions.add(
          new DimensionChanges(lookup, this::input).since(requireNonNullElse(seen, Instant.EPOCH)));
    }
    if (unresolved().any()) {
      conditions.add(hasKey() ? "s._key in " + unresolved().keys() : "true");
    }
    return conditions.stream().reduce((left, right) -> left + " or " + right);
  }

  private LookupResolver resolver(String rowsInQuestion) {
    return LookupResolver.of(
        lookup,
        this::input,
        () -> "(select * from %s s where %s)".formatted(load.plan().table(), rowsInQuestion),
        load.session(),
        sql -> load.run("prepare lookup", "%s", sql));
  }

  /** Why a row cannot be resolved, or null; nothing if every row can. */
  private Optional<String> obstacle(LookupResolver resolver) {
    String unreadable =
        "%s: %s is not a time. Mend the record at its source"
            .formatted(Rule.lookup(lookup.column()).failsOnRecord(), lookup.at());
    return Stream.concat(
            isUnreadable().stream().map(condition -> when(condition, unreadable)),
            lookup.mayBeAmbiguous()
                ? Stream.of(when(resolver.isAmbiguous(time()), lookup.ambiguity()))
                : Stream.empty())
        .reduce(String::concat)
        .map(cases -> "case" + cases + " end");
  }

  private static String when(String condition, String reason) {
    return " when %s then %s"
        .formatted(condition, Sql.literal(reason + ". Its loaded row stays as it was"));
  }

  private Optional<String> isUnreadable() {
    return unreadableTimes.map(table -> givenTime() + " in (select written from " + table + ")");
  }

  private String time() {
    Optional<String> unreadable = isUnreadable();
    if (unreadable.isEmpty()) {
      return lookup.time(this::input);
    }
    String readable = "case when %s then null else %s end".formatted(unreadable.get(), givenTime());
    return "coalesce(%s, s._version_at)".formatted(lookup.asTime(readable, ColumnType.TEXT));
  }

  private String givenTime() {
    return "s." + Sql.quote(input(Objects.requireNonNull(lookup.at())).name());
  }

  /** What the queue shows of a row: its key, and what the lookup reads. */
  private String asJson(List<String> keyColumns) {
    String member = "%s || coalesce(cast(to_json(s.%s) as text), 'null')";
    return Stream.concat(keyColumns.stream(), lookup.inputs().stream())
        .distinct()
        .filter(name -> Columns.lookupInput(columns, name).isPresent())
        .map(
            name ->
                member.formatted(
                    Sql.literal(TextNode.valueOf(name) + ":"), Sql.quote(input(name).name())))
        .collect(joining(" || ',' || ", "'{' || ", " || '}'"));
  }

  private UnresolvedRows unresolved() {
    return new UnresolvedRows(load.session(), load.plan().target(), lookup.column());
  }

  private boolean hasKey() {
    return Columns.find(columns, "_key").isPresent();
  }

  private Column input(String name) {
    return Columns.lookupInput(columns, name).orElseThrow();
  }
}
