package dev.pannier.collect;

import static dev.pannier.collect.StagedKeys.is;

import dev.pannier.record.RunReport;
import dev.pannier.state.FeedEntryStore;
import dev.pannier.state.RouteTables;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds the entries that differ from their keys' newest versions. Only those leave the warehouse.
 */
record KeyComparison(StagedKeys staged, RunReport report) {

  /**
   * An entry that may change its key. Those of one key come together, in the order they apply.
   *
   * @param newest whether no other entry of the key has a higher cursor
   */
  record Candidate(
      String key,
      EncodedEntry entry,
      @Nullable LatestVersion latest,
      boolean alreadyStored,
      boolean newest) {}

  /** Sets aside what only looks like a change. Call it before anything is compared. */
  void prepare() {
    if (staged.table().isEmpty()) {
      return;
    }
    ExtractSummary extract = staged.extract();
    if (extract.isFeed()) {
      new FeedEntryStore(staged.session(), staged.route().name())
          .removeRepeated(staged.spool()::writeDeletionsWithoutCursor, staged.table());
    } else if (!staged.route().hasKey()
        && RecordIdentities.areOfFile(staged.route(), extract.plan().kind())) {
      RespelledRows rows =
          new RespelledRows(staged.session(), staged.route(), staged.spool(), extract.spelling());
      new LiveKeys(staged).absences().ifPresent(from -> rows.match(staged.table(), from));
    }
  }

  void eachCandidate(Consumer<Candidate> action) {
    Session session = staged.session();
    // A stream's order is the order of events. Elsewhere the cursor gives it, and among equals the
    // last comes first, since it wins.
    String order = staged.extract().isStream() ? "place" : "incoming_cursor nulls last, place desc";
    String compare =
        """
        create temporary table pannier_candidates as
        select coalesce(r.first_place, i.place) as first_place, i.place, i._key as incoming_key, i._hash as incoming_hash, i._cursor as incoming_cursor, i._scope as incoming_scope,
          (r._key is not null or i._cursor <= h._cursor) and h._key is not null as may_be_older,
          coalesce(i._cursor >= r.highest, true) as newest, %s
        from %s i
        left join (select _key, min(place) as first_place, max(_cursor) as highest from %2$s where %s group by _key having count(*) > 1) r on r._key = i._key
        left join %s h on h._key = i._key
        where i._key is not null and (r._key is not null or h._key is null or h._deleted <> (%s or %s) or (not %s
          and (h._hash <> i._hash or h._scope is distinct from i._scope)))\
        """
            .formatted(
                LatestVersion.COLUMNS,
                staged.table(),
                // The search for repeated keys is planned away where there can be none.
                staged.spool().mayRepeatKey(),
                Sql.quote(RouteTables.keys(staged.route())),
                is(EncodedEntry.Kind.FLAGGED),
                is(EncodedEntry.Kind.DELETION),
                is(EncodedEntry.Kind.LISTED));
    session.step(report, "compare", null, compare);
    boolean anyOlder = session.exists("select 1 from pannier_candidates where may_be_older");
    String known =
        """
        place in (
          select place from pannier_candidates c join %1$s p on p._seq = c._first_seq and p._hash = c.incoming_hash where may_be_older
          union all
          select place from pannier_candidates c join %1$s p on p._hash = c.incoming_hash and p._key = c.incoming_key
          where may_be_older and p._seq <> p._first_seq)\
        """
            .formatted(Sql.quote(staged.route().psa()));
    boolean keyIsSpooled = staged.route().hasKey() && !staged.translated();
    session.stream(
        "select place, %s, %s, newest, %s, %s from pannier_candidates h order by first_place, %s"
            .formatted(
                keyIsSpooled ? "null" : "incoming_key",
                anyOlder ? known : "false",
                staged.translated() ? "incoming_hash, incoming_scope" : "null, null",
                LatestVersion.COLUMNS,
                order),
        row -> {
          EncodedEntry entry = staged.spool().at(row.number(1));
          String key = keyIsSpooled ? entry.key() : row.text(2);
          if (staged.translated()) {
            entry = entry.storedAs(row.number(5), row.textOrNull(6));
          }
          LatestVersion latest = LatestVersion.read(row, 7);
          action.accept(new Candidate(key, entry, latest, row.flag(3), row.flag(4)));
        });
  }

  /** Every listed key of which nothing is stored. */
  void eachUncollected(Consumer<String> action) {
    if (staged.stored().lastSeq() > 0) {
      staged.session().stream(
          "select distinct incoming_key from pannier_candidates where _seq is null",
          row -> action.accept(row.text(1)));
    }
  }
}
