package dev.pannier.load;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pannier.config.Strategy;
import dev.pannier.config.Target;
import dev.pannier.config.TargetConfig;
import dev.pannier.io.Json;
import dev.pannier.record.TableName;
import dev.pannier.shape.Field;
import dev.pannier.shape.NewColumns;
import dev.pannier.values.ColumnType;
import dev.pannier.values.Names;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a target's table was made from.
 *
 * @param definition the configuration on which loaded rows depend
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
record TargetModel(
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
  static String definitionOf(Target target) {
    TargetConfig config = target.config();
    ObjectNode definition = Json.object();
    config.select().stream().sorted().forEach(definition.putArray("select")::add);
    config.exclude().stream().sorted().forEach(definition.putArray("exclude")::add);
    config.ignore().stream().sorted().forEach(definition.putArray("ignore")::add);
    new TreeMap<>(config.rename()).forEach(definition.putObject("rename")::put);
    ObjectNode derive = definition.putObject("derive");
    new TreeMap<>(config.derive())
        .forEach(
            (column, sql) ->
                derive
                    .putArray(column)
                    .add(sql)
                    .add(Objects.toString(config.columns().get(column), null)));
    ObjectNode lookups = definition.putObject("lookups");
    new TreeMap<>(config.lookups())
        .forEach(
            (column, lookup) ->
                new TreeMap<>(lookup.match())
                    .forEach(
                        lookups
                                .putObject(column)
                                .put("target", lookup.target())
                                .put("at", lookup.at())
                                .putObject("match")
                            ::put));
    return definition
        .put("where", config.where())
        .put("surrogate_key", config.surrogateKey())
        .put("unnest", config.unnest())
        .put("period", SnapshotStrategy.periodOf(target).name())
        .put("ignores_new_columns", config.newColumns() == NewColumns.IGNORE)
        .toString();
  }

  /** What a record must meet to be loaded at all. */
  static List<String> conditionsOf(Target target) {
    TargetConfig config = target.config();
    return Stream.of(
            config.check().stream().map(Rule::check),
            Stream.ofNullable(config.require()).map(Rule::require),
            config.lookups().entrySet().stream()
                .filter(lookup -> lookup.getValue().missing() == TargetConfig.Lookup.Missing.WAIT)
                .map(lookup -> Rule.lookup(lookup.getKey())))
        .flatMap(rules -> rules.map(Rule::name))
        .sorted()
        .toList();
  }

  /** Whether the target now has a condition that its loaded rows were never held to. */
  boolean lacksConditionOf(Target target) {
    return conditions != null && !conditions.containsAll(conditionsOf(target));
  }

  /** Format 1 found no elements where the path of `unnest` led through an array. */
  boolean mayLackNestedElements() {
    return provenance == null
        && fields.isEmpty()
        && defined("unnest").filter(Names::mayBeNested).isPresent();
  }

  /** The same table, as a configuration that asks for no other rows describes it. */
  TargetModel confirmedBy(Target target, ConfigurationVersion confirmed) {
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

  /** A key of the definition that holds a text, such as `unnest`. */
  Optional<String> defined(String key) {
    return Optional.ofNullable(Json.parse(definition).path(key).textValue());
  }

  /** The target whose keys a lookup's column holds. */
  Optional<String> lookedUpBy(String column) {
    return Json.parse(definition)
        .path("lookups")
        .propertyStream()
        .filter(lookup -> Names.column(lookup.getKey()).equals(Names.column(column)))
        .map(lookup -> TableName.parse(lookup.getValue().path("target").asText()).toString())
        .findFirst();
  }

  boolean hasSameLookup(String column, Target target) {
    JsonNode loaded = Json.parse(definition).path("lookups");
    JsonNode configured = Json.parse(definitionOf(target)).path("lookups");
    return configured
        .propertyStream()
        .anyMatch(
            lookup ->
                Names.column(lookup.getKey()).equals(column)
                    && lookup.getValue().equals(loaded.get(lookup.getKey())));
  }

  static String declaredBy(Target target) {
    return new TreeMap<>(target.config().columns()).toString();
  }

  ObjectNode toJson() {
    ObjectNode json =
        Json.object()
            .put("strategy", strategy.name())
            .put("definition", definition)
            .put("declared", declared)
            .put("require", require)
            .put("adopted", adopted)
            .put("key_base", keyBase)
            .put("ends_empty", endsEmpty);
    if (conditions != null) {
      conditions.forEach(json.putArray("conditions")::add);
    }
    if (provenance != null) {
      json.set("provenance", provenance.toJson());
    }
    ownColumns.forEach(json.putArray("own_columns")::add);
    ObjectNode seen = json.putObject("dimensions");
    dimensions.forEach((name, loadedAt) -> seen.put(name, loadedAt.toString()));
    ArrayNode stored = json.putArray("fields");
    for (Field field : fields) {
      ObjectNode entry =
          stored
              .addObject()
              .put("column", field.column())
              .put("plain_column", field.plainColumn())
              .put("digits", field.digits())
              .put("seen_in", field.seenIn())
              .put("typed_in", field.typedIn());
      field.path().forEach(entry.putArray("path")::add);
      ColumnType type = field.type();
      if (type != null) {
        entry
            .putArray("type")
            .add(type.kind().name())
            .add(type.precision())
            .add(type.scale())
            .add(type.nativeName());
      }
    }
    return json;
  }

  static TargetModel fromJson(JsonNode json) {
    Map<String, Instant> dimensions = new HashMap<>();
    json.path("dimensions")
        .properties()
        .forEach(seen -> dimensions.put(seen.getKey(), Instant.parse(seen.getValue().asText())));
    return new TargetModel(
        Strategy.valueOf(json.path("strategy").asText()),
        json.path("definition").asText(),
        json.path("declared").asText(),
        json.path("require").asText(),
        json.path("fields").valueStream().map(TargetModel::field).toList(),
        texts(json.path("own_columns")),
        json.path("adopted").asBoolean(),
        dimensions,
        json.path("key_base").asLong(),
        json.has("conditions") ? texts(json.path("conditions")) : null,
        json.has("provenance") ? ConfigurationVersion.fromJson(json.path("provenance")) : null,
        json.path("ends_empty").asBoolean());
  }

  private static Field field(JsonNode json) {
    JsonNode type = json.path("type");
    return new Field(
        texts(json.path("path")),
        json.path("column").asText(),
        json.path("plain_column").asText(),
        type.isMissingNode()
            ? null
            : new ColumnType(
                ColumnType.Kind.valueOf(type.path(0).asText()),
                type.path(1).asInt(),
                type.path(2).asInt(),
                type.path(3).asText()),
        json.path("digits").asInt(),
        json.path("seen_in").asLong(),
        json.path("typed_in").asLong());
  }

  private static List<String> texts(JsonNode array) {
    return array.valueStream().map(JsonNode::asText).toList();
  }
}
