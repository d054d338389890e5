package dev.pannier.collect;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pannier.config.Route;
import dev.pannier.io.Json;
import dev.pannier.record.RawRecord;
import dev.pannier.state.ExtractStore;
import dev.pannier.state.FailedFetches;
import dev.pannier.state.NotFoundStore;
import dev.pannier.state.RouteTables;
import dev.pannier.values.Spelling;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The newest version of a parent whose details are to be fetched, or deleted with it.
 *
 * @param record null if the parent is deleted
 * @param failures in how many runs its fetch has failed
 */
public record ParentChange(
    String key, @Nullable RawRecord record, Spelling spelling, long failures) {
  /** The parents that changed after a row of their PSA, and the earlier ones to be asked again. */
  public static void each(
      Session session, Route route, Route parent, long afterSeq, Consumer<ParentChange> action) {
    String origins = new ExtractStore(session, parent.name()).origins();
    String newest =
        """
        select p._seq, h._key, h._deleted, p._record, e.spelling, q.attempts
        from %s h join %s p on p._seq = h._seq and p._key = h._key left join %s e on e.extract_id = p._extract\
        """
            .formatted(Sql.quote(RouteTables.keys(parent)), Sql.quote(parent.psa()), origins);
    Map<String, Spelling> spellings = new HashMap<>();
    String attempts = new FailedFetches(session, route.name()).joinAttempts("h._key");
    String retries = new NotFoundStore(session, route.name()).withFailedFetches();
    session.stream(
        "%1$s %2$s where p._seq > %3$d union all %1$s join %4$s q on h._key = q.scope where p._seq <= %3$d order by 1"
            .formatted(newest, attempts, afterSeq, retries),
        row -> {
          RawRecord record =
              row.flag(3) ? null : RawRecord.of((ObjectNode) Json.parse(row.text(4)));
          Spelling spelling = spellings.computeIfAbsent(row.text(5), Spelling::fromJson);
          action.accept(new ParentChange(row.text(2), record, spelling, row.number(6)));
        });
  }
}
