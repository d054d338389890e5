package dev.pannier.source.file;

import static java.util.Objects.requireNonNullElse;

import dev.pannier.collect.Entry;
import dev.pannier.collect.FileLedger;
import dev.pannier.collect.Intake;
import dev.pannier.common.Durations;
import dev.pannier.common.Failure;
import dev.pannier.common.RunReport;
import dev.pannier.config.Route;
import dev.pannier.format.DataFile;
import dev.pannier.format.Malformed;
import dev.pannier.format.Reading;
import dev.pannier.shape.Aliases;
import dev.pannier.shape.RawRecord;
import dev.pannier.shape.Spelling;
import dev.pannier.source.Source;
import dev.pannier.source.SourceContext;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A drop folder as a source: each file is an extract. */
public final class FileSource implements Source {
  private static final Logger LOG = LoggerFactory.getLogger(FileSource.class);

  private final Route route;
  private final SourceContext context;
  private final DropFolder folder;
  private final Readings readings;
  private @Nullable FileRoutes routes;

  public FileSource(Route route, SourceContext context) {
    this.route = route;
    this.context = context;
    this.folder = new DropFolder(context.project().folder(), route);
    this.readings = new Readings(route, folder.config().reading());
  }

  @Override
  public void collect(Intake intake) {
    createIfMissing(intake.report());
    List<DroppedFile> files = folder.released();
    if (files.isEmpty()) {
      int waiting = folder.files().size();
      if (waiting > 0) {
        intake.report().note(waiting + " file(s) wait for their done_file.");
      }
      return;
    }
    Drain drain = new Drain(intake, folder, readings);
    Instant listedAt = Instant.now();
    take(drain, files, file -> folder.isOld(file, listedAt));
    Optional<Instant> youngest =
        files.stream()
            .filter(file -> !folder.isOld(file, listedAt))
            .map(DroppedFile::modified)
            .max(Comparator.naturalOrder());
    if (youngest.isEmpty()) {
      return;
    }
    // A time in the future is another machine's clock: such a file settles by not changing.
    waitUntil(
        Collections.min(List.of(youngest.get(), listedAt)).plus(folder.config().settle()),
        intake.report());
    Set<DroppedFile> known = Set.copyOf(files);
    Instant now = Instant.now();
    Predicate<DroppedFile> isSettled = file -> known.contains(file) || folder.isOld(file, now);
    List<DroppedFile> remaining = folder.released();
    take(drain, remaining, isSettled);
    remaining.stream()
        .filter(isSettled.negate())
        .forEach(
            file ->
                intake
                    .report()
                    .note(file.name() + " is still being written, and is left for the next time."));
  }

  private void take(Drain drain, List<DroppedFile> files, Predicate<DroppedFile> isSettled) {
    try {
      drain.take(folder.settled(files, isSettled), () -> routes().poll(drain));
    } finally {
      folder.clearMarkers(files);
    }
  }

  private void waitUntil(Instant settled, RunReport report) {
    Duration wait = Duration.between(Instant.now(), settled);
    if (wait.isNegative()) {
      return;
    }
    report.note("waiting " + Durations.format(wait) + " for new files to settle.");
    try {
      Thread.sleep(wait.toMillis() + 1);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new Failure("stopped while waiting for files to settle", e);
    }
  }

  /** A missing folder outside the project is more likely a share that is not mounted. */
  private void createIfMissing(RunReport report) {
    if (Files.isDirectory(folder.path())) {
      return;
    }
    if (!folder.path().startsWith(context.project().folder().toAbsolutePath().normalize())) {
      throw missingFolder(null);
    }
    try {
      Files.createDirectories(folder.path());
      report.note("created the folder " + folder.config().dir() + ", which was missing.");
    } catch (IOException e) {
      throw missingFolder(e);
    }
  }

  private Failure missingFolder(@Nullable IOException cause) {
    return new Failure("there is no folder " + folder.path() + ". Create it, or check dir.", cause);
  }

  private synchronized FileRoutes routes() {
    if (routes == null) {
      FileRoutes added = new FileRoutes("file-" + route.psa().table(), folder.path());
      try {
        context.camel().addRoutes(added);
      } catch (Exception e) {
        throw new Failure("cannot poll the folder " + folder.path() + ": " + e.getMessage(), e);
      }
      routes = added;
    }
    return routes;
  }

  @Override
  public String check() {
    if (!Files.isDirectory(folder.path())) {
      if (Files.notExists(folder.path()) && folder.path().startsWith(context.project().folder())) {
        return folder.config().dir() + " is not there yet; the first run makes it";
      }
      throw missingFolder(null);
    }
    if (!Files.isWritable(folder.path())) {
      throw new Failure(
          "the folder " + folder.path() + " is not writable, so its files cannot be archived.");
    }
    return folder.files().size() + " file(s) in " + folder.config().dir();
  }

  /** Opening the warehouse would create it, so it is asked only once a file has been loaded. */
  private Optional<Spelling> earlierSpelling() {
    return new Shelves(folder.path(), folder.config().archive()).holdAnyLoadedFile()
        ? new FileLedger(context.warehouse(), route.name()).lastSpelling()
        : Optional.empty();
  }

  /** Reads all of the oldest file, since any row may settle how the first ones are spelled. */
  @Override
  public Sample sample(int limit) {
    Spelling none = Spelling.json(route.zone());
    List<DroppedFile> files = folder.files();
    if (files.isEmpty()) {
      return new Sample(List.of(), none);
    }
    DroppedFile file = files.get(0);
    List<RawRecord> records = new ArrayList<>();

    Reading reading =
        readings.after(
            earlierSpelling().orElse(none),
            requireNonNullElse(folder.dateIn(file.name()), Instant.now()),
            new Aliases(route.config().aliases(), List.of()),
            remark -> LOG.info("{}:{}: {}.", file.name(), remark.line(), remark.text()));
    try {
      Spelling spelling =
          new DataFile(file.path(), reading)
              .read(
                  entry -> {
                    if (entry instanceof Entry.Received received && records.size() < limit) {
                      records.add(received.record());
                    }
                  });
      return new Sample(records, spelling).withAliasesOf(route);
    } catch (Malformed | IOException e) {
      throw Drain.named(file.name(), e);
    }
  }
}
