package dev.pannier.collect;

import static java.util.Objects.requireNonNull;

import dev.pannier.state.RouteTables;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * The last version that a delta file stored before it grew, from a line that had not ended. If the
 * whole file lacks its key, the key itself was cut short, as 12 of 125.
 */
record TruncatedRecord(Collector collector, String name, long seq) {
  /** Deletes the record if it never existed. Call it once the whole file has been compared. */
  void takeBack(Session session, ExtractSpool whole, VersionWriter versions) {
    session
        .first(
            "select h._key, %s from %s h where h._seq = ? and not h._deleted"
                .formatted(LatestVersion.COLUMNS, Sql.quote(RouteTables.keys(collector.route()))),
            row -> Map.entry(row.text(1), requireNonNull(LatestVersion.read(row, 2))),
            seq)
        .filter(stored -> !hasKey(whole, stored.getKey()))
        .ifPresent(
            stored -> {
              boolean invented = stored.getValue().firstSeq() == seq;
              if (invented) {
                versions.absent(stored.getKey(), stored.getValue());
              }
              collector
                  .report()
                  .warn(
                      "%s was first loaded with its last key cut short, as _seq %d in %s. %s"
                          .formatted(
                              name,
                              seq,
                              collector.route().psa(),
                              invented
                                  ? "That record is deleted; remove it from any target that keeps"
                                      + " deleted records."
                                  : "That overwrote another record; deliver that one again."));
            });
  }

  private static boolean hasKey(ExtractSpool spool, String key) {
    AtomicBoolean found = new AtomicBoolean();
    spool.each((place, entry) -> found.compareAndSet(false, entry.key().equals(key)));
    return found.get();
  }
}
