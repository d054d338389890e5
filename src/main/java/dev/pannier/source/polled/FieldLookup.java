package dev.pannier.source.polled;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.pannier.record.RawRecord;
import dev.pannier.shape.FieldPath;
import dev.pannier.values.Keys;
import dev.pannier.values.Spelling;
import org.jspecify.annotations.Nullable;

/** Finds a field that the configuration names, in a listed object or a parent's record. */
public final class FieldLookup {
  private FieldLookup() {}

  /** The value, or a missing node. */
  public static JsonNode find(RawRecord record, String written) {
    int exact = record.names().indexOf(written);
    if (exact >= 0) {
      return record.values().get(exact);
    }
    FieldPath path = FieldPath.find(written, record);
    return path == null ? JsonNodeFactory.instance.missingNode() : path.valueIn(record);
  }

  /** The one text for all spellings of a value, or null if it is empty. */
  public static @Nullable String canonical(JsonNode value, Spelling spelling) {
    return Keys.canonical(value, () -> spelling.reader(""));
  }
}
