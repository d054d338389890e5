package dev.pannier.source.file;

import dev.pannier.collect.Collector;
import dev.pannier.collect.Extract;
import dev.pannier.collect.ExtractPlan;
import dev.pannier.format.ReadContext;
import dev.pannier.format.file.DataFile;
import dev.pannier.io.ReadAhead;
import dev.pannier.record.Entry;
import dev.pannier.record.RunReport;
import dev.pannier.state.ExtractKind;
import dev.pannier.state.FileFacts;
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

  private final RunReport report;
  private final DropFolder folder;
  private final PendingFile pending;
  private final Spelling earlier;
  private final List<ReadContext.Remark> remarks = new CopyOnWriteArrayList<>();
  private final Extract extract;
  private final FileChecksum checksum;
  private @Nullable DataFile data;
  private @Nullable ReadAhead<Entry> batches;
  private volatile @Nullable Spelling spelling;
  private DuplicateFiles.@Nullable Skip skip;

  FileExtract(
      Collector collector,
      DropFolder folder,
      PendingFile pending,
      @Nullable Instant datedAt,
      Spelling earlier)
      throws IOException {
    this.report = collector.report();
    this.folder = folder;
    this.pending = pending;
    this.earlier = earlier;
    checksum = FileChecksum.start(pending.file().path());
    extract =
        collector.begin(
            new ExtractPlan(
                pending.name(),
                ExtractKind.FILE,
                collector.route().extract(),
                datedAt,
                this::spelling));
  }

  Extract extract() {
    return extract;
  }

  FileChecksum checksum() {
    return checksum;
  }

  /** Reads nothing: the file is only noted as loaded. */
  Iterator<List<Entry>> skip(DuplicateFiles.Skip reason) {
    skip = reason;
    spelling = earlier;
    return Collections.emptyIterator();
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
        pending.file().path(),
        pending.name(),
        folder.readContexts().after(earlier, extract.datedAt(), extract.aliases(), listener));
  }

  /** Commits the extract, and returns the spelling that the route's next file inherits. */
  Spelling commit(String archivedAs) throws Exception {
    if (batches != null) {
      batches.finish();
    }
    ListedFile file = pending.file();
    extract
        .file()
        .record(
            new FileFacts(
                checksum.await(),
                file.size(),
                file.lastChange(),
                pending.arrivedAt(),
                archivedAs,
                data == null ? null : data.lineEnd()));
    if (!folder.storage().isUnchanged(file)) {
      throw new StillChanging();
    }
    if (skip != null) {
      extract.file().repeats();
    }
    extract.commit();
    if (skip == null) {
      remarks.forEach(
          remark -> report.note(pending.name() + ":" + remark.line() + ": " + remark.text() + "."));
    } else if (skip.doubtful()) {
      report.warn(skip.message());
    } else {
      report.note(skip.message());
    }
    return spelling();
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
    checksum.close();
    if (batches != null) {
      batches.close();
    }
    extract.close();
  }
}
