package dev.pannier.collect;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pannier.record.RawRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Keeps some top-level fields of record after record. Each list of names is judged only once. */
final class Projection {
  private final Predicate<String> keeps;
  private List<String> names = List.of();
  private List<String> keptNames = List.of();
  private int[] kept = {};

  Projection(Predicate<String> keeps) {
    this.keeps = keeps;
  }

  RawRecord of(RawRecord record) {
    if (!record.hasNames(names)) {
      names = record.names();
      kept =
          IntStream.range(0, names.size())
              .filter(position -> keeps.test(names.get(position)))
              .toArray();
      keptNames = IntStream.of(kept).mapToObj(names::get).toList();
    }
    if (kept.length == names.size()) {
      return record;
    }
    List<JsonNode> values = new ArrayList<>(kept.length);
    for (int position : kept) {
      values.add(record.values().get(position));
    }
    return new RawRecord(keptNames, values);
  }
}
