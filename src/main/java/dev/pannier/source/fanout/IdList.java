package dev.pannier.source.fanout;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pannier.collect.Extract;
import dev.pannier.io.Json;
import dev.pannier.io.JsonSpool;
import dev.pannier.record.Entry;
import dev.pannier.source.polled.Receiver;
import dev.pannier.warehouse.BulkWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The IDs that a list gave, in scratch space until the warehouse compares them. */
final class IdList implements Receiver, AutoCloseable {

  private final Function<JsonNode, @Nullable FetchKey> keyOf;
  private final Extract extract;
  private final JsonSpool listed;
  private long page;
  private long listedInPass;
  private boolean anyElement;
  private boolean anyId;
  private boolean anyMarker;

  IdList(Path scratch, Extract extract, Function<JsonNode, @Nullable FetchKey> keyOf) {
    this.keyOf = keyOf;
    this.extract = extract;
    this.listed = new JsonSpool(scratch);
  }

  @Override
  public void nextPage() {
    page++;
  }

  @Override
  public void nextPass() {
    listedInPass = 0;
  }

  @Override
  public void value(JsonNode element) {
    anyElement = true;
    FetchKey key = keyOf.apply(element);
    if (key == null) {
      String reason = "this element of the list has no ID. Mend it at its source";
      extract.add(List.of(new Entry.Unreadable(element.toString(), reason, 0)));
    } else {
      extract.checkSize(++listedInPass);
      anyId = true;
      anyMarker |= key.marker() != null;
      if (!extract.erased().hasListedId(key.scope())) {
        listed.add(Json.array().add(page).add(key.toJson()));
      }
    }
  }

  boolean lacksIds() {
    return anyElement && !anyId;
  }

  boolean lacksMarkers() {
    return anyElement && !anyMarker;
  }

  FetchKey at(long place) {
    return FetchKey.of(listed.get(place).get(1));
  }

  /** Writes the rows of {@link ListedIds}. */
  void writeTo(BulkWriter writer) {
    for (long place : listed.places()) {
      JsonNode stored = listed.get(place);
      FetchKey key = FetchKey.of(stored.get(1));
      writer.row(place, stored.get(0).longValue(), key.scope(), key.marker());
    }
  }

  @Override
  public void close() {
    listed.close();
  }
}
