package dev.pannier.collect;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pannier.config.ExtractMode;
import dev.pannier.config.JdbcConfig;
import dev.pannier.config.Route;
import dev.pannier.io.Json;
import dev.pannier.record.RawRecord;
import dev.pannier.state.ExtractStore;
import dev.pannier.state.Mark;
import dev.pannier.state.MarkStore;
import dev.pannier.state.RouteStore;
import dev.pannier.state.StoredJson;
import dev.pannier.values.Spelling;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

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

  /** Where none are on record, the route's newest stored records show them. */
  static ExpectedFields read(Session session, Route route) {
    return read(session, route, new MarkStore(session, route.name()).get(Mark.EXPECTED_FIELDS));
  }

  static ExpectedFields read(Session session, Route route, @Nullable String stored) {
    if (stored != null) {
      return new ExpectedFields(List.of(StoredJson.read(stored, Field[].class)));
    }
    long lastSeq = new RouteStore(session, route).position().lastSeq();
    if (lastSeq == 0) {
      return NONE;
    }
    long largest = new ExtractStore(session, route.name()).largestRecordAfter(0);
    long records = Math.min(STORED_RECORDS, 1 + STORED_BYTES / (1 + largest));
    FieldCounts counts = new FieldCounts(route, NONE);
    session.stream(
        "select _record from %s where not _deleted and _seq > %d order by _seq desc limit %d"
            .formatted(Sql.quote(route.psa()), lastSeq - 100L * STORED_RECORDS, records),
        row -> counts.add(RawRecord.of((ObjectNode) Json.parse(row.text(1)))));
    return counts.expectedNext(Spelling.json(route.zone()), true);
  }

  List<List<String>> paths() {
    return fields.stream().map(Field::path).toList();
  }

  /**
   * Without a key, a table's row is known by its values, and a delta reads its last rows again.
   * They are known by the columns that the table first had, or a new column would make new rows.
   */
  static boolean originalsIdentifyRows(Route route) {
    return !route.hasKey()
        && route.cursorField() != null
        && route.extract() == ExtractMode.DELTA
        && route.config().source() instanceof JdbcConfig;
  }

  /** What takes from a record the part that identifies it. */
  UnaryOperator<RawRecord> identifyingPart(Route route) {
    Set<String> original =
        fields.stream()
            .filter(Field::original)
            .map(field -> field.path().get(0))
            .collect(Collectors.toSet());
    return originalsIdentifyRows(route) && !original.isEmpty()
        ? new Projection(original::contains)::of
        : UnaryOperator.identity();
  }
}
