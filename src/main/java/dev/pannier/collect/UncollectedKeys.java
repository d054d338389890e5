package dev.pannier.collect;

import dev.pannier.config.Route;
import dev.pannier.io.Times;
import dev.pannier.record.TableName;
import dev.pannier.values.ColumnType;
import dev.pannier.warehouse.BulkWriter;
import dev.pannier.warehouse.Column;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * The keys that a key list gave when it was last read, and that no extract has brought. One that is
 * brand new comes with the next delta. One that is still missing then was stamped behind the
 * watermark, and only reading everything can find it.
 */
final class UncollectedKeys {
  private static final String SOUGHT_AT = "uncollected_sought_at";

  /** A list may go on gaining keys that the route's own request filters out. */
  private static final Duration PAUSE = Duration.ofDays(1);

  private UncollectedKeys() {}

  /** Stores the list's uncollected keys, and asks for everything to be read where that is due. */
  static void store(Session session, Route route, KeyComparison comparison) {
    TableName listed =
        session.createTemporary(
            "pannier_uncollected", List.of(new Column("record_key", ColumnType.TEXT)));
    try (BulkWriter writer = session.bulk(listed)) {
      comparison.eachUncollected(writer::row);
      writer.finish();
    }
    session.analyze(listed);
    String name = Sql.literal(route.name());
    session.execute(
        "delete from pannier.uncollected u where route = %s and not exists (select 1 from pannier_uncollected l where l.record_key = u.record_key)"
            .formatted(name));
    RouteState state = new RouteState(session, route);
    String sought = state.recall(SOUGHT_AT);
    boolean pausing =
        sought != null
            && Duration.between(Instant.parse(sought), Instant.now()).abs().compareTo(PAUSE) < 0;
    if (!pausing
        && session.execute(
                "update pannier.uncollected set sought = true where not sought and route = " + name)
            > 0) {
      state.remember(SOUGHT_AT, Times.now().toString());
      state.remember(
          RouteState.READ_EVERYTHING, "its key list names records that no delta has brought");
    }
    session.execute(
        """
        insert into pannier.uncollected (route, record_key, sought) select %1$s, record_key, false from pannier_uncollected l
        where not exists (select 1 from pannier.uncollected u where u.route = %1$s and u.record_key = l.record_key)\
        """
            .formatted(name));
  }
}
