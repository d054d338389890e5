package dev.pannier.io;

/** The sizes past which input is refused by name, so that memory stays bounded. */
public final class Limits {
  public static final int RECORD_BYTES = 16 << 20;
  public static final int NESTING = 100;
  public static final int COLUMNS = 1000;
  public static final long REPLY_BYTES = 512L << 20;

  private Limits() {}
}
