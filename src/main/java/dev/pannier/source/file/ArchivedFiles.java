package dev.pannier.source.file;

import static java.util.Objects.requireNonNull;

import dev.pannier.collect.Collector;
import dev.pannier.collect.Extract;
import dev.pannier.collect.ExtractPlan;
import dev.pannier.collect.Rereader;
import dev.pannier.error.Failure;
import dev.pannier.format.MalformedInput;
import dev.pannier.format.file.DataFile;
import dev.pannier.io.ReadAhead;
import dev.pannier.record.Entry;
import dev.pannier.shape.Aliases;
import dev.pannier.state.ExtractKind;
import dev.pannier.state.FileStore;
import dev.pannier.state.StoredExtract;
import dev.pannier.values.Spelling;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/** A route's loaded files, where they now lie. */
public record ArchivedFiles(Collector collector, DropFolder folder) implements Rereader {
  @Override
  public Extract read(StoredExtract stored, Spelling inherited) throws Unavailable {
    Path path =
        find(stored)
            .orElseThrow(() -> new Unavailable("is no longer in the archive as it was loaded"));
    AtomicReference<@Nullable Spelling> spelling = new AtomicReference<>();
    AtomicReference<@Nullable Aliases> aliases = new AtomicReference<>();
    Function<Consumer<Entry>, Spelling> reading =
        sink ->
            Uncheck.get(
                () ->
                    new DataFile(
                            path,
                            stored.name(),
                            folder
                                .readContexts()
                                .after(
                                    inherited,
                                    stored.datedAt(),
                                    requireNonNull(aliases.get()),
                                    remark -> {}))
                        .read(sink));
    // A key that depends on the spelling needs it before the end of the file, which costs a pass.
    Supplier<Spelling> known =
        () ->
            requireNonNull(
                spelling.updateAndGet(read -> read != null ? read : reading.apply(entry -> {})));
    Extract extract =
        collector.begin(
            new ExtractPlan(
                stored.name(),
                ExtractKind.FILE,
                stored.coverage().mode(),
                stored.datedAt(),
                known));
    aliases.set(extract.aliases());
    try (ReadAhead<Entry> batches =
        new ReadAhead<>("file-reader", Entry::size, sink -> spelling.set(reading.apply(sink)))) {
      batches.forEachRemaining(extract::add);
      batches.finish();
      return extract;
    } catch (IOException | UncheckedIOException | MalformedInput e) {
      extract.close();
      throw new Unavailable(
          "cannot be read again (" + FileCollector.named(stored.name(), e).getMessage() + ")");
    } catch (RuntimeException | Error e) {
      extract.close();
      throw e;
    }
  }

  /** Moves a file to `undone/`, and returns where it went: nowhere if it is gone already. */
  public Optional<String> moveToUndone(FileStore.Loaded loaded) {
    try {
      Optional<Path> path = find(loaded);
      if (path.isEmpty()) {
        return Optional.empty();
      }
      Path place = folder.archive().placeIn("undone", Path.of(loaded.name()));
      folder.storage().move(path.get(), place);
      return Optional.of(folder.relative(place));
    } catch (IOException e) {
      throw new Failure(
          "%s cannot be moved to undone/: %s. Make room in the folder, or make it writable."
              .formatted(loaded.name(), e),
          e);
    }
  }

  private Optional<Path> find(StoredExtract stored) {
    return collector.files().ofExtract(stored.id()).flatMap(this::find);
  }

  /** Format 1 did not note where a file went, and a kill may have kept one from going there. */
  private Optional<Path> find(FileStore.Loaded loaded) {
    ListedFile waiting = folder.storage().describe(folder.path().resolve(loaded.name()));
    Stream<Path> places =
        loaded.archivedAs() == null
            ? folder.archive().placesOf(loaded.name()).stream()
            : Stream.concat(
                Stream.of(folder.path().resolve(loaded.archivedAs())),
                Stream.ofNullable(waiting)
                    .filter(file -> file.lastChange().equals(loaded.changedAt()))
                    .map(ListedFile::path));
    return places
        .filter(path -> loaded.sha256().equals(FileChecksum.ofFirst(Long.MAX_VALUE, path)))
        .findFirst();
  }
}
