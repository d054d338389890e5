package dev.pannier.collect;

import dev.pannier.config.ExtractMode;
import dev.pannier.config.Route;
import dev.pannier.record.TableName;
import dev.pannier.state.RouteTables;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import org.jspecify.annotations.Nullable;

/**
 * Brings the table of each key's newest version up to date with the versions that an extract has
 * added.
 */
record KeyTableUpdate(Session writer, Collector collector, ExtractSummary extract) {
  /**
   * @param first the entries, if they are the route's first and are stored just as they are
   */
  void run(long afterSeq, VersionWriter versions, @Nullable NewEntries first) {
    Route route = collector.route();
    long lastSeq = versions.lastSeq();
    TableName table = RouteTables.keys(route);
    String keys = Sql.quote(table);
    String psa = Sql.quote(route.psa());
    String added = "p._seq between " + (afterSeq + 1) + " and " + lastSeq;
    if (lastSeq - afterSeq > afterSeq / 2) {
      writer.analyze(route.psa());
    }
    if (afterSeq > 0) {
      String delete =
          "delete from %s where _key in (select _key from %s p where %s and _previous_seq is not null)"
              .formatted(keys, psa, added);
      writer.step(collector.report(), "retire keys", null, delete);
    }
    String isNewest =
        " and not exists (select 1 from %s later where later._previous_seq = p._seq and later._seq > %d)"
            .formatted(psa, afterSeq);
    String insert =
        """
        insert into %1$s (_key, _seq, _first_seq, _hash, _cursor, _scope, _deleted, _flagged, _version_at)
        select _key, _seq, _first_seq, _hash, _cursor, _scope, _deleted, _deleted and _record is not null, _version_at from %2$s p
        where %3$s and _change <> 'older'%4$s\
        """
            .formatted(keys, psa, added, versions.anyKeyTwice() ? isNewest : "");
    // A server reads the PSA back more slowly than it takes the same rows from here.
    if (first == null || !writer.dialect().isServer()) {
      writer.step(collector.report(), "record keys", null, insert);
    } else {
      long start = System.nanoTime();
      writer.write(table, first::writeKeys);
      collector.report().step("record keys", lastSeq, start);
    }
    // An index is built faster over the first extract than it is filled row by row.
    if (afterSeq == 0) {
      boolean scoped =
          extract.plan().mode() == ExtractMode.PARTITION
              || extract.kinds().contains(EncodedEntry.Kind.COMPLETE_SCOPE);
      RouteTables.indexes(writer.dialect(), route, scoped)
          .forEach(index -> writer.step(collector.report(), "index", null, index));
    }
    if (lastSeq - afterSeq > afterSeq / 2) {
      writer.analyze(table);
    }
  }
}
