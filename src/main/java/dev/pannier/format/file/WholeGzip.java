package dev.pannier.format.file;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.zip.GZIPInputStream;

/**
 * Reads a gzip file whose every member is whole. The JDK's stream ends quietly where a later member
 * is cut off within its header.
 */
final class WholeGzip extends GZIPInputStream {
  private static final int TRAILER_BYTES = 8;
  private static final byte FIRST_BYTE = (byte) GZIP_MAGIC;

  private final FileChannel file;
  private long filledTo;

  WholeGzip(FileChannel file, int bufferBytes) throws IOException {
    super(Channels.newInputStream(file), bufferBytes);
    this.file = file;
  }

  @Override
  protected void fill() throws IOException {
    super.fill();
    filledTo = file.position();
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws IOException {
    int count = super.read(buffer, offset, length);
    if (count < 0) {
      ByteBuffer next = ByteBuffer.allocate(1);
      long memberEnd = filledTo - inf.getRemaining() + TRAILER_BYTES;
      if (file.read(next, memberEnd) > 0 && next.get(0) == FIRST_BYTE) {
        throw new EOFException();
      }
    }
    return count;
  }
}
