package dev.pannier.io;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;

/** A list of JSON values that may not fit in memory. For one thread at a time. */
public final class JsonSpool implements Iterable<JsonNode>, AutoCloseable {
  private final Spool spool;

  public JsonSpool(Path scratch) {
    this.spool = new Spool(scratch);
  }

  /** Returns the place at which to read the value. */
  public long add(JsonNode value) {
    return spool.append(ByteBuffer.wrap(Uncheck.apply(Json.MAPPER::writeValueAsBytes, value)));
  }

  public JsonNode get(long place) {
    ByteBuffer bytes = spool.read(place);
    int start = bytes.arrayOffset() + bytes.position();
    return Uncheck.get(() -> Json.MAPPER.readTree(bytes.array(), start, bytes.remaining()));
  }

  public boolean isEmpty() {
    return spool.size() == 0;
  }

  public Iterable<Long> places() {
    return () -> Stream.iterate(0L, place -> place < spool.size(), spool::next).iterator();
  }

  @Override
  public Iterator<JsonNode> iterator() {
    return Stream.iterate(0L, place -> place < spool.size(), spool::next).map(this::get).iterator();
  }

  @Override
  public void close() {
    spool.close();
  }
}
