package dev.pannier.collect;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pannier.io.Spool;
import dev.pannier.warehouse.BulkWriter;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Where an extract's entries wait for its commit. Their JSON is kept apart from the rest, since it
 * is most of the bytes and is read again only for records that have changed.
 */
final class ExtractSpool implements AutoCloseable {
  private static final EncodedEntry.Kind[] KINDS = EncodedEntry.Kind.values();
  private static final byte[] NONE = {};
  private static final int FIXED_BYTES = 1 + 3 * Long.BYTES + 5 * Integer.BYTES;

  interface Reader {
    /** The place is where {@link #at} finds the entry again. It grows in the order of arrival. */
    void accept(long place, EncodedEntry entry);
  }

  private final Spool entries;
  private final Spool texts;
  private final KeyOrder keys = new KeyOrder();
  private ByteBuffer encoded = ByteBuffer.allocate(0);
  private long largestText;
  private long records;

  /** A zip's members, each by the place of its first text. */
  private final NavigableMap<Long, String> parts = new TreeMap<>();

  private String part = "";

  ExtractSpool(Path folder) {
    this(new Spool(folder), new Spool(folder));
  }

  private ExtractSpool(Spool entries, Spool texts) {
    this.entries = entries;
    this.texts = texts;
  }

  /** Its entries and their texts, as a {@link Spool#view}. */
  ExtractSpool view() {
    return new ExtractSpool(entries.view(), texts.view());
  }

  /** Says which member of a zip the next texts come from; empty for none. */
  void enter(String next) {
    if (!next.equals(part)) {
      part = next;
      parts.put(texts.size(), next);
    }
  }

  /** The words that name an entry's member in a dead letter, if it has one. */
  String inPart(EncodedEntry entry) {
    Map.Entry<Long, String> found = parts.floorEntry(entry.text());
    return found == null || found.getValue().isEmpty() ? "" : "in " + found.getValue() + ", ";
  }

  long addText(ByteBuffer json) {
    largestText = Math.max(largestText, json.remaining());
    return texts.append(json);
  }

  long largestText() {
    return largestText;
  }

  /** An entry's JSON, as UTF-8. */
  byte[] text(EncodedEntry entry) {
    ByteBuffer stored = textInPlace(entry);
    byte[] text = new byte[stored.remaining()];
    stored.get(text);
    return text;
  }

  /** The same, in a buffer that holds until the next text is read. */
  ByteBuffer textInPlace(EncodedEntry entry) {
    return texts.read(entry.text());
  }

  /** How many of the entries are records. */
  long records() {
    return records;
  }

  void add(EncodedEntry entry) {
    records +=
        entry.kind() == EncodedEntry.Kind.RECORD || entry.kind() == EncodedEntry.Kind.FLAGGED
            ? 1
            : 0;
    byte[] key = entry.key().getBytes(UTF_8);
    byte[] scope = entry.scope().isEmpty() ? NONE : entry.scope().getBytes(UTF_8);
    byte[] cursor = entry.cursor() == null ? NONE : entry.cursor().unscaledValue().toByteArray();
    int size = FIXED_BYTES + key.length + scope.length + cursor.length;
    if (size > encoded.capacity()) {
      encoded = ByteBuffer.allocate(2 * size);
    }
    if (entry.hasKey()) {
      keys.add(key);
    }
    ByteBuffer out = encoded.clear();
    out.put((byte) entry.kind().ordinal())
        .putLong(entry.hash())
        .putInt(entry.pass())
        .putInt(entry.page())
        .putLong(entry.line())
        .putLong(entry.text());
    out.putInt(key.length).put(key).putInt(scope.length).put(scope);
    entries.append(out.putInt(cursor.length).put(cursor).flip());
  }

  /** False where the order of the keys shows that none came twice. */
  boolean mayRepeatKey() {
    return !keys.ascends();
  }

  EncodedEntry at(long place) {
    return decode(entries.read(place));
  }

  boolean has(long place) {
    return place < entries.size();
  }

  long after(long place) {
    return entries.next(place);
  }

  void each(Reader reader) {
    for (long place = 0; has(place); place = after(place)) {
      reader.accept(place, at(place));
    }
  }

  Stream<EncodedEntry> stream() {
    return LongStream.iterate(0, this::has, this::after).mapToObj(this::at);
  }

  boolean isEmpty() {
    return entries.size() == 0;
  }

  void writeDeletionsWithoutCursor(BulkWriter writer) {
    stream()
        .filter(entry -> entry.kind() == EncodedEntry.Kind.DELETION && entry.cursor() == null)
        .forEach(entry -> writer.row(entry.hash(), (long) entry.pass()));
  }

  private static EncodedEntry decode(ByteBuffer in) {
    EncodedEntry.Kind kind = KINDS[in.get()];
    long hash = in.getLong();
    int pass = in.getInt();
    int page = in.getInt();
    long line = in.getLong();
    long text = in.getLong();
    String key = string(in);
    String scope = string(in);
    int length = in.getInt();
    int start = in.arrayOffset() + in.position();
    BigDecimal cursor =
        length == 0
            ? null
            : new BigDecimal(new BigInteger(in.array(), start, length), Cursor.TYPE.scale());
    return new EncodedEntry(kind, key, scope, hash, cursor, pass, page, line, text);
  }

  private static String string(ByteBuffer in) {
    int length = in.getInt();
    String text =
        length == 0 ? "" : new String(in.array(), in.arrayOffset() + in.position(), length, UTF_8);
    in.position(in.position() + length);
    return text;
  }

  @Override
  public void close() {
    try (texts) {
      entries.close();
    }
  }
}
