package dev.pannier.source.http;

import java.util.HashMap;
import java.util.Map;

/**
 * Counts the records that come again on a later page. Pages overlap so where the API sorts by a
 * field with ties, and each repeat then takes the place of a record that no page has.
 */
final class RepeatedRecords {
  /** Ties lie close together, so the earlier pages of a long list can be forgotten. */
  private static final int MOST_REMEMBERED = 50_000;

  private final Map<Long, Long> pageByHash = new HashMap<>();
  private long repeats;
  private boolean listHasDuplicates;

  void note(long hash, long page) {
    if (pageByHash.size() == MOST_REMEMBERED) {
      pageByHash.clear();
    }
    Long earlier = pageByHash.put(hash, page);
    if (earlier != null) {
      repeats++;
      listHasDuplicates |= earlier == page;
    }
  }

  /** None if one page has had a record twice, since the list itself then repeats records. */
  long count() {
    return listHasDuplicates ? 0 : repeats;
  }
}
