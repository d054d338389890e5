package dev.pannier.source.http;

import dev.pannier.config.Paginator;
import dev.pannier.error.Failure;
import dev.pannier.error.Plural;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the pages of one pass say of the number of all records: at `total_path`, or else in the
 * usual fields and headers.
 */
final class ReportedTotals {
  private static final String DECLARED = "total_path";

  /** The values of one field, page after page. */
  private static final class Count {
    private final long first;
    private long latest;
    private long lowest;
    private long movement;
    private boolean countsPage = true;
    private boolean countsReceived = true;
    private boolean countsRest = true;

    Count(long first) {
      this.first = first;
      this.latest = first;
      this.lowest = first;
    }

    void note(long value, Page page) {
      movement += Math.abs(value - latest);
      latest = value;
      lowest = Math.min(lowest, value);
      countsPage &= value == page.size();
      countsReceived &= value == page.received();
      countsRest &= value + page.received() - page.size() == first;
    }

    /** Some fields differ from page to page by design, and say nothing of a moving source. */
    boolean hasChanged(long received) {
      return movement > 0 && !countsPage && !countsReceived && !(countsRest && received == first);
    }

    /** A shortfall that the source's own movement explains is mended by reading again. */
    boolean exceeds(long received) {
      return received < lowest - movement;
    }
  }

  private final String name;
  private final @Nullable String path;
  private final Map<String, Count> counts = new LinkedHashMap<>();
  private long received;
  private long pagesWithRecords;
  private long pagesCounted;

  ReportedTotals(String name, @Nullable String path) {
    this.name = name;
    this.path = path;
  }

  boolean areBelieved() {
    return !Paginator.Common.NO_TOTAL.equals(path);
  }

  void note(Page page) {
    received = page.received();
    pagesWithRecords += page.size() > 0 ? 1 : 0;
    if (path == null) {
      page.fields().stream()
          .filter(field -> field.usual() && field.countsPages())
          .forEach(field -> pagesCounted = field.count());
      page.fields().stream()
          .filter(field -> field.usual() && field.isTotal())
          .forEach(field -> note(field.place(), field.count(), page));
    } else if (areBelieved() && !page.reply().hasNoContent()) {
      long total = Envelope.count(page.envelope().at(path));
      if (page.number() == 1 && total < 0) {
        throw new Failure("%s: paginator.total_path '%s' leads to no count".formatted(name, path));
      }
      note(DECLARED, total, page);
    }
  }

  private void note(String place, long total, Page page) {
    // Some APIs count only on the first page, or give 0 beyond the last.
    if (page.number() == 1 || total > 0) {
      counts.computeIfAbsent(place, key -> new Count(total)).note(total, page);
    }
  }

  /**
   * Whether as many records have come as `total_path` counts.
   *
   * @param narrows whether each request is a filter, so that it may count only the records left
   */
  boolean isReached(boolean narrows) {
    Count count = counts.get(DECLARED);
    return count != null && received == (narrows && count.countsRest ? count.first : count.latest);
  }

  /** Whether fewer records have come than a steady total counts, once the repeats are left out. */
  boolean isReachedOnlyWith(long repeats) {
    return counts.values().stream()
        .anyMatch(
            count ->
                count.movement == 0
                    && count.latest <= received
                    && count.latest > received - repeats);
  }

  boolean haveChanged() {
    return counts.values().stream().anyMatch(count -> count.hasChanged(received));
  }

  /**
   * Refuses a pass that ended early, as a search does that serves only so many results.
   *
   * @param numbered whether pages are asked for by number, so that a page 0 may have been left out
   */
  void refuseShortfall(boolean numbered) {
    boolean lacksPage = numbered && pagesWithRecords < pagesCounted;
    List<Map.Entry<String, Count>> larger =
        counts.entrySet().stream().filter(each -> each.getValue().exceeds(received)).toList();
    // A count that the user did not name may be of something else, such as the unfiltered list.
    boolean doubtful =
        path == null
            && ((pagesWithRecords < 2 && !lacksPage)
                || counts.values().stream()
                    .anyMatch(count -> count.latest == received && count.movement == 0));
    if (!larger.isEmpty() && !doubtful) {
      String place = path == null ? "the reply's " + larger.get(0).getKey() : DECLARED;
      throw new Failure(
          "%s: %s came, but %s counts %d. Check the paginator%s, or ask for less at a time with incremental.step. If the count is not exact, set paginator.total_path: none."
              .formatted(
                  name,
                  Plural.count(received, "record"),
                  place,
                  larger.get(0).getValue().lowest,
                  numbered ? " (pages that count from 0 need base_page: 0)" : ""));
    }
  }
}
