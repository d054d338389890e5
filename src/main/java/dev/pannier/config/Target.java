package dev.pannier.config;

import static java.util.Objects.requireNonNullElse;

import dev.pannier.record.TableName;
import java.util.List;

/** A table that a route loads, with its strategy settled. */
public record Target(String route, TableName table, Strategy strategy, TargetConfig config) {
  public String name() {
    return table.toString();
  }

  /** How long each period of a snapshot is. */
  public TargetConfig.Period period() {
    return requireNonNullElse(config.period(), TargetConfig.Period.DAY);
  }

  /** The names of the targets that this one looks up. */
  public List<String> dimensions() {
    return config.lookups().values().stream()
        .map(lookup -> TableName.parse(lookup.target()).toString())
        .distinct()
        .toList();
  }
}
