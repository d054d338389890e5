package dev.pannier.source.file;

import dev.pannier.collect.Entry;
import dev.pannier.collect.Extract;
import dev.pannier.collect.ExtractPlan;
import dev.pannier.collect.Intake;
import dev.pannier.common.ReadAhead;
import dev.pannier.format.DataFile;
import dev.pannier.format.Reading;
import dev.pannier.shape.Spelling;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** One file on its way into the PSA, as one extract. */
final class Delivery implements AutoCloseable {
  /** The file is still being written. */
  static final class StillChanging extends Exception {}

  private final Intake intake;
  private final DroppedFile file;
  private final Readings readings;
  private final Spelling earlier;
  private final List<Reading.Remark> remarks = new CopyOnWriteArrayList<>();
  private final Extract extract;
  private final Fingerprint fingerprint;
  private @Nullable ReadAhead<Entry> batches;
  private volatile @Nullable Spelling spelling;
  private boolean repeated;

  Delivery(
      Intake intake,
      DroppedFile file,
      @Nullable Instant datedAt,
      Readings readings,
      Spelling earlier)
      throws IOException {
    this.intake = intake;
    this.file = file;
    this.readings = readings;
    this.earlier = earlier;
    fingerprint = new Fingerprint(file.path());
    extract =
        intake.begin(
            new ExtractPlan(
                file.name(),
                ExtractPlan.Kind.FILE,
                intake.route().extract(),
                datedAt,
                this::spelling));
  }

  Extract extract() {
    return extract;
  }

  /**
   * Says whether the file is to be read: not if it was loaded as it is. Where its name is new,
   * reading does not wait for the fingerprint.
   */
  boolean isNew() throws IOException {
    Optional<String> last =
        intake.options().full() ? Optional.empty() : intake.files().lastSha256(file.name());
    repeated = last.isPresent() && last.get().equals(fingerprint.await());
    return !repeated;
  }

  Iterator<List<Entry>> read() {
    DataFile data =
        new DataFile(
            file.path(),
            readings.after(earlier, extract.datedAt(), extract.aliases(), remarks::add));
    batches = new ReadAhead<>("file-reader", Entry::size, sink -> spelling = data.read(sink));
    return batches;
  }

  /** Commits the extract, and returns the spelling that the route's next file inherits. */
  Spelling commit() throws Exception {
    if (batches == null) {
      spelling = earlier;
    } else {
      batches.finish();
    }
    extract.recordFile(fingerprint.await());
    if (!file.isUnchanged()) {
      throw new StillChanging();
    }
    if (repeated) {
      extract.commitAsRepeated();
      intake
          .report()
          .note(
              file.name()
                  + " is the same as the file already loaded under that name, so nothing changed."
                  + " --full reads it anyway.");
    } else {
      extract.commit();
      remarks.forEach(
          remark ->
              intake.report().note(file.name() + ":" + remark.line() + ": " + remark.text() + "."));
    }
    return spelling();
  }

  /** A key that depends on the spelling needs it before the end of the file, which costs a pass. */
  private Spelling spelling() {
    Spelling known = spelling;
    if (known == null) {
      try {
        known =
            new DataFile(
                    file.path(),
                    readings.after(earlier, extract.datedAt(), extract.aliases(), remark -> {}))
                .read(entry -> {});
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      spelling = known;
    }
    return known;
  }

  @Override
  public void close() {
    fingerprint.close();
    if (batches != null) {
      batches.close();
    }
    extract.close();
  }
}
