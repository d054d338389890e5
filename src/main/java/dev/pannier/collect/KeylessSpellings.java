package dev.pannier.collect;

import dev.pannier.config.ExtractMode;
import dev.pannier.config.Route;
import dev.pannier.error.Failure;
import dev.pannier.state.ExtractHistory;
import dev.pannier.state.StoredExtract;
import dev.pannier.values.Spelling;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Without a key, a row of a file that was saved another way is stored under the text that it first
 * had. Which text that is changes with the order of the files, and the PSA has only the one.
 */
public final class KeylessSpellings {
  private KeylessSpellings() {}

  /** Refuses to rewrite, from an extract on, the history of such files. */
  public static void requireAlike(ExtractHistory history, long first, @Nullable Spelling added) {
    Optional<StoredExtract> unlike = firstUnlike(history, first, added);
    if (unlike.isPresent()) {
      throw new Failure(
          "the history of %s cannot be worked out again: it has no primary_key, and %s writes dates or numbers another way than the file beside it. Give the route a primary_key and run pannier rekey %1$s first."
              .formatted(history.route().name(), unlike.get().name()));
    }
  }

  /** The file for which that would be refused. */
  public static Optional<StoredExtract> firstUnlike(
      ExtractHistory history, long first, @Nullable Spelling added) {
    Route route = history.route();
    if (route.hasKey() || route.extract() == ExtractMode.DELTA) {
      return Optional.empty();
    }
    long from = added == null ? first : history.before(first).lastExtract();
    Spelling before = added;
    for (StoredExtract file : history.from(from).stream().filter(StoredExtract::isFile).toList()) {
      Spelling spelling = history.spelling(file.id());
      if (before != null && differ(before, spelling)) {
        return Optional.of(file);
      }
      before = spelling;
    }
    return Optional.empty();
  }

  private static boolean differ(Spelling one, Spelling other) {
    return one.layout().columns().entrySet().stream()
        .anyMatch(
            column ->
                Stream.ofNullable(other.layout().columns().get(column.getKey()))
                    .anyMatch(column.getValue()::contradicts));
  }
}
