package dev.pannier.mend;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pannier.collect.Redaction;
import dev.pannier.config.Route;
import dev.pannier.io.Json;
import dev.pannier.record.RawRecord;
import dev.pannier.state.ExtractStore;
import dev.pannier.state.UndoneStore;
import dev.pannier.values.Names;
import dev.pannier.values.Spelling;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One version of a record.
 *
 * @param change as in the PSA's `_change`
 * @param at when it began
 * @param file null unless it came in one
 * @param undoneBy the run that took it back, if one did
 * @param fields those that differ from the version before it
 */
public record RecordVersion(
    String key,
    String change,
    Instant at,
    long runId,
    @Nullable String file,
    @Nullable Long undoneBy,
    List<FieldChange> fields) {

  /** A nested field is named with dots. One that is absent is a JSON null. */
  public record FieldChange(String name, JsonNode from, JsonNode to) {}

  /** Shows no field that the route has since come to drop or mask. */
  static List<RecordVersion> all(Route route, ErasedRecords records) {
    String columns =
        "select p._key, p._change, p._version_at, p._run_id, %s, cast(p._record as text), %s,"
            + " p._seq from ";
    String stored =
        columns.formatted("e.file, cast(null as bigint)", "e.spelling")
            + "(select * %s) p left join %s e on e.extract_id = p._extract"
                .formatted(
                    records.fromPsa(), new ExtractStore(records.session(), route.name()).origins());
    String undone =
        new UndoneStore(records.session(), route.name())
            .withFiles()
            .map(
                rows ->
                    " union all "
                        + columns.formatted("p.file, p._undone_by", "null")
                        + rows
                        + " p where "
                        + records.hasKey())
            .orElse("");
    Redaction redaction = Redaction.of(route);
    List<RecordVersion> versions = new ArrayList<>();
    Map<String, Map<String, Named>> newest = new HashMap<>();
    records.session().stream(
        stored + undone + " order by 1, 9",
        row -> {
          String key = row.text(1);
          String json = row.textOrNull(7);
          String written = row.textOrNull(8);
          Long undoneBy = row.textOrNull(6) == null ? null : row.number(6);
          List<FieldChange> changes = List.of();
          if (json != null) {
            Spelling spelling =
                written == null ? Spelling.json(route.zone()) : Spelling.fromJson(written);
            Map<String, Named> values = new LinkedHashMap<>();
            flatten(
                "",
                redaction
                    .apply(RawRecord.of((ObjectNode) Json.parse(json)), () -> spelling)
                    .toObject(),
                values);
            changes = differences(newest.getOrDefault(key, Map.of()), values);
            if (undoneBy == null && !row.text(2).equals("older")) {
              newest.put(key, values);
            }
          }
          versions.add(
              new RecordVersion(
                  key,
                  row.text(2),
                  row.time(3),
                  row.number(4),
                  row.textOrNull(5),
                  undoneBy,
                  changes));
        });
    return versions;
  }

  private record Named(String name, JsonNode json) {}

  /** The case and spacing of a header do not count, unless they tell two fields apart. */
  private static void flatten(String prefix, JsonNode object, Map<String, Named> into) {
    for (Map.Entry<String, JsonNode> field : object.properties()) {
      String name = prefix + field.getKey();
      if (field.getValue().isObject()) {
        flatten(name + ".", field.getValue(), into);
      } else {
        into.put(
            into.containsKey(Names.loose(name)) ? "=" + name : Names.loose(name),
            new Named(name, field.getValue()));
      }
    }
  }

  private static List<FieldChange> differences(
      Map<String, Named> before, Map<String, Named> after) {
    Map<String, Named> all = new LinkedHashMap<>(after);
    before.forEach(all::putIfAbsent);
    return all.entrySet().stream()
        .map(
            field ->
                new FieldChange(
                    field.getValue().name(),
                    json(before.get(field.getKey())),
                    json(after.get(field.getKey()))))
        .filter(change -> !change.from().equals(change.to()))
        .toList();
  }

  private static JsonNode json(@Nullable Named value) {
    return value == null ? NullNode.getInstance() : value.json();
  }
}
