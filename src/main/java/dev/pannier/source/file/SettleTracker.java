package dev.pannier.source.file;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Says when a file will have stayed unchanged for long enough. Its own times tell, unless they lie
 * in the future or its file system has no change time. Then only watching it does.
 */
final class SettleTracker {
  private static final Duration SET_BACK = Duration.ofDays(1);

  private final Duration settle;
  private final BooleanSupplier probe;
  private final Map<ListedFile, Instant> firstSeen = new HashMap<>();
  private @Nullable Boolean hasChangeTimes;

  /** The probe says whether the file system has change times. It is asked at most once. */
  SettleTracker(Duration settle, BooleanSupplier probe) {
    this.settle = settle;
    this.probe = probe;
  }

  /** Notes which files there are now. */
  synchronized void see(List<ListedFile> files) {
    Instant now = Instant.now();
    firstSeen.keySet().retainAll(Set.copyOf(files));
    files.forEach(file -> firstSeen.putIfAbsent(file, now));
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

  /** FAT and some shares give the modified time for the change time, which only a trial shows. */
  static boolean hasChangeTimes(Path folder) {
    try {
      Path trial = Files.createTempFile(folder, ".pannier", ".tmp");
      try {
        Files.setLastModifiedTime(trial, FileTime.from(Instant.now().minus(SET_BACK)));
        ListedFile file = ListedFile.at(trial);
        return file != null && file.changed().isAfter(file.modified());
      } finally {
        Files.deleteIfExists(trial);
      }
    } catch (IOException unknown) {
      return false;
    }
  }
}
