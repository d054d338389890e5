package dev.pannier.collect;

import dev.pannier.config.Route;
import dev.pannier.io.Times;
import dev.pannier.record.TableName;
import dev.pannier.state.Mark;
import dev.pannier.state.MarkStore;
import dev.pannier.state.UncollectedStore;
import dev.pannier.values.ColumnType;
import dev.pannier.warehouse.Column;
import dev.pannier.warehouse.Session;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * The keys that a key list gave when it was last read, and that no extract has brought. One that is
 * brand new comes with the next delta. One that is still missing then was stamped behind the
 * watermark, and only reading everything can find it.
 */
final class UncollectedKeys {

  /** A list may go on gaining keys that the route's own request filters out. */
  private static final Duration PAUSE = Duration.ofDays(1);

  private UncollectedKeys() {}

  /** Stores the list's uncollected keys, and asks for everything to be read where that is due. */
  static void store(Session session, Route route, KeyComparison comparison) {
    List<Column> columns = List.of(new Column("record_key", ColumnType.TEXT));
    TableName listed =
        session.createTemporary(
            "pannier_uncollected", columns, writer -> comparison.eachUncollected(writer::row));
    UncollectedStore uncollected = new UncollectedStore(session, route.name(), listed);
    uncollected.removeUnlisted();
    MarkStore marks = new MarkStore(session, route.name());
    String sought = marks.get(Mark.LAST_SEARCH_FOR_UNCOLLECTED);
    boolean pausing =
        sought != null
            && Duration.between(Instant.parse(sought), Instant.now()).abs().compareTo(PAUSE) < 0;
    if (!pausing && uncollected.markSought()) {
      marks.put(Mark.LAST_SEARCH_FOR_UNCOLLECTED, Times.now().toString());
      marks.put(Mark.READ_EVERYTHING, "its key list names records that no delta has brought");
    }
    uncollected.addListed();
  }
}
