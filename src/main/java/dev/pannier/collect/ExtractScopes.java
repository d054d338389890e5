package dev.pannier.collect;

import dev.pannier.record.Entry;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an extract holds completely, so that a stored record which it lacks there is deleted. A
 * scope is a listed ID or a parent's `_key`, as {@link KeyText} writes it.
 */
public final class ExtractScopes {
  private final Extract extract;
  private long answered;
  private long notFound;
  private long kept;
  private @Nullable Cursor coversFrom;

  ExtractScopes(Extract extract) {
    this.extract = extract;
  }

  /** Adds records of one scope. End it with {@link #complete}. */
  public void add(String scope, List<? extends Entry> entries) {
    synchronized (extract) {
      if (extract.spoolAll(entries, scope) > 0) {
        append(EncodedEntry.Kind.KEPT_SCOPE, scope);
      }
    }
  }

  /** Says that the scope has no other records. */
  public void complete(String scope, Extract.Evidence evidence) {
    synchronized (extract) {
      append(EncodedEntry.Kind.COMPLETE_SCOPE, scope);
      switch (evidence) {
        case ANSWERED -> answered++;
        case NOT_FOUND -> {
          notFound++;
          append(EncodedEntry.Kind.NOT_FOUND_SCOPE, scope);
        }
        case PARENT_DELETED -> append(EncodedEntry.Kind.ORPHANED_SCOPE, scope);
        case NOT_ASKED -> {}
      }
    }
  }

  /** Says that the scope exists but was not read: its stored records stay. */
  public void keep(String scope) {
    synchronized (extract) {
      kept++;
      append(EncodedEntry.Kind.KEPT_SCOPE, scope);
    }
  }

  /**
   * Says that this full extract holds no record with an earlier cursor, so those are not absent.
   */
  public void coverFrom(Cursor start) {
    coversFrom = start;
  }

  private void append(EncodedEntry.Kind kind, String scope) {
    extract.append(new EncodedEntry(kind, "", scope, 0, null, 0, 0, 0, EncodedEntry.NO_TEXT));
  }

  void nextPass() {
    kept = 0;
  }

  ExtractSummary.Fetches fetches() {
    return new ExtractSummary.Fetches(answered, notFound, kept);
  }

  @Nullable Cursor coversFrom() {
    return coversFrom;
  }
}
