package dev.pannier.format.parquet;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.pannier.io.Limits;
import dev.pannier.values.Numbers;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Set;

/**
 * Decimals of more than 38 digits. DuckDB rounds them to doubles and has no option against that, so
 * it is given a copy of the file whose footer calls them plain bytes.
 */
final class ParquetDecimals {
  /** Far more than any writer's, and few enough to be read back from JSON. */
  private static final int MAX_DIGITS = 400;

  /** The footer is followed by its length and the letters PAR1. */
  private static final int TRAILER_BYTES = 8;

  private static final int SCHEMA_FIELD = 2;
  private static final int FIRST_ANNOTATION_FIELD = 6;

  // The types of Thrift's compact protocol, in which the footer is written.
  private static final int TRUE = 1;
  private static final int FALSE = 2;
  private static final int BYTE = 3;
  private static final int SHORT = 4;
  private static final int INT = 5;
  private static final int LONG = 6;
  private static final int BINARY = 8;
  private static final int STRUCT = 12;

  private ParquetDecimals() {}

  /** Removes the annotations of the schema's elements at those positions. */
  static void declareAsBytes(Path copy, Set<Integer> positions) throws IOException {
    try (FileChannel file = FileChannel.open(copy, READ, WRITE)) {
      long end = file.size() - TRAILER_BYTES;
      ByteBuffer trailer = ByteBuffer.allocate(TRAILER_BYTES).order(ByteOrder.LITTLE_ENDIAN);
      file.read(trailer, end);
      ByteBuffer footer =
          file.map(FileChannel.MapMode.READ_WRITE, end - trailer.getInt(0), trailer.getInt(0));
      int header = footer.get();
      for (int field = fieldAfter(0, header, footer);
          field != SCHEMA_FIELD;
          field = fieldAfter(field, header, footer)) {
        skip(footer, header & 0xf, 0);
        header = footer.get();
      }
      int size = footer.get() >> 4 & 0xf;
      long elements = size < 0xf ? size : varint(footer);
      for (int position = 0; position < elements; position++) {
        passStruct(footer, positions.contains(position), 0);
      }
    } catch (BufferUnderflowException | IllegalArgumentException e) {
      throw ParquetFile.damaged(e);
    }
  }

  /**
   * A field's number is written as a step from the one before. So one long step turns a field and
   * all after it into unknown ones, which readers skip.
   */
  private static void passStruct(ByteBuffer footer, boolean hideAnnotations, int depth) {
    boolean hide = hideAnnotations;
    int field = 0;
    for (int header = footer.get(); header != 0; header = footer.get()) {
      field = fieldAfter(field, header, footer);
      if (hide && field >= FIRST_ANNOTATION_FIELD) {
        if ((header & 0xf0) == 0) {
          throw ParquetFile.damaged(null);
        }
        footer.put(footer.position() - 1, (byte) (header | 0xf0));
        hide = false;
      }
      skip(footer, header & 0xf, depth);
    }
  }

  private static void skip(ByteBuffer footer, int type, int depth) {
    if (depth > Limits.NESTING) {
      throw ParquetFile.damaged(null);
    }
    switch (type) {
      case TRUE, FALSE -> {}
      case BYTE -> footer.get();
      case SHORT, INT, LONG -> varint(footer);
      case BINARY -> {
        int length = (int) varint(footer);
        footer.position(footer.position() + Math.max(0, length));
      }
      case STRUCT -> passStruct(footer, false, depth + 1);
      default -> throw ParquetFile.damaged(null);
    }
  }

  /** Without a step, the number itself follows, in zigzag encoding. */
  private static int fieldAfter(int previous, int header, ByteBuffer footer) {
    int step = header >> 4 & 0xf;
    return step > 0 ? previous + step : (int) (varint(footer) >> 1);
  }

  private static long varint(ByteBuffer footer) {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = footer.get();
      value |= (next & 0x7fL) << shift;
      if (next >= 0) {
        return value;
      }
    }
  }

  /** The number in bytes that DuckDB has written as text, with \\xFF for those it cannot print. */
  static BigDecimal read(String escaped, int scale) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    int index = 0;
    while (index < escaped.length()) {
      boolean hex = escaped.charAt(index) == '\\';
      bytes.write(
          hex ? Integer.parseInt(escaped, index + 2, index + 4, 16) : escaped.charAt(index));
      index += hex ? 4 : 1;
    }
    if (bytes.size() == 0 || bytes.size() > MAX_DIGITS / 2 || scale < 0 || scale > MAX_DIGITS) {
      throw ParquetFile.damaged(null);
    }
    BigDecimal number = Numbers.normal(new BigDecimal(new BigInteger(bytes.toByteArray()), scale));
    // A record's hash tells 100 from 100.0, and stored records have the double's spelling.
    return scale > 0 && number.scale() < 1 ? number.setScale(1) : number;
  }
}
