package dev.pannier.app;

import static java.util.Objects.requireNonNull;

import dev.pannier.config.DestinationConfig;
import dev.pannier.config.Project;
import dev.pannier.config.Target;
import dev.pannier.error.Plural;
import dev.pannier.error.Suggestions;
import dev.pannier.publish.Destination;
import dev.pannier.record.TableName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Finds what is wrong with a project's destinations before anything is published. */
public record DestinationChecks(Engine engine) {

  private Project project() {
    return engine.project();
  }

  /** Refuses a configuration that would publish less than it says. It connects to nothing. */
  public void requireValid() {
    Map<String, DestinationConfig> destinations = project().settings().destinations();
    for (Target target : project().targets()) {
      if (!target.config().partitionBy().isEmpty()
          && destinations.values().stream()
              .noneMatch(each -> each.iceberg() != null && each.takes(target.name()))
          && project().unset().stream().noneMatch(variable -> variable.isUnder("destinations"))) {
        throw project()
            .route(target.route())
            .error(
                "targets",
                "partition_by of %s is for its table in a lake, and no iceberg destination takes this target. Add one under destinations, or remove it."
                    .formatted(target.name()));
      }
    }
    destinations.forEach(
        (name, config) -> {
          if (project().unset().stream()
              .noneMatch(variable -> variable.isUnder("destinations", name))) {
            requireMatches(name, config);
            requireDistinctNames(name, config);
          }
        });
  }

  /** A glob may be meant for targets to come, as long as the destination takes any. */
  private void requireMatches(String name, DestinationConfig config) {
    List<String> unmatched = unmatched(config);
    for (String glob : unmatched) {
      if (!glob.contains("*") || unmatched.equals(config.tables())) {
        throw project()
            .settingsError(
                List.of("destinations", name, "tables"),
                "'%s' matches no target. %s"
                    .formatted(glob, Suggestions.nearest(glob, targetNames().toList())));
      }
    }
  }

  private List<String> unmatched(DestinationConfig config) {
    return config.tables().stream()
        .filter(glob -> targetNames().noneMatch(target -> DestinationConfig.matches(glob, target)))
        .toList();
  }

  private Stream<String> targetNames() {
    return project().targets().stream().map(Target::name);
  }

  private void requireDistinctNames(String name, DestinationConfig config) {
    Map<String, String> taken = new HashMap<>();
    try (Destination destination = new Destinations(engine).make(name)) {
      for (String target : targetNames().filter(config::takes).toList()) {
        String there = destination.nameOf(TableName.parse(target));
        String other = taken.put(there, target);
        if (other != null) {
          throw project()
              .settingsError(
                  List.of("destinations", name),
                  "the targets %s and %s would both be the table %s in %s. Rename one, or leave it out of tables."
                      .formatted(other, target, there, name));
        }
      }
    }
  }

  /** Tries a destination, and says what it takes. */
  public String check(String name) {
    var unused = engine.camelRoutes().context();
    DestinationConfig config = requireNonNull(project().settings().destinations().get(name));
    List<TableName> taken = targetNames().filter(config::takes).map(TableName::parse).toList();
    try (Destination destination = new Destinations(engine).make(name)) {
      destination.check(taken);
    }
    List<String> unmatched = unmatched(config);
    return "takes "
        + Plural.count(taken.size(), "target")
        + (unmatched.isEmpty() ? "" : "; none matches " + String.join(", ", unmatched));
  }
}
