package dev.pannier.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pannier.collect.Extract;
import dev.pannier.error.Failure;
import dev.pannier.error.ScratchFailure;
import dev.pannier.format.MalformedInput;
import dev.pannier.format.json.DataSelector;
import dev.pannier.format.json.JsonRecords;
import dev.pannier.io.Json;
import dev.pannier.io.Limits;
import dev.pannier.record.Entry;
import dev.pannier.record.RawRecord;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Reads a stream's messages: each a JSON object, or an array of them. A bad one is a dead letter.
 */
public final class Messages {
  private static final int KEPT_OF_OVERSIZED = 10_000;

  private Messages() {}

  /** The message's records, or a single dead letter. Reasons begin with the place. */
  public static List<Entry> read(byte[] message, String place) {
    List<Entry> entries = new ArrayList<>(1);
    int first = firstByte(message);
    try {
      if (first == '[') {
        readArray(new ByteArrayInputStream(message), place, entries::add);
      } else if (message.length > Limits.RECORD_BYTES) {
        entries.add(unreadable(message, place + "a record is larger than the limit of 16 MB"));
      } else if (first == '{') {
        try (JsonParser parser = Json.MAPPER.createParser(message)) {
          entries.add(entry(JsonRecords.readOne(parser), place));
        }
      } else {
        entries.add(
            unreadable(message, place + "the message is not a JSON object, or an array of them"));
      }
      return entries;
    } catch (MalformedInput e) {
      return List.of(unreadable(message, place + e.getMessage()));
    } catch (IOException e) {
      return List.of(unreadable(message, place + "the message is not UTF-8 text"));
    }
  }

  /** Reads an array of any size, holding one record at a time. */
  public static void readArray(InputStream array, String place, Consumer<Entry> entries)
      throws IOException {
    JsonRecords.read(array, DataSelector.NONE, element -> entries.accept(entry(element, place)));
  }

  /** The first byte after any byte-order mark and spaces, or -1. */
  public static int firstByte(byte[] message) {
    boolean marked = message.length >= 3 && message[0] == (byte) 0xEF && message[1] == (byte) 0xBB;
    for (int index = marked ? 3 : 0; index < message.length; index++) {
      if (!Character.isWhitespace(message[index])) {
        return message[index];
      }
    }
    return -1;
  }

  /** Adds an entry. One that the extract objects to must not stop the stream for good. */
  public static void add(Extract extract, Entry entry) {
    try {
      extract.add(List.of(entry));
    } catch (Failure objection) {
      if (objection instanceof ScratchFailure || !(entry instanceof Entry.Received received)) {
        throw objection;
      }
      byte[] text = received.record().toObject().toString().getBytes(UTF_8);
      extract.add(List.of(unreadable(text, Failure.describe(objection))));
    }
  }

  private static Entry entry(JsonNode element, String place) {
    if (!(element instanceof ObjectNode object)) {
      return new Entry.Unreadable(element.toString(), place + "a record must be a JSON object", 0);
    }
    return object.size() > Limits.COLUMNS
        ? new Entry.Unreadable(
            object.toString(), place + "there are more than the limit of 1,000 columns", 0)
        : new Entry.Received(RawRecord.of(object), 0);
  }

  private static Entry unreadable(byte[] message, String reason) {
    boolean cut = message.length > Limits.RECORD_BYTES;
    String kept = new String(message, 0, cut ? KEPT_OF_OVERSIZED : message.length, UTF_8);
    return new Entry.Unreadable(kept, cut ? reason + ". Only its beginning is kept" : reason, 0);
  }
}
