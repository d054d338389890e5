package dev.pannier.load.plan;

import dev.pannier.config.Project;
import dev.pannier.config.SqlIdentifiers;
import dev.pannier.config.Target;
import dev.pannier.config.TargetConfig;
import dev.pannier.shape.FieldRules;
import dev.pannier.values.ColumnType;
import dev.pannier.values.Names;
import dev.pannier.warehouse.Session;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Gathers what shaping needs to know of a target. */
public final class TargetFields {
  private TargetFields() {}

  /**
   * The rules by which a target's fields become columns.
   *
   * @param existing the types of the columns that a user's own table came with
   * @param forbidden the names that the warehouse allows no column
   */
  public static FieldRules of(
      Project project, Target target, Map<String, ColumnType> existing, Set<String> forbidden) {
    TargetConfig config = target.config();

    Set<String> reserved = new HashSet<>(forbidden);
    // A derived column that uses its own name takes that field's place.
    for (Map.Entry<String, String> derive : config.derive().entrySet()) {
      String column = Names.column(derive.getKey());
      if (!SqlIdentifiers.in(derive.getValue()).contains(column)) {
        reserved.add(column);
      }
    }
    Stream.concat(config.lookups().keySet().stream(), Stream.ofNullable(config.surrogateKey()))
        .map(Names::column)
        .forEach(reserved::add);
    return new FieldRules(
        declared(config),
        config.select(),
        config.exclude(),
        config.rename(),
        project.keyFields(project.route(target.route())),
        config.unnest(),
        config.newColumns(),
        SqlIdentifiers.inRulesAndLookups(config),
        reserved,
        existing);
  }

  public static FieldRules of(Project project, LoadPlan plan, Session session) {
    return of(project, plan.target(), plan.foreignColumns(), session.dialect().forbiddenColumns());
  }

  /** The declared types of fields, without those of derived columns. */
  public static Map<String, ColumnType> declared(TargetConfig config) {
    Map<String, ColumnType> declared = new LinkedHashMap<>(config.columns());
    config.derive().keySet().forEach(declared::remove);
    return declared;
  }
}
