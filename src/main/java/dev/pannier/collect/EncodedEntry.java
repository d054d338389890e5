package dev.pannier.collect;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * An entry of an extract, reduced to what is stored and compared.
 *
 * @param key empty where the kind has none
 * @param scope the partition, parent or listed ID that it belongs to, or empty
 * @param page counts the files, pages or messages of an extract
 * @param text where the extract's spool has its JSON, if its kind has any
 */
record EncodedEntry(
    Kind kind,
    String key,
    String scope,
    long hash,
    @Nullable BigDecimal cursor,
    int pass,
    int page,
    long line,
    long text) {
  enum Kind {
    RECORD,
    /** A record whose flag says that it is deleted. */
    FLAGGED,
    DELETION,
    LISTED,
    /** Every record of the scope is in this extract. */
    COMPLETE_SCOPE,
    /** The scope exists, but was not read. */
    KEPT_SCOPE,
    /** The scope is complete and empty on the word of a 404 or 410. */
    NOT_FOUND_SCOPE,
    /** The scope is complete and empty because its parent is deleted. */
    ORPHANED_SCOPE,
    /** A dead letter, whose reason stands in place of the key. */
    REJECTED,
    /** Stands for a record that has been erased. It only shows that its scope was delivered. */
    ERASED
  }

  static final long NO_TEXT = -1;

  /** The same entry, with the hash and the scope that it is stored under. */
  EncodedEntry storedAs(long storedHash, @Nullable String storedScope) {
    String inScope = storedScope == null ? "" : storedScope;
    return new EncodedEntry(kind, key, inScope, storedHash, cursor, pass, page, line, text);
  }

  boolean hasKey() {
    return kind != Kind.REJECTED && !key.isEmpty();
  }
}
