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
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.util.HexFormat;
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
  private @Nullable ReadAhead<Entry> batches;
  private volatile @Nullable Spelling spelling;
  private boolean repeated;

  Delivery(
      Intake intake,
      DroppedFile file,
      @Nullable Instant datedAt,
      Readings readings,
      Spelling earlier) {
    this.intake = intake;
    this.file = file;
    this.readings = readings;
    this.earlier = earlier;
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

  /** Fingerprints the file, and says whether it is to be read: not if it was loaded as it is. */
  boolean isNew() throws IOException, NoSuchAlgorithmException {
    MessageDigest digest = MessageDigest.getInstance("SHA-256");
    try (InputStream input = new DigestInputStream(Files.newInputStream(file.path()), digest)) {
      input.transferTo(OutputStream.nullOutputStream());
    }
    String sha256 = HexFormat.of().formatHex(digest.digest());
    extract.recordFile(sha256);
    repeated =
        !intake.options().full()
            && intake.files().lastSha256(file.name()).equals(Optional.of(sha256));
    return !repeated;
  }

  Iterator<List<Entry>> read() {
    DataFile data = new DataFile(file.path(), readings.after(earlier, remarks::add));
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
        known = new DataFile(file.path(), readings.after(earlier, remark -> {})).read(entry -> {});
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      spelling = known;
    }
    return known;
  }

  @Override
  public void close() {
    if (batches != null) {
      batches.close();
    }
    extract.close();
  }
}
