package dev.pannier.collect;

import dev.pannier.config.ExtractMode;
import dev.pannier.config.Strategy;
import dev.pannier.error.Failure;
import dev.pannier.error.Plural;
import dev.pannier.record.TableName;
import dev.pannier.state.FileStore;
import dev.pannier.warehouse.Session;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a file that is read out of turn from overwriting the files that came after it and are
 * loaded. A record that one of them wrote keeps that version. One that they merely repeated left no
 * trace in the PSA, so if they repeated any, every change of a stored record is in doubt.
 */
public final class LaterFiles {
  private final Collector collector;
  private final List<FileStore.Loaded> files;
  private final Failure refusal;
  private final boolean leavesOut;
  private final boolean anyRepeated;

  /** The number of versions that each file added, by the last of them. */
  private final NavigableMap<Long, Long> versions = new TreeMap<>();

  private long leftOut;

  /**
   * @param isCertain whether the file is known to be the older, and not just likely
   * @param refusal thrown where it cannot be loaded safely
   */
  public LaterFiles(
      Collector collector, List<FileStore.Loaded> files, boolean isCertain, Failure refusal) {
    this.collector = collector;
    this.files = files;
    this.refusal = refusal;
    // An append target is owed every version.
    this.leavesOut =
        isCertain
            && collector.route().targets().stream()
                .noneMatch(target -> target.strategy() == Strategy.APPEND);
    this.anyRepeated =
        files.stream()
            .anyMatch(
                file -> file.changed() + (byPartition() ? 0 : file.deleted()) < file.records());
    files.forEach(
        file -> versions.merge(file.lastSeq(), file.changed() + file.deleted(), Math::max));
  }

  /** Whether an entry goes on to be compared with its key's newest version. */
  boolean admit(KeyComparison.Candidate candidate) {
    LatestVersion latest = candidate.latest();
    EncodedEntry entry = candidate.entry();
    if (latest == null || byPartition() || differ(entry.cursor(), latest.cursor())) {
      return true;
    }
    boolean isLater = wrote(latest.seq());
    if (isLater && leavesOut) {
      leftOut++;
      return false;
    }
    if ((isLater || anyRepeated) && (latest.deleted() || latest.hash() != entry.hash())) {
      throw refusal;
    }
    return true;
  }

  private static boolean differ(@Nullable BigDecimal cursor, @Nullable BigDecimal stored) {
    return cursor != null && stored != null && cursor.compareTo(stored) != 0;
  }

  private boolean wrote(long seq) {
    Map.Entry<Long, Long> file = versions.ceilingEntry(seq);
    return file != null && seq > file.getKey() - file.getValue();
  }

  private boolean byPartition() {
    return collector.route().extract() == ExtractMode.PARTITION;
  }

  /** Judges what the session is about to commit. A partition is replaced whole, or not at all. */
  void judgePartitions(Session session) {
    if (!byPartition()) {
      return;
    }
    TableName psa = collector.route().psa();
    FileStore loaded = collector.files();
    if (anyRepeated
        ? loaded.lastOverlapsAny(session, psa)
        : loaded.lastOverlaps(session, psa, files)) {
      throw refusal;
    }
  }

  void tell(String name) {
    if (leftOut > 0) {
      String note =
          name
              + ": "
              + Plural.count(leftOut, "record keeps", "records keep")
              + " the version of a later file.";
      collector.report().note(note);
    }
  }
}
