package dev.pannier.collect;

import dev.pannier.state.StoredExtract;
import dev.pannier.values.Spelling;

/** Gives the entries of a stored extract once more, for a {@link HistoryRewrite}. */
public interface Rereader {
  /** For a source that keeps nothing. */
  Rereader NONE =
      (extract, inherited) -> {
        throw new Unavailable("is not kept");
      };

  /** Its message follows the extract's name, as in "is no longer in the archive". */
  final class Unavailable extends Exception {
    public Unavailable(String reason) {
      super(reason);
    }
  }

  /**
   * Returns an extract to which all entries have been added. It is never committed, and the caller
   * closes it.
   *
   * @param inherited the spelling that a file starts from
   */
  Extract read(StoredExtract extract, Spelling inherited) throws Unavailable;
}
