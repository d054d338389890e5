package dev.pannier.load;

import dev.pannier.config.TargetConfig;
import dev.pannier.shape.Field;
import dev.pannier.shape.Names;
import java.util.List;
import java.util.stream.Stream;

/** Below a record's top level a key may be data, such as an e-mail address, and no log names it. */
final class ColumnNames {
  private ColumnNames() {}

  /** The columns that configuration names, or that come from a record's top level. */
  static List<String> fitForLogs(TargetConfig config, List<Field> fields) {
    return Stream.concat(
            fields.stream()
                .filter(field -> config.unnest() == null && field.path().size() == 1)
                .map(Field::column),
            Stream.of(config.columns().keySet(), config.select(), config.derive().keySet())
                .flatMap(names -> names.stream().map(Names::column)))
        .distinct()
        .toList();
  }
}
