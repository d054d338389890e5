package dev.pannier.collect;

import static dev.pannier.collect.StagedKeys.is;
import static java.util.Objects.requireNonNull;

import dev.pannier.config.ExtractMode;
import dev.pannier.state.RouteTables;
import dev.pannier.warehouse.Sql;
import java.util.Optional;
import java.util.function.BiConsumer;

/** The stored keys that are not deleted, and which of them an extract lacks. */
record LiveKeys(StagedKeys staged) {
  /** How many live records there are, and in how many scopes. */
  record Count(long records, long scopes) {}

  /** Every live key that is missing from a scope which this extract holds completely. */
  void eachAbsent(BiConsumer<String, LatestVersion> action) {
    Optional<String> from = absences();
    if (from.isPresent()) {
      staged.session().stream(
          "select h._key, " + LatestVersion.COLUMNS + from.get() + " order by h._seq",
          row -> action.accept(row.text(1), requireNonNull(LatestVersion.read(row, 2))));
    }
  }

  boolean anyAbsent() {
    return absences().filter(from -> staged.session().exists("select 1" + from)).isPresent();
  }

  /** What is live in the scopes that have an entry of this kind. */
  Count countIn(EncodedEntry.Kind kind) {
    if (staged.stored().lastSeq() == 0 || !staged.extract().kinds().contains(kind)) {
      return new Count(0, 0);
    }
    String query =
        "select count(*), count(distinct _scope) from %s where not _deleted and _scope in (select _scope from %s where %s)"
            .formatted(keys(), staged.table(), is(kind));
    return staged.session().list(query, row -> new Count(row.number(1), row.number(2))).get(0);
  }

  /** How many records come to life in scopes that had none. */
  long addedToNewScopes() {
    String query =
        """
        select count(distinct _key) from %1$s i where %3$s
          and not exists (select 1 from %2$s h where h._scope = i._scope and not h._deleted)
          and not exists (select 1 from %2$s h where h._key = i._key and not h._deleted)\
        """
            .formatted(staged.table(), keys(), is(EncodedEntry.Kind.RECORD));
    return staged.stored().lastSeq() == 0 ? 0 : staged.session().number(query);
  }

  /** Counts the route's live records, but no further than this, so that a delta stays cheap. */
  long countUpTo(long most) {
    String limit = most < staged.stored().lastSeq() ? " limit " + most : "";
    String query = "select count(*) from (select 1 from %s where not _deleted%s) live";
    return staged.session().number(query.formatted(keys(), limit));
  }

  /** The `from` clause of the absent keys, as `h`, if absence says anything in this extract. */
  Optional<String> absences() {
    ExtractSummary extract = staged.extract();
    String inScope = "exists (select 1 from " + staged.table() + " s where s._scope = h._scope";
    String scope;
    if (!extract.whole() || extract.repeated() || staged.stored().lastSeq() == 0) {
      return Optional.empty();
    } else if (extract.isFull()) {
      Cursor from = extract.coversFrom();
      scope =
          from == null
              ? "true"
              : "(h._cursor is null or h._cursor >= " + from.position().toPlainString() + ")";
    } else if (extract.plan().mode() == ExtractMode.PARTITION) {
      scope = inScope + ")";
    } else if (extract.kinds().contains(EncodedEntry.Kind.COMPLETE_SCOPE)) {
      scope = inScope + " and " + is(EncodedEntry.Kind.COMPLETE_SCOPE) + ")";
    } else {
      return Optional.empty();
    }
    if (extract.kinds().contains(EncodedEntry.Kind.KEPT_SCOPE)) {
      // A record stored before its route became an ID list has no scope, but its key is its ID.
      scope +=
          " and not exists (select 1 from %s s where s._scope = coalesce(h._scope, h._key) and %s)"
              .formatted(staged.table(), is(EncodedEntry.Kind.KEPT_SCOPE));
    }
    return Optional.of(
        " from %s h where not h._deleted and %s and not exists (select 1 from %s i where i._key = h._key)"
            .formatted(keys(), scope, staged.table()));
  }

  private String keys() {
    return Sql.quote(RouteTables.keys(staged.route()));
  }
}
