package dev.pannier.state;

import dev.pannier.config.Target;
import dev.pannier.config.TargetConfig;
import dev.pannier.record.TableName;
import dev.pannier.values.Names;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The configuration on which a target's loaded rows depend. Its JSON is stored and compared as
 * text, so any change to that, even in order, loads every table again.
 *
 * @param derive each column's SQL, and its declared type or null
 */
public record TargetDefinition(
    List<String> select,
    List<String> exclude,
    List<String> ignore,
    Map<String, String> rename,
    Map<String, List<@Nullable String>> derive,
    Map<String, Lookup> lookups,
    @Nullable String where,
    @Nullable String surrogateKey,
    @Nullable String unnest,
    TargetConfig.Period period,
    boolean ignoresNewColumns) {
  public record Lookup(String target, @Nullable String at, Map<String, String> match) {
    static Lookup of(TargetConfig.Lookup lookup) {
      return new Lookup(lookup.target(), lookup.at(), new TreeMap<>(lookup.match()));
    }
  }

  public static TargetDefinition of(Target target) {
    TargetConfig config = target.config();
    Map<String, List<@Nullable String>> derive = new TreeMap<>();
    for (Map.Entry<String, String> column : config.derive().entrySet()) {
      String type = Objects.toString(config.columns().get(column.getKey()), null);
      derive.put(column.getKey(), Arrays.asList(column.getValue(), type));
    }
    Map<String, Lookup> lookups = new TreeMap<>();
    config.lookups().forEach((column, lookup) -> lookups.put(column, Lookup.of(lookup)));
    return new TargetDefinition(
        config.select().stream().sorted().toList(),
        config.exclude().stream().sorted().toList(),
        config.ignore().stream().sorted().toList(),
        new TreeMap<>(config.rename()),
        derive,
        lookups,
        config.where(),
        config.surrogateKey(),
        config.unnest(),
        target.period(),
        config.ignoresNewColumns());
  }

  /** The lookup that fills a column. */
  public Optional<Map.Entry<String, Lookup>> lookup(String column) {
    return lookups.entrySet().stream()
        .filter(lookup -> Names.column(lookup.getKey()).equals(column))
        .findFirst();
  }

  /** The same, looking up a renamed target. */
  TargetDefinition lookingUp(TableName dimension, UnaryOperator<String> nameByColumn) {
    Map<String, Lookup> renamed = new TreeMap<>(lookups);
    renamed.replaceAll(
        (column, lookup) ->
            TableName.parse(lookup.target).equals(dimension)
                ? new Lookup(nameByColumn.apply(column), lookup.at, lookup.match)
                : lookup);
    return new TargetDefinition(
        select,
        exclude,
        ignore,
        rename,
        derive,
        renamed,
        where,
        surrogateKey,
        unnest,
        period,
        ignoresNewColumns);
  }
}
