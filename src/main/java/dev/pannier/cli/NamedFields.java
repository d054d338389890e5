package dev.pannier.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.pannier.config.Route;
import dev.pannier.error.Suggestions;
import dev.pannier.record.RawRecord;
import dev.pannier.shape.FieldPath;
import dev.pannier.source.Source;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** Holds the fields that a route cannot do without against a sample of its source. */
final class NamedFields {
  private record Named(String key, String field) {}

  private NamedFields() {}

  /** A sentence for each field that no sampled record has. */
  static List<String> missingFrom(Source.Sample sample, Route route) {
    List<RawRecord> records = recordsOrColumns(sample);
    List<String> present =
        records.stream().flatMap(record -> record.names().stream()).distinct().toList();
    return of(route)
        .filter(named -> !present.isEmpty())
        .filter(named -> records.stream().allMatch(one -> FieldPath.find(named.field, one) == null))
        .map(
            named ->
                "The source has no field '%s', which %s names. %s"
                    .formatted(named.field, named.key, remedy(named.field, present)))
        .toList();
  }

  private static String remedy(String field, List<String> present) {
    String hint = Suggestions.hint(field, present).strip();
    return hint.isEmpty() ? "pannier preview shows the fields that it has." : hint;
  }

  /** A table or query without rows still has its columns. */
  private static List<RawRecord> recordsOrColumns(Source.Sample sample) {
    List<String> columns = sample.spelling().fields();
    List<JsonNode> nulls = Collections.nCopies(columns.size(), NullNode.getInstance());
    return sample.records().isEmpty() ? List.of(new RawRecord(columns, nulls)) : sample.records();
  }

  private static Stream<Named> of(Route route) {
    return Stream.of(
            route.config().primaryKey().stream().map(field -> new Named("primary_key", field)),
            Stream.ofNullable(route.cursorField()).map(field -> new Named("cursor_field", field)),
            route.config().partitionBy().stream().map(field -> new Named("partition_by", field)))
        .flatMap(named -> named);
  }
}
