package dev.pannier.io;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import dev.pannier.error.ScratchFailure;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A scratch file of byte strings, for what may not fit in memory. The file has no name once it is
 * open, so a killed process leaves nothing behind. For one thread at a time.
 */
public final class Spool implements AutoCloseable {
  private static final int BUFFER_BYTES = 1 << 16;

  private final Path folder;
  private @Nullable FileChannel file;
  private final ByteBuffer unwritten = ByteBuffer.allocate(BUFFER_BYTES);
  private long written;
  private ByteBuffer window = ByteBuffer.allocate(0);
  private long windowStart;

  public Spool(Path folder) {
    this.folder = folder;
  }

  /**
   * The items so far, for another thread to read until this spool is closed. That thread must not
   * add to it, close it, or be interrupted, which would close the file for both.
   */
  public Spool view() {
    Spool view = new Spool(folder);
    view.file = file;
    view.written = written;
    view.unwritten.put(unwritten.array(), 0, unwritten.position());
    return view;
  }

  /** Adds the buffer's remaining bytes, and returns the offset at which to read them. */
  public long append(ByteBuffer bytes) {
    long offset = size();
    if (unwritten.remaining() < Integer.BYTES + bytes.remaining()) {
      flush();
    }
    unwritten.putInt(bytes.remaining());
    if (unwritten.remaining() < bytes.remaining()) {
      flush();
      write(bytes);
    } else {
      unwritten.put(bytes);
    }
    return offset;
  }

  /** The offset that the next item will get. The first has 0. */
  public long size() {
    return written + unwritten.position();
  }

  /** The item at an offset, in an array-backed buffer that holds until the next call. */
  public ByteBuffer read(long offset) {
    int length = lengthAt(offset);
    if (offset >= written) {
      return unwritten.slice((int) (offset - written) + Integer.BYTES, length);
    }
    // With its length, or asking for the next item would read this part of the file again.
    int start = inWindow(offset, Integer.BYTES + length);
    return window.slice(start + Integer.BYTES, length);
  }

  /** The offset of the item after the one at this offset. */
  public long next(long offset) {
    return offset + Integer.BYTES + lengthAt(offset);
  }

  private int lengthAt(long offset) {
    if (offset >= written) {
      return unwritten.getInt((int) (offset - written));
    }
    int start = inWindow(offset, Integer.BYTES);
    return window.getInt(start);
  }

  /** Moves the window over these bytes if it must, and says where in it they begin. */
  private int inWindow(long offset, int length) {
    if (offset < windowStart || offset + length > windowStart + window.limit()) {
      fill(offset, length);
    }
    return (int) (offset - windowStart);
  }

  private void fill(long offset, int length) {
    // Reading far ahead pays only while the reader goes straight on.
    boolean sequential = offset >= windowStart && offset <= windowStart + window.limit();
    int wanted =
        (int) Math.min(written - offset, Math.max(length, sequential ? BUFFER_BYTES : 2048));
    window =
        window.capacity() < wanted ? ByteBuffer.allocate(wanted) : window.clear().limit(wanted);
    windowStart = offset;
    try {
      while (window.hasRemaining()) {
        requireNonNull(file).read(window, offset + window.position());
      }
    } catch (IOException e) {
      throw new ScratchFailure(folder, e);
    }
  }

  private void flush() {
    write(unwritten.flip());
    unwritten.clear();
  }

  private void write(ByteBuffer bytes) {
    try {
      if (file == null) {
        Path path = Files.createTempFile(PrivateFolder.create(folder), "spool", ".tmp");
        file = FileChannel.open(path, READ, WRITE, DELETE_ON_CLOSE);
      }
      while (bytes.hasRemaining()) {
        written += file.write(bytes);
      }
    } catch (IOException e) {
      throw new ScratchFailure(folder, e);
    }
  }

  @Override
  public void close() {
    try {
      if (file != null) {
        file.close();
      }
    } catch (IOException e) {
      throw new ScratchFailure(folder, e);
    }
  }
}
