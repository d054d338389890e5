package dev.pannier.state;

import dev.pannier.config.Route;
import dev.pannier.record.TableName;
import dev.pannier.values.ColumnType;
import dev.pannier.values.Names;
import dev.pannier.warehouse.Column;
import dev.pannier.warehouse.Dialect;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The tables that each route has for itself, beside its rows in the shared ones. */
public final class RouteTables {
  private RouteTables() {}

  /** A narrow table with the newest version of each key, against which extracts are compared. */
  public static TableName keys(Route route) {
    return keys(route.psa());
  }

  public static TableName keys(TableName psa) {
    return new TableName("pannier_keys", psa.table());
  }

  /** The PSA of a route that the project may no longer have. */
  public static TableName psaOf(String route) {
    return new TableName("psa", TableName.identifier(route));
  }

  /** Only some routes from format 1 have it. No route's name has a #. */
  public static TableName format1Identities(Route route) {
    return keys(route).withSuffix("#former");
  }

  /** The highest cursor in the PSA up to a row, as a number. */
  public static Optional<String> highestCursor(Session session, Route route, long lastSeq) {
    String query =
        "select _cursor from %s where _seq <= ? and _cursor is not null order by 1 desc limit 1";
    return session.first(query.formatted(Sql.quote(route.psa())), row -> row.text(1), lastSeq);
  }

  static void create(Session session, Route route) {
    Dialect dialect = session.dialect();
    session.execute(
        """
        create table %s (
          _seq bigint, _key %s, _record %s, _deleted boolean, _collected_at timestamptz, _run_id bigint,
          _change text, _version_at timestamptz, _extract bigint, _first_seq bigint, _previous_seq bigint,
          _hash bigint, _cursor decimal(38,9), _cursor_at timestamptz, _scope text)\
        """
            .formatted(Sql.quote(route.psa()), dialect.keyType(), dialect.recordType()));
    session.execute(
        """
        create table %s (
          _key %s, _seq bigint, _first_seq bigint, _hash bigint, _cursor decimal(38,9), _scope text,
          _deleted boolean, _flagged boolean, _version_at timestamptz)\
        """
            .formatted(Sql.quote(keys(route)), dialect.keyType()));
    // A first extract adds nothing to these, and building them after it would read it twice.
    indexesOfLaterVersions(dialect, route.psa()).forEach(session::execute);
  }

  /** The statements that index the route's tables, by scope too if its extracts have scopes. */
  public static List<String> indexes(Dialect dialect, Route route, boolean scoped) {
    return indexes(dialect, route.psa(), keys(route), scoped);
  }

  /**
   * The same for tables that were copied with their rows. The project need not have their route.
   */
  public static List<String> indexesOfCopy(Session session, String route) {
    TableName keys = keys(psaOf(route));
    boolean scoped =
        session.exists("select 1 from " + Sql.quote(keys) + " where _scope is not null");
    List<String> statements =
        new ArrayList<>(indexes(session.dialect(), psaOf(route), keys, scoped));
    TableName former = keys.withSuffix("#former");
    for (Column column : session.columns(former)) {
      if (List.of("new_key", "new_scope").contains(column.name())) {
        statements.addAll(session.dialect().index(former, List.of(column), false));
      }
    }
    return statements;
  }

  private static List<String> indexes(
      Dialect dialect, TableName psa, TableName keys, boolean scoped) {
    return Stream.of(
            dialect.index(keys, List.of(new Column("_key", ColumnType.TEXT)), true),
            dialect.index(psa, List.of(new Column("_seq", ColumnType.BIGINT)), true),
            indexesOfLaterVersions(dialect, psa),
            scoped
                ? dialect.index(keys, List.of(new Column("_scope", ColumnType.TEXT)), false)
                : List.<String>of())
        .flatMap(List::stream)
        .toList();
  }

  /**
   * A key's first version is found by `_first_seq`, so the index of hashes leaves it out. That is
   * most of a PSA, and all of a first load.
   */
  private static List<String> indexesOfLaterVersions(Dialect dialect, TableName psa) {
    Stream<String> ofHashes =
        dialect.index(psa, List.of(new Column("_hash", ColumnType.BIGINT)), false).stream()
            .map(index -> index + " where _seq <> _first_seq");
    return Stream.concat(ofHashes, indexOfOlderVersions(dialect, psa).stream()).toList();
  }

  /** The other versions of a key are found from its newest, by `_previous_seq`. */
  public static List<String> indexOfOlderVersions(Dialect dialect, TableName psa) {
    return dialect.hasIndexes()
        ? List.of(
            "create index if not exists %s on %s (_key) where _change = 'older'"
                .formatted(Sql.quote(Names.fit(psa.table() + "__older")), Sql.quote(psa)))
        : List.of();
  }

  /** The rows that `undo` has taken back from a route's PSA, if it ever has. */
  public static Optional<TableName> undone(Session session, String route) {
    return Optional.of(psaOf(route).withSuffix("#undone"))
        .filter(table -> !session.columns(table).isEmpty());
  }
}
