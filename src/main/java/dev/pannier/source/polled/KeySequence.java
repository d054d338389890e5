package dev.pannier.source.polled;

import com.dynatrace.hash4j.hashing.Hashing;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pannier.collect.ConfiguredField;
import dev.pannier.collect.DroppedFields;
import dev.pannier.config.Route;
import dev.pannier.error.Failure;
import dev.pannier.io.Spool;
import dev.pannier.record.RawRecord;
import dev.pannier.shape.Aliases;
import dev.pannier.values.Spelling;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;

/** The keys of one pass in their order, as hashes in scratch space. */
public final class KeySequence implements AutoCloseable {
  private static final int MOST_PAGES_WITHOUT_NEWS = 100;

  /** Most passes are shorter than this, and are spared the memory of {@link #seen}. */
  private static final int FIRST_WATCHED_PAGE = 3;

  private static final int SEEN_BITS = 26;

  private final String name;
  private final List<ConfiguredField> key;
  private final boolean hasParent;
  private final Aliases aliases;
  private final DroppedFields dropped;
  private final Spool hashes;
  private final ByteBuffer buffer = ByteBuffer.allocate(Long.BYTES);
  private long count;
  private long sum;

  /** One bit for each key. A new key may find its bit set, but not on a hundred pages in a row. */
  private final BitSet seen = new BitSet();

  private long pages;
  private boolean pageHasKeys;
  private int pagesWithoutNews;

  public KeySequence(String name, Route route, Path scratch) {
    this.name = name;
    this.key =
        route.config().primaryKey().stream()
            .map(field -> new ConfiguredField(field, Spelling.json(route.zone())::readerAt))
            .toList();
    this.hasParent = route.config().parent() != null;
    this.aliases = new Aliases(route.config().aliases(), List.of());
    this.dropped = new DroppedFields(route.config().drop());
    this.hashes = new Spool(scratch);
  }

  public void nextPage() {
    if (pagesWithoutNews >= MOST_PAGES_WITHOUT_NEWS) {
      throw new Failure(
          "%s: %d pages in a row brought no new key, so the pages form a loop. Check the paginator's parameters, and primary_key."
              .formatted(name, MOST_PAGES_WITHOUT_NEWS));
    }
    pages++;
    pageHasKeys = false;
  }

  /** Another range may well repeat the keys of the last. */
  void nextWindow() {
    pagesWithoutNews = 0;
    pages = 0;
  }

  /** A record without the route's key stands for itself, as it would be stored. */
  public void add(RawRecord received) {
    RawRecord record = aliases.apply(received);
    int hash = 0;
    int found = 0;
    for (ConfiguredField field : key) {
      JsonNode part = field.in(record);
      if (!part.isMissingNode()) {
        hash = 1_000_003 * hash + part.hashCode();
        found++;
      }
    }
    // Details have yet to gain the part of their key that is the parent's.
    boolean keyed = found > 0 && (found == key.size() || hasParent);
    add(keyed ? hash : dropped.from(record).values().hashCode());
  }

  public void add(JsonNode element) {
    if (element instanceof ObjectNode object) {
      add(RawRecord.of(object));
    } else {
      add(element.hashCode());
    }
  }

  private void add(int keyHash) {
    long hash = Hashing.komihash5_0().hashIntToLong(keyHash);
    hashes.append(buffer.clear().putLong(hash).flip());
    count++;
    sum += hash;
    if (pages >= FIRST_WATCHED_PAGE) {
      int bit = (int) (hash >>> (Long.SIZE - SEEN_BITS));
      pagesWithoutNews = !seen.get(bit) ? 0 : pageHasKeys ? pagesWithoutNews : pagesWithoutNews + 1;
      seen.set(bit);
      pageHasKeys = true;
    }
  }

  public long count() {
    return count;
  }

  /** An overlap that comes again is the API's own, and no further pass finds what it hides. */
  void refuseSameOverlapAs(KeySequence before) {
    if (hasSameKeys(before)) {
      throw new Failure(
          "%s: in two passes the same records came on more than one page, and so fewer came than the total counts. Ask for an order by a unique field, or use a paginator that goes by key. If the list really repeats records, set paginator.total_path: none."
              .formatted(name));
    }
  }

  boolean hasSameKeys(KeySequence other) {
    return count == other.count && sum == other.sum;
  }

  /**
   * Whether this pass has the same keys as the one before, or all of them in order among others.
   * Without a key the others must come last, since a row that they push onto the next page would
   * count twice.
   */
  boolean confirms(KeySequence before) {
    if (hasSameKeys(before)) {
      return true;
    }
    long wanted = 0;
    for (long place = 0;
        place < hashes.size() && wanted < before.hashes.size();
        place = hashes.next(place)) {
      if (hashes.read(place).getLong() == before.hashes.read(wanted).getLong()) {
        wanted = before.hashes.next(wanted);
      } else if (key.isEmpty()) {
        return false;
      }
    }
    return wanted == before.hashes.size();
  }

  @Override
  public void close() {
    hashes.close();
  }
}
