package dev.pannier.source.jdbc;

import dev.pannier.collect.Cursor;
import dev.pannier.error.Failure;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.HexFormat;

/** A cursor in a binary column, such as SQL Server's rowversion: an unsigned big-endian number. */
final class BinaryCursor {
  private static final int USUAL_BYTES = 8;

  /** More would not fit a cursor's 29 digits. */
  private static final int MOST_BYTES = 12;

  private BinaryCursor() {}

  /** The length of the values of a column that is declared with this one, or with none. */
  static int length(int declared) {
    return declared >= 1 && declared <= MOST_BYTES ? declared : USUAL_BYTES;
  }

  static BigDecimal largest(int length) {
    return new BigDecimal(BigInteger.ONE.shiftLeft(length * Byte.SIZE).subtract(BigInteger.ONE));
  }

  /** Bytes sort as their numbers do only if all values are of one length. */
  static BigInteger number(byte[] value, SourceColumn column) {
    if (value.length != length(column.precision())) {
      throw new Failure(
          "the binary cursor column '%s' holds a value that is not %d bytes long. Write a query that casts it to a number, with :since."
              .formatted(column.name(), length(column.precision())));
    }
    return new BigInteger(1, value);
  }

  static byte[] bytes(Cursor end, SourceColumn column) {
    int length = length(column.precision());
    BigInteger number = end.position().max(BigDecimal.ZERO).min(largest(length)).toBigInteger();
    return HexFormat.of().parseHex(String.format("%0" + 2 * length + "x", number));
  }
}
