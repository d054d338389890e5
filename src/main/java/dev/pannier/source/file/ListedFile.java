package dev.pannier.source.file;

import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/**
 * A file as it was when its folder was listed. Two are equal while the file has not changed.
 *
 * @param changed its change time, which no writer can set back; or its modified time, on a file
 *     system that has none
 */
record ListedFile(
    Path path, long size, Instant modified, Instant changed, @Nullable Object identity) {

  String name() {
    return path.getFileName().toString();
  }

  /** The later of its two times, as exact as the warehouse keeps it. */
  Instant lastChange() {
    return (changed.isAfter(modified) ? changed : modified).truncatedTo(ChronoUnit.MICROS);
  }
}
