package dev.pannier.collect;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pannier.state.RouteStore;
import dev.pannier.values.Spelling;
import java.nio.ByteBuffer;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;

/**
 * The versions that a route's first extract is adding to the PSA, for one other thread to read
 * meanwhile. They are worked out again from the extract's spool, so that neither waits for the
 * other.
 */
public final class FirstVersions implements VersionSource {
  private static final byte[] NO_RECORD = {};

  private final NewEntries entries;
  private final RouteStore.Position end;
  private final Spelling spelling;

  private volatile boolean cancelled;

  FirstVersions(NewEntries entries) {
    this.entries = entries.view();
    this.end =
        new RouteStore.Position(entries.spool().records(), entries.stored().lastExtract() + 1);
    // Only what is stored may decide how a value is read, or a rebuild could differ.
    this.spelling = Spelling.fromJson(entries.extract().spelling().toJson());
  }

  /** Where the route will stand once the extract has committed. */
  public RouteStore.Position end() {
    return end;
  }

  /** Has any reading end with an exception. */
  public void cancel() {
    cancelled = true;
  }

  @Override
  public void read(long lastSeq, Consumer<StoredVersion> sink) {
    VersionWriter.Rows rows =
        (key, change, version, entry, previousSeq, cursorAt) -> {
          byte[] keyBytes = key.getBytes(UTF_8);
          ByteBuffer record =
              entry == null || version.deleted()
                  ? ByteBuffer.wrap(NO_RECORD)
                  : entries.spool().textInPlace(entry);
          byte[] recordAndKey =
              ByteBuffer.allocate(record.remaining() + keyBytes.length)
                  .put(record)
                  .put(keyBytes)
                  .array();
          sink.accept(
              new StoredVersion(
                  version.seq(),
                  version.firstSeq(),
                  change,
                  version.versionAt(),
                  cursorAt,
                  end.lastExtract(),
                  version.deleted(),
                  recordAndKey));
        };
    entries.eachVersion(last -> last < lastSeq && !cancelled, rows);
    if (cancelled) {
      throw new CancellationException();
    }
  }

  @Override
  public Spelling spellingOf(long extract) {
    return spelling;
  }

  @Override
  public Spelling.Layout latestLayout() {
    return spelling.layout();
  }
}
