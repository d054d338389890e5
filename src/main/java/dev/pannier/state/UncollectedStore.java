package dev.pannier.state;

import dev.pannier.record.TableName;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;

/**
 * `pannier.uncollected`: the keys that a route's key list names and that no extract has brought.
 *
 * @param listed a table of each such `record_key` in the list that was just read
 */
public record UncollectedStore(Session session, String route, TableName listed) {
  public void removeUnlisted() {
    session.execute(
        "delete from pannier.uncollected u where route = %s and not exists (select 1 from %s l where l.record_key = u.record_key)"
            .formatted(Sql.literal(route), Sql.quote(listed)));
  }

  /**
   * Notes that all of the source is read for the stored keys, and says whether it was not for some.
   */
  public boolean markSought() {
    String update = "update pannier.uncollected set sought = true where not sought and route = ?";
    return session.execute(update, route) > 0;
  }

  public void addListed() {
    session.execute(
        """
        insert into pannier.uncollected (route, record_key, sought) select %1$s, record_key, false from %2$s l
        where not exists (select 1 from pannier.uncollected u where u.route = %1$s and u.record_key = l.record_key)\
        """
            .formatted(Sql.literal(route), Sql.quote(listed)));
  }

  /** Forgets a route's keys, which its next key list gives again. */
  public static void clear(Session session, String route) {
    session.execute("delete from pannier.uncollected where route = ?", route);
  }
}
