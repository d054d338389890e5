package dev.pannier.mend;

import dev.pannier.load.plan.Columns;
import dev.pannier.record.RunReport;
import dev.pannier.record.TableName;
import dev.pannier.state.RecordTraces;
import dev.pannier.state.RenumberedStore;
import dev.pannier.state.RouteStore;
import dev.pannier.state.RouteTables;
import dev.pannier.state.StateTables;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The records that go from one route, listed in temporary tables.
 *
 * @param keys the table of their `_key`
 * @param seqs the table of their versions' `_seq`
 * @param scopes the table of the listed IDs or parents that go with them
 * @param typed the key fields by which rows without a `_key` are known; none in a summary route
 */
record ErasedRecords(
    Session session, String route, String keys, String seqs, String scopes, List<TypedKey> typed) {
  /**
   * Lists the records, and their details.
   *
   * @param keys a query for their `_key`
   * @param found gains them
   */
  static void find(
      Session session, String route, String keys, List<TypedKey> typed, List<ErasedRecords> found) {
    String own = create(session, "pannier_erased_keys_" + found.size(), keys);
    // A listed ID that is not the record's key may stand for other records too.
    String ids =
        create(
            session,
            "pannier_erased_ids_" + found.size(),
            "select _key from %1$s where _key in (select _key from %2$s) and _scope = _key union select _key from %3$s r where _key in (select _key from %2$s) and %4$s"
                .formatted(
                    keysOf(route),
                    own,
                    new RecordTraces(session, route).retriedScopes(),
                    RouteStore.isOfDetails(session, route) ? "false" : "true"));
    add(session, route, own, ids, typed, found);
  }

  private static void add(
      Session session,
      String route,
      String keys,
      String scopes,
      List<TypedKey> typed,
      List<ErasedRecords> found) {
    String seqs =
        create(session, "pannier_erased_seqs_" + found.size(), versions(session, route, keys));
    found.add(new ErasedRecords(session, route, keys, seqs, scopes, typed));
    for (String details : RouteStore.detailsOf(session, route)) {
      String theirs =
          Stream.concat(
                  Stream.of(keysOf(details)),
                  otherTables(session, details, "_scope").stream().map(Sql::quote))
              .map(
                  table ->
                      "select _key from %s where _key is not null and _scope in (select _key from %s)"
                          .formatted(table, keys))
              .collect(Collectors.joining(" union "));
      add(
          session,
          details,
          create(session, "pannier_erased_keys_" + found.size(), theirs),
          keys,
          typed.stream().map(TypedKey::ofParent).toList(),
          found);
    }
  }

  /**
   * No index has the PSA's keys, as that would slow every extract. But a key's rows form a chain.
   */
  private static String versions(Session session, String route, String keys) {
    String psa = Sql.quote(RouteTables.psaOf(route));
    String all = "select _seq from %s where _key in (select _key from %s)".formatted(psa, keys);
    return !session.dialect().hasIndexes()
        ? all
        : """
        with recursive chain (_seq) as (
          select _seq from %s where _key in (select _key from %s)
          union select (select p._previous_seq from %s p where p._seq = chain._seq) from chain where _seq is not null)
        select _seq from chain where _seq is not null union %s and _change = 'older'\
        """
            .formatted(keysOf(route), keys, psa, all);
  }

  private static String create(Session session, String table, String query) {
    TableName name = session.dropTemporary(table);
    session.execute("create temporary table " + table + " as " + query);
    session.analyze(name);
    return table;
  }

  private static String keysOf(String route) {
    return Sql.quote(RouteTables.keys(RouteTables.psaOf(route)));
  }

  /** Those of a route's tables beside its PSA and its keys that have a column: undone rows, say. */
  static List<TableName> otherTables(Session session, String route, String column) {
    return new StateTables(session)
        .ofRoute(route).stream()
            .filter(table -> !table.table().equals(TableName.identifier(route)))
            .filter(table -> Columns.find(session.columns(table), column).isPresent())
            .toList();
  }

  TableName psa() {
    return RouteTables.psaOf(route);
  }

  /** The clause that gives their rows of the PSA. */
  String fromPsa() {
    return " from %s where _seq in (select _seq from %s)".formatted(Sql.quote(psa()), seqs);
  }

  /** The clauses that give all their versions, the undone ones too. */
  List<String> fromAllVersions() {
    return Stream.concat(
            Stream.of(fromPsa()),
            otherTables(session, route, "_record").stream()
                .map(table -> " from " + Sql.quote(table) + " where " + hasKey()))
        .toList();
  }

  String hasKey() {
    return "_key in (select _key from " + keys + ")";
  }

  long countVersions() {
    return fromAllVersions().stream()
        .mapToLong(from -> session.number("select count(*)" + from))
        .sum();
  }

  /** Removes them from all but the targets. */
  void remove(RunReport report) {
    new StateTables(session).allowChanges(route);
    session.step(report, "erase versions", null, "delete" + fromPsa());
    session.execute("delete from " + keysOf(route) + " where " + hasKey());
    // Another record may be called what one of these is stored under, and keeps its translation.
    String translations =
        """
        delete from %1$s as t
        where new_key in (select new_key from %1$s where %2$s union select _key from %3$s)
          and not exists (select 1 from %4$s h where h._key = t._key)\
        """;
    for (TableName table : otherTables(session, route, "new_key")) {
      session.execute(translations.formatted(Sql.quote(table), hasKey(), keys, keysOf(route)));
    }
    for (TableName table : otherTables(session, route, "_key")) {
      session.execute("delete from " + Sql.quote(table) + " where " + hasKey());
    }
    new RenumberedStore(session, route).forget(seqs);
    RecordTraces traces = new RecordTraces(session, route);
    traces.removeKeys(keys);
    traces.removeScopes(scopes);
  }
}
