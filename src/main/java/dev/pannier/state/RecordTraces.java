package dev.pannier.state;

import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import java.util.List;

/** What the shared tables hold of a route's records, by key or by scope. */
public record RecordTraces(Session session, String route) {
  /** A subquery for the `_key` of each ID or parent that is to be asked for again. */
  public String retriedScopes() {
    return """
    (select scope as _key from pannier.not_found where route = %1$s union all
     select substr(fingerprint, 7) from pannier.held where route = %1$s and fingerprint like 'fetch:%%')\
    """
        .formatted(Sql.literal(route));
  }

  /**
   * The queue's entries for the keys of one table, and for the listed IDs or parents of another.
   */
  public List<Long> queued(String keys, String scopes) {
    String query =
        "select id from pannier.held where route = ? and (record_key in (select _key from %s) or"
            + " fingerprint in (select 'fetch:' || _key from %s))";
    return session.list(query.formatted(keys, scopes), row -> row.number(1), route);
  }

  /** Removes what stands under the `_key` of a table's rows. */
  public void removeKeys(String keys) {
    remove("pannier.held", "record_key in (select _key from " + keys + ")");
    remove("pannier.uncollected", "record_key in (select _key from " + keys + ")");
  }

  /** The same where they are listed IDs or parents. */
  public void removeScopes(String scopes) {
    remove("pannier.held", "fingerprint in (select 'fetch:' || _key from " + scopes + ")");
    remove("pannier.markers", "scope in (select _key from " + scopes + ")");
    remove("pannier.not_found", "scope in (select _key from " + scopes + ")");
  }

  private void remove(String table, String condition) {
    session.execute(
        "delete from %s where route = %s and %s".formatted(table, Sql.literal(route), condition));
  }
}
