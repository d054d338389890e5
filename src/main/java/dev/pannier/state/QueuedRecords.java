package dev.pannier.state;

import dev.pannier.warehouse.Session;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a route's entries in the queue say of records, dropped entries too. */
public record QueuedRecords(Session session, String route) {
  /**
   * An entry.
   *
   * @param record JSON, or null for a deletion
   * @param rejected whether it is a record or text that never became a version
   */
  public record Queued(long id, @Nullable String record, String reason, boolean rejected) {}

  private static final String REJECTED = "target is null and strpos(fingerprint, ':') = 0";
  private static final int AT_ONCE = 100;

  /**
   * Goes through the entries that stand for versions, or through the others. The action may write.
   */
  public void each(boolean ofVersions, Consumer<Queued> action) {
    String entries = " from pannier.held where route = ? and (seq is not null) = " + ofVersions;
    List<Long> ids =
        session.list("select id" + entries + " order by id", row -> row.number(1), route);
    for (int first = 0; first < ids.size(); first += AT_ONCE) {
      session
          .list(
              "select id, cast(record as text), reason, "
                  + REJECTED
                  + entries
                  + " and id between ? and ?",
              row -> new Queued(row.number(1), row.textOrNull(2), row.text(3), row.flag(4)),
              route,
              ids.get(first),
              ids.get(Math.min(ids.size(), first + AT_ONCE) - 1))
          .forEach(action);
    }
  }

  public void replace(Queued entry) {
    session.execute(
        "update pannier.held set record = cast(? as json), reason = ? where id = ?",
        entry.record(),
        entry.reason(),
        entry.id());
  }

  /** Gives up on an entry and keeps only its fingerprint, so that it is not entered again. */
  public void blank(long id) {
    session.execute(
        "update pannier.held set state = 'dropped', record = null, reason = 'erased' where id = ?",
        id);
  }

  public void remove(long id) {
    session.execute("delete from pannier.held where id = ?", id);
  }

  /** Follows a table of each changed `_key` and its `new_key`. */
  public void renameKeys(String renamed) {
    session.execute(
        "update pannier.held as h set record_key = n.new_key from %s n where h.route = ? and h.record_key = n._key"
            .formatted(renamed),
        route);
  }
}
