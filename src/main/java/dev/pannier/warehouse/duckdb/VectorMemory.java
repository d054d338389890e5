package dev.pannier.warehouse.duckdb;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import org.duckdb.DuckDBWritableVector;

/**
 * Fills a vector of 64-bit values at one go. The driver offers that only for text, and its setters
 * take a lock for each value. The layout is that of DuckDB's C API, but the two buffers are private
 * to the driver: a version that renames them fails on the first write.
 */
final class VectorMemory {
  private static final VarHandle DATA = buffer("data");
  private static final VarHandle VALIDITY = buffer("validity");

  private VectorMemory() {}

  private static VarHandle buffer(String name) {
    try {
      return MethodHandles.privateLookupIn(DuckDBWritableVector.class, MethodHandles.lookup())
          .findVarHandle(DuckDBWritableVector.class, name, ByteBuffer.class);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("this is not the DuckDB driver that Pannier was built with", e);
    }
  }

  /**
   * @param present a bit for each row, lowest first, which is clear where the row is null
   */
  static void fill(DuckDBWritableVector vector, long[] values, long[] present) {
    ((ByteBuffer) DATA.get(vector)).asLongBuffer().put(values);
    ((ByteBuffer) VALIDITY.get(vector)).asLongBuffer().put(present);
  }
}
