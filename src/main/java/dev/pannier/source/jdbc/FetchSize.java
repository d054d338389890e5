package dev.pannier.source.jdbc;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/**
 * How many rows a driver waits for at once. It gives none until it has them all, so slow rows are
 * asked for in small batches: the timeout is for the next row, not for the next thousand.
 */
final class FetchSize {
  private static final int LARGEST = 1000;
  private static final int GROWTH = 8;

  private final ResultSet result;
  private final boolean adapts;
  private final long quickNanos;
  private int size;
  private int taken;
  private long waitedNanos;

  FetchSize(ResultSet result, Vendor vendor, Duration timeout) {
    this.result = result;
    this.adapts = vendor.waitsForWholeBatches();
    this.quickNanos = TimeUnit.NANOSECONDS.convert(timeout) / (4 * GROWTH);
    this.size = first(vendor);
  }

  static int first(Vendor vendor) {
    return vendor.waitsForWholeBatches() ? 1 : LARGEST;
  }

  void rowCameAfter(long nanos) throws SQLException {
    waitedNanos += nanos;
    if (adapts && ++taken == size) {
      if (waitedNanos < quickNanos) {
        size = Math.min(LARGEST, size * GROWTH);
      } else if (waitedNanos > quickNanos * GROWTH) {
        size = Math.max(1, size / GROWTH);
      }
      result.setFetchSize(size);
      taken = 0;
      waitedNanos = 0;
    }
  }
}
