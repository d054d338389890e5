package dev.pannier.collect;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pannier.config.Route;
import dev.pannier.io.Json;
import dev.pannier.record.RawRecord;
import dev.pannier.state.ExtractStore;
import dev.pannier.state.Mark;
import dev.pannier.state.MarkStore;
import dev.pannier.state.RouteStore;
import dev.pannier.values.Spelling;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import java.util.List;

/**
 * The fields that the next extract is expected to have: a table's columns, or those that every
 * earlier JSON record had. It is stored with each extract that changes it.
 */
record ExpectedFields(List<ExpectedFields.Field> fields) {
  static final ExpectedFields NONE = new ExpectedFields(List.of());

  private static final int STORED_RECORDS = 1000;
  private static final int STORED_BYTES = 16 << 20;

  /**
   * @param original whether the route's first extract had it
   */
  record Field(List<String> path, boolean hadValues, boolean original) {}

  /** The route's shape. Where none is on record, its newest stored records show it. */
  static ExpectedFields read(Session session, Route route) {
    MarkStore marks = new MarkStore(session, route.name());
    String stored = marks.get(Mark.EXPECTED_FIELDS);
    if (stored != null) {
      return new ExpectedFields(
          Json.parse(stored).valueStream().map(ExpectedFields::field).toList());
    }
    long lastSeq = new RouteStore(session, route).position().lastSeq();
    if (lastSeq == 0) {
      return NONE;
    }
    long records =
        Math.min(
            STORED_RECORDS,
            1 + STORED_BYTES / (1 + new ExtractStore(session, route.name()).largestRecordAfter(0)));
    FieldCounts census = new FieldCounts(route, NONE);
    session.stream(
        "select _record from %s where not _deleted and _seq > %d order by _seq desc limit %d"
            .formatted(Sql.quote(route.psa()), lastSeq - 100L * STORED_RECORDS, records),
        row -> census.add(RawRecord.of((ObjectNode) Json.parse(row.text(1)))));
    return census.shape(Spelling.json(route.zone()), true);
  }

  private static Field field(JsonNode stored) {
    return new Field(
        stored.path("path").valueStream().map(JsonNode::asText).toList(),
        stored.path("had_values").asBoolean(),
        stored.path("original").asBoolean());
  }

  List<List<String>> paths() {
    return fields.stream().map(Field::path).toList();
  }

  String toJson() {
    ArrayNode json = Json.array();
    for (Field field : fields) {
      ObjectNode stored =
          json.addObject().put("had_values", field.hadValues()).put("original", field.original());
      field.path().forEach(stored.putArray("path")::add);
    }
    return json.toString();
  }
}
