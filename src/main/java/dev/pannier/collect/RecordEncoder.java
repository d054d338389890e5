package dev.pannier.collect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.dynatrace.hash4j.hashing.Hashing;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pannier.common.Failure;
import dev.pannier.common.Limits;
import dev.pannier.common.RunReport;
import dev.pannier.config.Deletes;
import dev.pannier.config.Incremental;
import dev.pannier.config.Route;
import dev.pannier.shape.RawRecord;
import dev.pannier.shape.ValueReader;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds the key, cursor, partition and hash of each entry of one extract. */
final class RecordEncoder {
  private final Route route;
  private final ExtractPlan plan;
  private final DroppedFields dropped;
  private final ContentHash contentHash;

  /**
   * For what has no key. With the first it tells a record from all others, which takes 128 bits.
   */
  private final ContentHash secondHash;

  private final List<ConfiguredField> keyFields;
  private final List<ConfiguredField> partitionFields;
  private final @Nullable ConfiguredField cursorField;
  private final @Nullable DeletionFlag deletionFlag;
  private final String cursorFormat;
  private final RecordJson json = new RecordJson();
  private final ExtractSpool spool;
  private @Nullable Cursor highest;
  private boolean unreadableCursor;
  private long records;

  RecordEncoder(Route route, ExtractPlan plan, ExtractSpool spool) {
    this.spool = spool;
    this.route = route;
    this.plan = plan;
    Incremental incremental = route.config().incremental();
    Deletes.Flag flag = route.deletes().flag();
    Function<String, ValueReader> readers = field -> plan.spelling().get().reader(field);
    Function<String, ValueReader> fileReaders =
        plan.kind() == ExtractPlan.Kind.FILE ? readers : null;
    dropped = new DroppedFields(route.config().drop());
    contentHash = new ContentHash(0, fileReaders, route.config().primaryKey());
    secondHash = new ContentHash(1, fileReaders, List.of());
    keyFields =
        route.config().primaryKey().stream()
            .map(name -> new ConfiguredField(name, readers))
            .toList();
    partitionFields =
        route.config().partitionBy().stream()
            .map(name -> new ConfiguredField(name, readers))
            .toList();
    String format = incremental == null ? "iso" : incremental.format();
    cursorFormat = format;
    cursorField =
        route.cursorField() == null
            ? null
            : new ConfiguredField(
                route.cursorField(), field -> Cursor.reader(plan.spelling().get(), field, format));
    deletionFlag =
        flag == null
            ? null
            : new DeletionFlag(new ConfiguredField(flag.field(), readers), flag.equals());
  }

  /** Puts the entry's JSON in the spool, and returns the rest. */
  Incoming encode(Entry entry, String scope, int pass, int page) {
    if (entry instanceof Entry.Received received) {
      return record(received, scope, pass, page);
    }
    if (entry instanceof Entry.Unreadable unreadable) {
      // What cannot be split into fields cannot have the dropped ones taken out.
      String kept =
          route.config().drop().isEmpty()
              ? unreadable.text()
              : "(not kept, since the route drops fields)";
      return new Incoming(
          Incoming.Kind.REJECTED,
          unreadable.reason(),
          scope,
          hash(unreadable.text()),
          null,
          pass,
          page,
          unreadable.line(),
          spool.addText(quoted(kept)));
    }
    RawRecord fields =
        entry instanceof Entry.Listed listed ? listed.key() : ((Entry.Deleted) entry).key();
    String key = key(fields, scope);
    if (key == null) {
      return withoutKey(dropped.from(fields), scope, 0);
    }
    Cursor cursor = entry instanceof Entry.Deleted ? cursor(fields) : null;
    Incoming.Kind kind =
        entry instanceof Entry.Listed ? Incoming.Kind.LISTED : Incoming.Kind.DELETION;
    return new Incoming(
        kind,
        key,
        scope,
        0,
        cursor == null ? null : cursor.position(),
        pass,
        page,
        0,
        Incoming.NO_TEXT);
  }

  private Incoming record(Entry.Received received, String givenScope, int pass, int page) {
    records++;
    RawRecord record = dropped.from(received.record());
    String scope = partitionFields.isEmpty() ? givenScope : partition(record);
    Cursor cursor = cursor(record);
    if (cursor != null && (highest == null || cursor.compareTo(highest) > 0)) {
      highest = cursor;
    }
    long hash = contentHash.of(record);
    String key = route.hasKey() ? key(record, scope) : KeyText.hex(hash, secondHash.of(record));
    if (key == null) {
      return withoutKey(record, scope, received.line());
    }
    ByteBuffer text = json(record, received.line());
    if (json.hasHalfCharacter()) {
      return rejected(
          record,
          text,
          "a text holds half of a Unicode character, which no warehouse can store. Mend the record"
              + " at its source",
          scope,
          received.line());
    }
    Incoming.Kind kind =
        deletionFlag != null && deletionFlag.isSetIn(received.record())
            ? Incoming.Kind.FLAGGED
            : Incoming.Kind.RECORD;
    return new Incoming(
        kind,
        key,
        scope,
        hash,
        cursor == null ? null : cursor.position(),
        pass,
        page,
        received.line(),
        spool.addText(text));
  }

  private Incoming withoutKey(RawRecord record, String scope, long line) {
    String empty =
        keyFields.stream()
            .filter(field -> field.keyPartIn(record) == null)
            .map(ConfiguredField::written)
            .collect(joining(", "));
    String reason = "the key field " + empty + " is empty. Mend the record at its source";
    return rejected(record, json(record, line), reason, scope, line);
  }

  private Incoming rejected(
      RawRecord record, ByteBuffer text, String reason, String scope, long line) {
    // Half a character has no UTF-8, so only its escape tells such records apart.
    String escaped = json.hasHalfCharacter() ? UTF_8.decode(text).toString() : null;
    return new Incoming(
        Incoming.Kind.REJECTED,
        reason,
        scope,
        escaped == null ? secondHash.of(record) : hash(escaped),
        null,
        0,
        0,
        line,
        spool.addText(escaped == null ? text : quoted(escaped)));
  }

  private static long hash(String text) {
    return Hashing.murmur3_128().hashCharsToLong(text);
  }

  private static ByteBuffer quoted(String text) {
    return UTF_8.encode(TextNode.valueOf(text).toString());
  }

  private @Nullable String key(RawRecord record, String scope) {
    List<@Nullable String> parts = new ArrayList<>(keyFields.size() + 1);
    if (route.config().parent() != null) {
      parts.add(scope);
    }
    for (ConfiguredField field : keyFields) {
      parts.add(field.keyPartIn(record));
    }
    return parts.isEmpty() || parts.contains(null) ? null : KeyText.of(parts);
  }

  private String partition(RawRecord record) {
    List<@Nullable String> parts = new ArrayList<>();
    partitionFields.forEach(field -> parts.add(field.keyPartIn(record)));
    return KeyText.of(parts);
  }

  private @Nullable Cursor cursor(RawRecord record) {
    JsonNode value = cursorField == null ? null : cursorField.in(record);
    if (cursorField == null || value == null || value.isMissingNode() || value.isNull()) {
      return null;
    }
    Cursor cursor = Cursor.of(value, cursorField.reader(), route.zone(), cursorFormat);
    unreadableCursor |= cursor == null && !value.asText().isBlank();
    if (cursor != null && highest != null && cursor.isTime() != highest.isTime()) {
      throw new Failure(
          "%s: the cursor field '%s' holds both times and numbers. If the numbers are times, set incremental.format."
              .formatted(plan.name(), cursorField.written()));
    }
    return cursor;
  }

  private ByteBuffer json(RawRecord record, long line) {
    ByteBuffer text = json.of(record);
    if (text.remaining() > Limits.RECORD_BYTES) {
      throw new Failure(
          Extract.place(plan, line)
              + ": a record is larger than the limit of 16 MB. Leave its large fields out with"
              + " drop.");
    }
    return text;
  }

  /**
   * Refuses an extract of another shape than the route expects. A stream has dead letters instead.
   */
  void checkShape() {
    if (records == 0 || plan.kind() == ExtractPlan.Kind.STREAM) {
      return;
    }
    keyFields.forEach(field -> field.requireSeen(plan.name(), "primary_key"));
    partitionFields.forEach(field -> field.requireSeen(plan.name(), "partition_by"));
    if (cursorField != null) {
      cursorField.requireSeen(plan.name(), "incremental.cursor_field");
      if (highest == null && unreadableCursor) {
        throw new Failure(
            "%s: the cursor field '%s' holds neither times nor numbers. Set incremental.format to its java.time pattern."
                .formatted(plan.name(), cursorField.written()));
      }
    }
  }

  /**
   * With the route's first records, looks for slips in the names that no later check would find.
   */
  void checkNames(RunReport report) {
    if (records == 0) {
      return;
    }
    if (plan.kind() != ExtractPlan.Kind.STREAM) {
      dropped.requireNoSlip(plan.name());
    }
    dropped
        .unseen()
        .forEach(
            name ->
                report.note(
                    plan.name() + ": no record has the field '" + name + "', which drop names."));
    if (deletionFlag != null) {
      deletionFlag
          .field()
          .absence("deletes.flag")
          .ifPresent(absence -> report.note(plan.name() + ": " + absence));
    }
  }

  @Nullable Cursor highestCursor() {
    return highest;
  }
}
