package dev.pannier.collect;

import dev.pannier.config.ExtractMode;
import dev.pannier.config.JdbcConfig;
import dev.pannier.config.Route;
import dev.pannier.record.RawRecord;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Without a key, a table's row is known by its values, and a delta reads its last rows again. They
 * are known by the columns that the table first had, or a new column would make new rows of them.
 */
final class OriginalColumns {
  private final Set<String> original;
  private List<String> names = List.of();
  private List<String> keptNames = List.of();
  private int[] kept = {};

  OriginalColumns(Route route, ExpectedFields shape) {
    original =
        !concern(route)
            ? Set.of()
            : shape.fields().stream()
                .filter(ExpectedFields.Field::original)
                .map(field -> field.path().get(0))
                .collect(Collectors.toSet());
  }

  static boolean concern(Route route) {
    return !route.hasKey()
        && route.cursorField() != null
        && route.extract() == ExtractMode.DELTA
        && route.config().source() instanceof JdbcConfig;
  }

  /** The part of the record that identifies it. */
  RawRecord of(RawRecord record) {
    if (original.isEmpty()) {
      return record;
    }
    if (!record.hasNames(names)) {
      names = record.names();
      kept =
          IntStream.range(0, names.size())
              .filter(position -> original.contains(names.get(position)))
              .toArray();
      keptNames = IntStream.of(kept).mapToObj(names::get).toList();
    }
    return kept.length == names.size()
        ? record
        : new RawRecord(keptNames, IntStream.of(kept).mapToObj(record.values()::get).toList());
  }
}
