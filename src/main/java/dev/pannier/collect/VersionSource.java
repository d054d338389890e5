package dev.pannier.collect;

import dev.pannier.values.Spelling;
import java.util.function.Consumer;

/** The versions that a load is to take. They can be read any number of times. */
public interface VersionSource {
  /** Gives them in order, up to this one. */
  void read(long lastSeq, Consumer<StoredVersion> sink);

  Spelling spellingOf(long extract);

  /** That of the last extract, which knows every XML element that has repeated so far. */
  Spelling.Layout latestLayout();
}
