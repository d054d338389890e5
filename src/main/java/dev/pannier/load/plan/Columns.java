package dev.pannier.load.plan;

import dev.pannier.config.TargetConfig;
import dev.pannier.record.Field;
import dev.pannier.values.Names;
import dev.pannier.warehouse.Column;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Finds a target's columns by name. */
public final class Columns {
  private Columns() {}

  public static Optional<Column> find(List<Column> columns, String name) {
    return columns.stream().filter(column -> column.name().equals(name)).findFirst();
  }

  /** The name under which a table keeps a lookup's input that it would otherwise leave out. */
  public static String hiddenInput(String input) {
    return Names.fit("_lookup_" + input);
  }

  /** The column in which a table has a lookup's input. */
  public static Optional<Column> lookupInput(List<Column> columns, String name) {
    return find(columns, hiddenInput(name)).or(() -> find(columns, name));
  }

  /**
   * The columns that come from a record's top level, or that configuration names. Further down a
   * key may be data, such as an e-mail address, and no log names it.
   */
  public static List<String> fitForLogs(TargetConfig config, List<Field> fields) {
    List<String> written =
        Stream.of(config.columns().keySet(), config.select(), config.rename().keySet())
            .flatMap(Collection::stream)
            .toList();
    Predicate<Field> isTopLevel = field -> config.unnest() == null && field.path().size() == 1;
    Stream<String> ofFields =
        fields.stream()
            .filter(isTopLevel.or(field -> written.stream().anyMatch(field::isCalled)))
            .map(Field::column);
    Stream<String> derived = config.derive().keySet().stream().map(Names::column);
    return Stream.concat(ofFields, derived).distinct().toList();
  }
}
