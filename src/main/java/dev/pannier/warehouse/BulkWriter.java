package dev.pannier.warehouse;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.jspecify.annotations.Nullable;

/**
 * Adds many rows to a table by the warehouse's fastest way. Its session can do nothing else
 * meanwhile.
 */
public interface BulkWriter extends AutoCloseable {
  /**
   * Adds a value for each of the table's columns: null, text as a String or as UTF-8 bytes, Long,
   * BigDecimal at the column's scale, Double, Boolean, LocalDate or Instant. The array is not kept.
   */
  void row(@Nullable Object... values);

  /**
   * Sends what is left, and ends the writing. Rows are not certain to be in the table before this
   * returns.
   */
  void finish();

  @Override
  void close();

  /** A text value in either of its forms. */
  static byte[] utf8(Object text) {
    return text instanceof String string ? string.getBytes(UTF_8) : (byte[]) text;
  }
}
