package dev.pannier.collect;

import dev.pannier.state.RouteStore;
import dev.pannier.warehouse.BulkWriter;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongPredicate;

/** The entries of an extract that needs no comparison, since each of them begins a key. */
record NewEntries(
    ExtractSummary extract, ExtractSpool spool, RouteStore.Position stored, boolean keyed) {
  static Optional<NewEntries> of(StagedKeys staged) {
    return staged.allNew() || (staged.isFirst() && !staged.anyKeyTwice())
        ? Optional.of(
            new NewEntries(
                staged.extract(), staged.spool(), staged.stored(), staged.route().hasKey()))
        : Optional.empty();
  }

  /** The same entries, for another thread. */
  NewEntries view() {
    return new NewEntries(extract, spool.view(), stored, keyed);
  }

  void each(Consumer<KeyComparison.Candidate> action) {
    eachWhile(() -> true, action);
  }

  /**
   * Works out the versions that they add, for as long as a condition holds of the last one's
   * number.
   */
  void eachVersion(LongPredicate goesOn, VersionWriter.Rows rows) {
    VersionWriter versions =
        new VersionWriter(extract, stored.lastSeq(), rows, (overtaken, later) -> {});
    eachWhile(() -> goesOn.test(versions.lastSeq()), versions::accept);
  }

  /** Writes their rows of the route's table of keys. */
  void writeKeys(BulkWriter keys) {
    eachVersion(
        last -> true,
        (key, change, version, entry, previousSeq, cursorAt) ->
            keys.row(
                key,
                version.seq(),
                version.firstSeq(),
                version.hash(),
                version.cursor(),
                version.scope().isEmpty() ? null : version.scope(),
                version.deleted(),
                version.flagged(),
                version.versionAt()));
  }

  private void eachWhile(BooleanSupplier wanted, Consumer<KeyComparison.Candidate> action) {
    long rows = 0;
    for (long place = 0;
        !extract.kinds().isEmpty() && spool.has(place) && wanted.getAsBoolean();
        place = spool.after(place)) {
      EncodedEntry entry = spool.at(place);
      if (keyed ? entry.hasKey() : entry.kind() == EncodedEntry.Kind.RECORD) {
        String key = keyed ? entry.key() : (stored.lastExtract() + 1) + "#" + ++rows;
        action.accept(new KeyComparison.Candidate(key, entry, null, false, true));
      }
    }
  }
}
