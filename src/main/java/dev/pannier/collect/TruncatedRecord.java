package dev.pannier.collect;

import static java.util.Objects.requireNonNull;

import dev.pannier.state.RouteTables;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import java.util.Map;

/**
 * The last version that a delta file stored before it grew, from a line that had not ended. If the
 * whole file lacks its key, the key itself was cut short, as 12 of 125.
 */
record TruncatedRecord(Collector collector, String name, long seq) {
  /** Deletes the record if it never existed. Call it once the whole file has been compared. */
  void takeBack(Session session, ExtractSpool whole, VersionWriter versions) {
    String query =
        "select h._key, %s from %s h where h._seq = ? and not h._deleted"
            .formatted(LatestVersion.COLUMNS, Sql.quote(RouteTables.keys(collector.route())));
    session
        .first(
            query, row -> Map.entry(row.text(1), requireNonNull(LatestVersion.read(row, 2))), seq)
        .filter(stored -> whole.stream().noneMatch(entry -> entry.key().equals(stored.getKey())))
        .ifPresent(stored -> takeBack(stored.getKey(), stored.getValue(), versions));
  }

  private void takeBack(String key, LatestVersion stored, VersionWriter versions) {
    String outcome = "That overwrote another record; deliver that one again.";
    if (stored.firstSeq() == seq) {
      versions.absent(key, stored);
      outcome = "That record is deleted; remove it from any target that keeps deleted records.";
    }
    String warning = "%s was first loaded with its last key cut short, as _seq %d in %s. %s";
    collector.report().warn(warning.formatted(name, seq, collector.route().psa(), outcome));
  }
}
