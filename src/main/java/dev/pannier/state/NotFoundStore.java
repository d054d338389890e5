package dev.pannier.state;

import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;

/**
 * `pannier.not_found`: the listed IDs and parents whose fetch gave a 404 or 410, and which are
 * asked for again. `fetches` is a table of `scope`, `outcome` and `record`.
 */
public record NotFoundStore(Session session, String route) {
  /**
   * An API in trouble answers 404 too. So that answer is final only once it has come so many times
   * in extracts in which other fetches succeeded.
   */
  private static final int CONFIRMATIONS = 3;

  /** A subquery of the `scope`, `record` and `attempts` of these, and of the failed fetches. */
  public String withFailedFetches() {
    return "(%s union all select scope, record, 0 from pannier.not_found where route = %s)"
        .formatted(new FailedFetches(session, route).toRetry(), Sql.literal(route));
  }

  /** Forgets what had another outcome, and if the fetches cover all, what is not among them. */
  public void release(String fetches, boolean coversAll) {
    String released =
        coversAll
            ? "not in (select scope from %s where outcome = 'not_found')"
            : "in (select scope from %s where outcome <> 'not_found')";
    session.execute(
        "delete from pannier.not_found where route = %s and scope %s"
            .formatted(Sql.literal(route), released.formatted(fetches)));
  }

  public void add(String fetches) {
    session.execute(
        """
        insert into pannier.not_found (route, scope, record, confirmations)
        select %1$s, scope, min(cast(record as text)), 0 from %2$s f where outcome = 'not_found'
          and not exists (select 1 from pannier.not_found n where n.route = %1$s and n.scope = f.scope)
        group by scope\
        """
            .formatted(Sql.literal(route), fetches));
  }

  /** Counts one more such answer, or takes it as final at once. What is final is forgotten. */
  public void confirm(String fetches, boolean atOnce) {
    session.execute(
        "update pannier.not_found set confirmations = confirmations + %d where route = %s and scope in (select scope from %s)"
            .formatted(atOnce ? CONFIRMATIONS : 1, Sql.literal(route), fetches));
    String delete = "delete from pannier.not_found where route = ? and confirmations >= ";
    session.execute(delete + CONFIRMATIONS, route);
  }

  /**
   * Has the parents in a subquery of `scope` asked for again, if a table of keys still has them.
   */
  public void askOnlyFor(String scopes, String keys) {
    session.execute(
        "delete from pannier.not_found where route = %s and scope in %s"
            .formatted(Sql.literal(route), scopes));
    session.execute(
        "insert into pannier.not_found (route, scope, record, confirmations) select %s, _key, '{}', 0 from %s where _key in %s"
            .formatted(Sql.literal(route), keys, scopes));
  }
}
