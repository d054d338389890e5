package dev.pannier.collect;

import dev.pannier.config.Route;
import dev.pannier.record.TableName;
import dev.pannier.state.RejectedRecords;
import dev.pannier.values.ColumnType;
import dev.pannier.warehouse.Column;
import dev.pannier.warehouse.Session;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The temporary tables that lead from a route's former keys to its new ones. */
record NewKeys(Session session, Route route, StoredEncoder encoder) {
  /**
   * The dead letters that are whole records, like a PSA, with their `reason`. One that lost to
   * another record has that one's former `_key` and its `_scope`.
   */
  static final String LOSERS = "pannier_losers";

  /**
   * The `seq`, `former_key` and `new_key` of each version. For a dead letter, `seq` is negative.
   */
  static final String KEYS = "pannier_new_keys";

  /** Makes {@link #LOSERS}, and returns how many each extract has. */
  Map<Long, Long> listLosers() {
    session.dropTemporary(LOSERS);
    session.execute(
        """
        create temporary table %s as
        select row_number() over (order by id) as _seq, fingerprint as _key, cast(0 as bigint) as _hash, cast(null as text) as _scope,
          record as _record, extract_id as _extract, reason
        from (%s) rejected\
        """
            .formatted(LOSERS, new RejectedRecords(session, route.name()).withExtracts()));
    session.analyze(session.dialect().temporary(LOSERS));
    Map<Long, Long> counts = new HashMap<>();
    session.each(
        "select _extract, count(*) from " + LOSERS + " group by 1",
        row -> counts.put(row.number(1), row.number(2)));
    return counts;
  }

  /** Makes {@link #KEYS}. A loser's fingerprint is all that tells its former key and its scope. */
  void translate() {
    TableName keys =
        session.createTemporary(
            KEYS,
            List.of(
                new Column("seq", ColumnType.BIGINT),
                new Column("former_key", ColumnType.TEXT),
                new Column("new_key", ColumnType.TEXT),
                new Column("key_hash", ColumnType.BIGINT),
                new Column("scope", ColumnType.TEXT)));
    new StoredRecords(session, route, route.psa())
        .mapInto(keys, version -> row(version.seq(), version));
    StoredRecords losers = new StoredRecords(session, route, session.dialect().temporary(LOSERS));
    losers.mapInto(
        session.createTemporary("pannier_lost_to", EvidenceTables.numbers("seq", "key_hash")),
        loser ->
            new Object[] {
              loser.seq(),
              Long.parseUnsignedLong(loser.key(), 16)
                  ^ encoder.formerHash(loser.record(), loser.spelling())
            });
    session.execute(
        """
        update %s as l set _key = k.former_key, _scope = k.scope
        from pannier_lost_to t join (select key_hash, min(former_key) as former_key, min(scope) as scope from %s group by 1) k using (key_hash)
        where t.seq = l._seq\
        """
            .formatted(LOSERS, KEYS));
    losers.mapInto(keys, loser -> row(-loser.seq(), loser));
  }

  private @Nullable Object[] row(long seq, StoredRecords.Version version) {
    return new @Nullable Object[] {
      seq,
      version.key(),
      encoder.key(version.record(), version.spelling(), version.scope()),
      RejectedEntries.hashOfKey(version.key()),
      version.scope()
    };
  }
}
