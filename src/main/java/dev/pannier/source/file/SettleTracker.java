package dev.pannier.source.file;

import dev.pannier.io.Times;
import dev.pannier.source.file.storage.ListedFile;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Says when a file will have stayed unchanged for long enough. Its own times tell, unless they lie
 * in the future or its file system has no change time. Then only watching it does.
 */
final class SettleTracker {

  private final Duration settle;
  private final BooleanSupplier probe;
  private final Map<ListedFile, Instant> firstSeen = new ConcurrentHashMap<>();
  private final Collection<SettleTracker> ofFolder;
  private @Nullable Boolean hasChangeTimes;

  /**
   * @param probe says whether the file system has change times. It is asked at most once
   * @param ofFolder the trackers of the routes on this folder, so that one wait serves them all
   */
  SettleTracker(Duration settle, BooleanSupplier probe, Collection<SettleTracker> ofFolder) {
    this.ofFolder = ofFolder;
    this.settle = settle;
    this.probe = probe;
  }

  /** Notes which files there are now. */
  synchronized void see(List<ListedFile> files) {
    Instant now = Instant.now();
    firstSeen.keySet().retainAll(Set.copyOf(files));
    files.forEach(file -> firstSeen.computeIfAbsent(file, any -> firstSeenByAny(file, now)));
  }

  private Instant firstSeenByAny(ListedFile file, Instant now) {
    return ofFolder.stream()
        .flatMap(tracker -> Stream.ofNullable(tracker.firstSeen.get(file)))
        .reduce(now, Times::min);
  }

  synchronized Instant settlesAt(ListedFile file) {
    Instant seen = firstSeen.computeIfAbsent(file, any -> Instant.now());
    boolean timesTell = !settle.isZero() && file.lastChange().isBefore(seen) && hasChangeTime(file);
    return (timesTell ? file.lastChange() : seen).plus(settle);
  }

  private boolean hasChangeTime(ListedFile file) {
    if (file.changed().isAfter(file.modified())) {
      return true;
    }
    if (hasChangeTimes == null) {
      hasChangeTimes = probe.getAsBoolean();
    }
    return hasChangeTimes;
  }
}
