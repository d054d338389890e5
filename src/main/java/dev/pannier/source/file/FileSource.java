package dev.pannier.source.file;

import static java.util.Objects.requireNonNullElse;

import dev.pannier.collect.Collector;
import dev.pannier.config.Route;
import dev.pannier.error.Failure;
import dev.pannier.error.Plural;
import dev.pannier.format.MalformedInput;
import dev.pannier.format.ReadContext;
import dev.pannier.format.file.DataFile;
import dev.pannier.record.Entry;
import dev.pannier.record.RawRecord;
import dev.pannier.record.RunReport;
import dev.pannier.shape.Aliases;
import dev.pannier.source.Arrivals;
import dev.pannier.source.Source;
import dev.pannier.source.SourceContext;
import dev.pannier.source.file.storage.ListedFile;
import dev.pannier.state.FileStore;
import dev.pannier.values.Spelling;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A drop folder as a source: each file is an extract. */
public final class FileSource implements Source {
  private static final Logger LOG = LoggerFactory.getLogger(FileSource.class);

  private final Route route;
  private final SourceContext context;
  private final DropFolder folder;
  private final FolderWatch watch;

  public FileSource(Route route, SourceContext context) {
    this.route = route;
    this.context = context;
    ProjectFolders folders =
        context.shared(ProjectFolders.class, () -> new ProjectFolders(context.project()));
    this.folder = folders.open(route);
    this.watch =
        new FolderWatch(
            route.name(), context.warehouse(), folder, folders.settleTracker(route, folder));
  }

  @Override
  public void collect(Collector collector) {
    try (folder) {
      folder.storage().reportTo(collector.report());
      createIfMissing(collector.report());
      SharedFiles shared = new SharedFiles(collector.warehouse(), folder);
      FailedFileScan scan = new FailedFileScan(collector, shared);
      FailedFiles failed = scan.beforeRun();
      FolderRun run = new FolderRun(collector, context.camel(), shared, watch, failed);
      run.catchUpWithArchive();
      if (collector.options().failedFiles().isEmpty()) {
        run.takeNewFiles();
      } else {
        run.retryFailedFiles();
      }
      scan.afterRun(failed);
      watch.follow(collector.files());
    }
  }

  private boolean isInProject() {
    return !folder.isRemote()
        && folder.path().startsWith(context.project().folder().toAbsolutePath().normalize());
  }

  /** A missing folder outside the project is more likely a share that is not mounted. */
  private void createIfMissing(RunReport report) {
    if (folder.storage().isThere()) {
      return;
    }
    if (!isInProject()) {
      throw missingFolder(null);
    }
    try {
      Files.createDirectories(folder.path());
      report.note("created the folder " + folder.writtenAddress() + ", which was missing.");
    } catch (IOException e) {
      throw missingFolder(e);
    }
  }

  private Failure missingFolder(@Nullable IOException cause) {
    return new Failure(
        "there is no folder " + folder.address() + ". Create it, or check dir.", cause);
  }

  @Override
  public String check() {
    try (folder) {
      if (!folder.storage().isThere()) {
        if (isInProject() && Files.notExists(folder.path())) {
          return folder.writtenAddress() + " is not there yet; the first run makes it";
        }
        throw missingFolder(null);
      }
      if (!folder.isRemote() && !folder.isReadOnly() && !Files.isWritable(folder.path())) {
        throw new Failure(
            "the folder %s is not writable, so its files cannot be archived. If it is not yours to change, set archive: none."
                .formatted(folder.address()));
      }
      int files = folder.files().size();
      return files == 0 && folder.storage().isBlank()
          ? folder.blankNote()
          : Plural.count(files, "file") + " in " + folder.writtenAddress();
    }
  }

  /** Opening the warehouse would create it, so it is asked only once a file has been loaded. */
  private Optional<Spelling> earlierSpelling() {
    return folder.archive().holdsLoadedFiles()
        ? new FileStore(context.warehouse(), route.name()).lastSpelling()
        : Optional.empty();
  }

  /** Reads all of the oldest file, since any row may settle how the first ones are spelled. */
  @Override
  public Sample sample(int limit) {
    return sample(limit, this::earlierSpelling);
  }

  /** The same for a route that has never run, which leaves the warehouse alone. */
  public Sample firstSample(int limit) {
    return sample(limit, Optional::empty);
  }

  private Sample sample(int limit, Supplier<Optional<Spelling>> earlier) {
    try (folder) {
      List<ListedFile> files = folder.files();
      return files.isEmpty()
          ? new Sample(List.of(), Spelling.json(route.zone()))
          : sample(files.get(0), limit, earlier.get());
    }
  }

  private Sample sample(ListedFile file, int limit, Optional<Spelling> earlier) {
    Spelling none = Spelling.json(route.zone());
    String name = folder.nameOf(file);
    List<RawRecord> records = new ArrayList<>();

    Instant date = requireNonNullElse(folder.dateIn(name), Instant.now());
    Aliases aliases = new Aliases(route.config().aliases(), List.of());
    Consumer<ReadContext.Remark> log =
        remark -> LOG.info("{}:{}: {}.", name, remark.line(), remark.text());
    ReadContext reading = folder.readContexts().after(earlier.orElse(none), date, aliases, log);
    Consumer<Entry> keepFirst =
        entry -> {
          if (entry instanceof Entry.Received received && records.size() < limit) {
            records.add(received.record());
          }
        };
    try {
      Spelling spelling =
          new DataFile(folder.storage().localCopy(file), name, reading).read(keepFirst);
      return new Sample(records, spelling).withAliasesOf(route);
    } catch (MalformedInput | IOException e) {
      throw FileCollector.named(name, e);
    }
  }

  @Override
  public Arrivals watch(Runnable wake) {
    return watch;
  }
}
