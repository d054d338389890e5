package dev.pannier.load;

import dev.pannier.config.TargetConfig;
import dev.pannier.shape.Field;
import dev.pannier.values.Names;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/** Below a record's top level a key may be data, such as an e-mail address, and no log names it. */
final class ColumnNames {
  private ColumnNames() {}

  /** The columns that come from a record's top level, or that configuration names. */
  static List<String> fitForLogs(TargetConfig config, List<Field> fields) {
    List<String> written =
        Stream.of(config.columns().keySet(), config.select(), config.rename().keySet())
            .flatMap(Collection::stream)
            .toList();
    return Stream.concat(
            fields.stream()
                .filter(
                    field ->
                        (config.unnest() == null && field.path().size() == 1)
                            || written.stream().anyMatch(field::isCalled))
                .map(Field::column),
            config.derive().keySet().stream().map(Names::column))
        .distinct()
        .toList();
  }
}
