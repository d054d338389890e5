package dev.pannier.state;

import dev.pannier.config.Strategy;
import dev.pannier.config.Target;
import dev.pannier.config.TargetConfig;
import dev.pannier.record.Field;
import dev.pannier.record.TableName;
import dev.pannier.values.Names;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a target's table was made from, as it is stored with the checkpoint.
 *
 * @param definition the JSON of its {@link TargetDefinition}
 * @param declared the declared types, whose change needs only an ALTER
 * @param require the condition that the loaded rows met, or empty
 * @param ownColumns the columns that Pannier added, and so may alter or drop
 * @param adopted whether the table was there before Pannier
 * @param dimensions for each target that is looked up, the load of it that our rows have seen
 * @param keyBase what is added to a PSA's sequence number to give a surrogate key
 * @param conditions those that the loaded rows met; null in format 1, which did not keep them
 * @param provenance null in format 1
 * @param endsEmpty whether the load left the last period of a snapshot without a row
 */
public record TargetModel(
    Strategy strategy,
    String definition,
    String declared,
    String require,
    List<Field> fields,
    List<String> ownColumns,
    boolean adopted,
    Map<String, Instant> dimensions,
    long keyBase,
    @Nullable List<String> conditions,
    @Nullable ConfigurationVersion provenance,
    boolean endsEmpty) {
  public static String definitionOf(Target target) {
    return StoredJson.write(TargetDefinition.of(target));
  }

  /** What a record must meet to be loaded at all. */
  public static List<String> conditionsOf(Target target) {
    TargetConfig config = target.config();
    return Stream.of(
            config.check().stream().map(sql -> "check: " + sql),
            Stream.ofNullable(config.require()).map(sql -> "require: " + sql),
            config.lookups().entrySet().stream()
                .filter(lookup -> lookup.getValue().missing() == TargetConfig.Lookup.Missing.WAIT)
                .map(lookup -> "lookups: " + lookup.getKey()))
        .flatMap(Function.identity())
        .sorted()
        .toList();
  }

  /** Whether the target now has a condition that its loaded rows were never held to. */
  public boolean lacksConditionOf(Target target) {
    return conditions != null && !conditions.containsAll(conditionsOf(target));
  }

  /** Format 1 found no elements where the path of `unnest` led through an array. */
  public boolean mayLackNestedElements() {
    if (provenance != null || !fields.isEmpty()) {
      return false;
    }
    String unnest = defined().unnest();
    return unnest != null && Names.mayBeNested(unnest);
  }

  /** The same table, as a configuration that asks for no other rows describes it. */
  public TargetModel confirmedBy(Target target, ConfigurationVersion confirmed) {
    return new TargetModel(
        strategy,
        definition,
        declared,
        require,
        fields,
        ownColumns,
        adopted,
        dimensions,
        keyBase,
        conditionsOf(target),
        confirmed,
        endsEmpty);
  }

  /**
   * The same table, after a target that it may look up was renamed.
   *
   * @param spelling how the configuration now writes that name, in the lookup of each column
   */
  public TargetModel lookingUp(
      TableName dimension, TableName renamed, UnaryOperator<String> spelling) {
    TargetDefinition defined = defined().lookingUp(dimension, spelling);
    if (defined.equals(defined())) {
      return this;
    }
    Map<String, Instant> seen = new HashMap<>(dimensions);
    Optional.ofNullable(seen.remove(dimension.toString()))
        .ifPresent(time -> seen.put(renamed.toString(), time));
    return new TargetModel(
        strategy,
        StoredJson.write(defined),
        declared,
        require,
        fields,
        ownColumns,
        adopted,
        seen,
        keyBase,
        conditions,
        provenance,
        endsEmpty);
  }

  public TargetDefinition defined() {
    return StoredJson.read(definition, TargetDefinition.class);
  }

  public static String declaredBy(Target target) {
    return new TreeMap<>(target.config().columns()).toString();
  }

  public TargetModel with(List<Field> others) {
    return new TargetModel(
        strategy,
        definition,
        declared,
        require,
        others,
        ownColumns,
        adopted,
        dimensions,
        keyBase,
        conditions,
        provenance,
        endsEmpty);
  }
}
