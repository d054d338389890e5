package dev.pannier.state;

import dev.pannier.values.ColumnType;
import dev.pannier.warehouse.BulkWriter;
import dev.pannier.warehouse.Column;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import java.util.List;
import java.util.function.Consumer;

/**
 * `pannier.feed_entries`: what a deletion feed gave when it was last read. An entry without a
 * cursor cannot say which version it means, so it deletes only when it first appears: by the next
 * time that the feed gives it, the record may have been created again.
 */
public record FeedEntryStore(Session session, String route) {
  private static final List<Column> COLUMNS =
      List.of(new Column("fingerprint", ColumnType.BIGINT), new Column("pass", ColumnType.BIGINT));

  /** A feed that is a log names a key once for each time that it was deleted. */
  private static final String COUNTED =
      """
      select fingerprint, max(times) as times
      from (select fingerprint, count(*) as times from pannier_feed group by fingerprint, pass) passes
      group by fingerprint\
      """;

  /**
   * Takes the entries that are not new out of the staged keys.
   *
   * @param entries writes the fingerprint and the pass of each entry without a cursor
   */
  public void removeRepeated(Consumer<BulkWriter> entries, String staged) {
    session.createTemporary("pannier_feed", COLUMNS, entries);
    session.execute(
        """
        delete from %s where _hash in (
          select c.fingerprint from (%s) c join pannier.feed_entries f
            on f.route = %s and f.fingerprint = c.fingerprint and c.times <= f.times)\
        """
            .formatted(staged, COUNTED, Sql.literal(route)));
  }

  public void replaceWith(Consumer<BulkWriter> entries) {
    session.createTemporary("pannier_feed", COLUMNS, entries);
    session.execute(
        """
        delete from pannier.feed_entries f where route = %s
          and not exists (select 1 from (%s) c where c.fingerprint = f.fingerprint and c.times = f.times)\
        """
            .formatted(Sql.literal(route), COUNTED));
    session.execute(
        """
        insert into pannier.feed_entries (route, fingerprint, times) select %1$s, fingerprint, times from (%2$s) c
        where not exists (select 1 from pannier.feed_entries f where f.route = %1$s and f.fingerprint = c.fingerprint)\
        """
            .formatted(Sql.literal(route), COUNTED));
  }
}
