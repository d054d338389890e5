package dev.pannier.format;

import dev.pannier.io.Limits;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.io.input.ProxyInputStream;

/** Stops a reader that takes more bytes for one record than a record may have. */
public final class MeteredInput extends ProxyInputStream {
  /** Thrown through the parser, which would otherwise go on filling its buffer. */
  public static final class Exceeded extends IOException {}

  /** Parsers read ahead by a buffer or two. */
  private static final int READ_AHEAD = 32 << 10;

  private long taken;

  public MeteredInput(InputStream input) {
    super(input);
  }

  /** Counts from here, for the next record. */
  public void restart() {
    taken = 0;
  }

  @Override
  protected void afterRead(int bytes) throws Exceeded {
    taken += bytes;
    if (taken > Limits.RECORD_BYTES + READ_AHEAD) {
      throw new Exceeded();
    }
  }
}
