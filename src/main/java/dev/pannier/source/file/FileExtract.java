package dev.pannier.source.file;

import static java.util.Objects.requireNonNull;

import dev.pannier.collect.Collector;
import dev.pannier.collect.Extract;
import dev.pannier.collect.ExtractFile;
import dev.pannier.collect.ExtractPlan;
import dev.pannier.config.ExtractMode;
import dev.pannier.format.ReadContext;
import dev.pannier.format.file.DataFile;
import dev.pannier.io.ReadAhead;
import dev.pannier.record.Entry;
import dev.pannier.record.RunReport;
import dev.pannier.source.file.storage.ListedFile;
import dev.pannier.state.ExtractKind;
import dev.pannier.state.FileFacts;
import dev.pannier.state.FileStore;
import dev.pannier.values.Spelling;
import java.io.IOException;
import java.time.Instant;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/** One file on its way into the PSA, as one extract. */
final class FileExtract implements AutoCloseable {
  /** The file is still being written. */
  static final class StillChanging extends Exception {}

  private final Collector collector;
  private final DropFolder folder;
  private final PendingFile pending;
  private Spelling earlier;
  private final List<ReadContext.Remark> remarks = new CopyOnWriteArrayList<>();
  private @Nullable FileChecksum checksum;
  private @Nullable Extract extract;
  private @Nullable DataFile data;
  private @Nullable ReadAhead<Entry> batches;
  private volatile @Nullable Spelling spelling;
  private DuplicateFiles.@Nullable Skip skip;
  private boolean older;

  FileExtract(Collector collector, DropFolder folder, PendingFile pending, Spelling earlier) {
    this.collector = collector;
    this.folder = folder;
    this.pending = pending;
    this.earlier = earlier;
  }

  /** Opens the file and begins its extract, and returns the checksum that is under way. */
  FileChecksum begin(@Nullable Instant datedAt) throws IOException {
    checksum = FileChecksum.start(folder.storage().localCopy(pending.file()));
    // Only as a full extract does a file have rows that a later one can match.
    ExtractMode mode =
        collector.route().isUndecided() ? ExtractMode.FULL : collector.route().extract();
    extract =
        collector.begin(
            new ExtractPlan(pending.name(), ExtractKind.FILE, mode, datedAt, this::spelling));
    return checksum;
  }

  Extract extract() {
    return requireNonNull(extract);
  }

  /** Reads nothing: the file is only noted as loaded. */
  Iterator<List<Entry>> skip(DuplicateFiles.Skip reason) {
    skip = reason;
    spelling = earlier;
    return Collections.emptyIterator();
  }

  /** Has the file go before a loaded one, and be read as it would have been then. */
  void goBefore(FileStore.Loaded next) {
    earlier =
        collector
            .files()
            .spellingBefore(next.extractId())
            .orElse(Spelling.json(collector.route().zone()));
    extract()
        .file()
        .takes(new ExtractFile.Place(next, earlier, new ArchivedFiles(collector, folder)));
    older = true;
  }

  boolean isSkipped() {
    return skip != null;
  }

  Iterator<List<Entry>> read() {
    DataFile file = open(remarks::add);
    data = file;
    batches = new ReadAhead<>("file-reader", Entry::size, sink -> spelling = file.read(sink));
    return batches;
  }

  private DataFile open(Consumer<ReadContext.Remark> listener) {
    return new DataFile(
        Uncheck.get(() -> folder.storage().localCopy(pending.file())),
        pending.name(),
        folder.readContexts().after(earlier, extract().datedAt(), extract().aliases(), listener));
  }

  /** Waits until all of the file is read, and returns its checksum. */
  String finish() throws IOException {
    if (batches != null) {
      batches.finish();
    }
    return requireNonNull(checksum).await();
  }

  /** Commits the finished extract, and returns the spelling that the route's next file inherits. */
  Spelling commit(String sha256, String archivedAs) throws StillChanging {
    ListedFile file = pending.file();
    Boolean lineEnd = data == null ? null : data.lineEnd();
    FileFacts facts =
        new FileFacts(
            sha256, file.size(), file.lastChange(), pending.arrivedAt(), archivedAs, lineEnd);
    extract().file().record(facts);
    if (!folder.storage().isUnchanged(file)) {
      throw new StillChanging();
    }
    if (skip != null) {
      extract().file().repeats();
    }
    extract().commit();
    RunReport report = collector.report();
    if (skip == null) {
      remarks.forEach(
          remark -> report.note(pending.name() + ":" + remark.line() + ": " + remark.text() + "."));
    } else if (skip.doubtful()) {
      report.warn(skip.message());
    } else {
      report.note(skip.message());
    }
    return older ? collector.files().lastSpelling().orElseThrow() : spelling();
  }

  /** A key that depends on the spelling needs it before the end of the file, which costs a pass. */
  private Spelling spelling() {
    Spelling known = spelling;
    if (known == null) {
      known = Uncheck.get(() -> open(remark -> {}).read(entry -> {}));
      spelling = known;
    }
    return known;
  }

  @Override
  public void close() {
    if (checksum != null) {
      checksum.close();
    }
    if (batches != null) {
      batches.close();
    }
    if (extract != null) {
      extract.close();
    }
  }
}
