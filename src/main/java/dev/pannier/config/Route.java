package dev.pannier.config;

import static java.util.Objects.requireNonNullElse;

import dev.pannier.config.bind.YamlFile;
import dev.pannier.error.UsageFailure;
import dev.pannier.record.TableName;
import dev.pannier.values.ColumnType;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A source and its targets, with the defaults settled.
 *
 * @param extract delta while it is undecided, so that no file supersedes another
 * @param zone the zone of times that carry none
 * @param maskKey the project's
 */
public record Route(
    String name,
    RouteConfig config,
    ExtractMode extract,
    ZoneId zone,
    List<Target> targets,
    @Nullable String maskKey,
    YamlFile file) {
  static Route of(String name, RouteConfig config, Settings settings, YamlFile file) {
    if (!config.mask().isEmpty() && settings.maskKey() == null) {
      throw file.error(
          List.of("mask"),
          "mask needs mask_key in config/pannier.yaml: a long random text, such as ${MASK_KEY}");
    }
    ExtractMode extract = config.extract();
    if (extract == null || extract == ExtractMode.UNDECIDED) {
      extract =
          config.source().isPolled() && config.incremental() == null && config.parent() == null
              ? ExtractMode.FULL
              : ExtractMode.DELTA;
    }
    List<Target> targets = new ArrayList<>();
    Map<String, TargetConfig> written =
        config.targets().isEmpty() ? Map.of(name, TargetConfig.DEFAULT) : config.targets();
    for (Map.Entry<String, TargetConfig> entry : written.entrySet()) {
      try {
        Strategy strategy = strategy(config, extract, entry.getValue());
        Target target =
            new Target(name, TableName.parse(entry.getKey()), strategy, entry.getValue());
        check(config, target);
        targets.add(target);
      } catch (IllegalArgumentException e) {
        throw file.error(
            List.of("targets", entry.getKey(), "strategy"), String.valueOf(e.getMessage()));
      }
    }
    ZoneId zone = requireNonNullElse(config.source().timezone(), settings.timezone());
    return new Route(name, config, extract, zone, List.copyOf(targets), settings.maskKey(), file);
  }

  private static Strategy strategy(RouteConfig route, ExtractMode extract, TargetConfig target) {
    if (target.strategy() != null) {
      return target.strategy();
    }
    if (target.unnest() != null) {
      return Strategy.MIRROR;
    }
    if (target.surrogateKey() != null) {
      return Strategy.UPSERT;
    }
    if ((route.deletes() != null && route.deletes().areTracked())
        || route.parent() != null
        || extract == ExtractMode.PARTITION) {
      return Strategy.MIRROR;
    }
    if (extract == ExtractMode.FULL && (route.primaryKey().isEmpty() || readsWarehouse(route))) {
      return Strategy.REPLACE;
    }
    return route.primaryKey().isEmpty() ? Strategy.APPEND : Strategy.UPSERT;
  }

  private static void check(RouteConfig route, Target target) {
    target
        .config()
        .columns()
        .forEach(
            (field, type) -> {
              if (route.masks(field)
                  && target.config().unnest() == null
                  && !target.config().derive().containsKey(field)
                  && !type.equals(ColumnType.TEXT)
                  && !type.equals(ColumnType.JSON)) {
                throw new IllegalArgumentException(
                    target.name()
                        + " declares "
                        + field
                        + " as "
                        + type
                        + ", but a masked field is text. Take it out of columns.");
              }
            });
    Strategy stated = target.config().strategy();
    boolean hasSurrogateKey = target.config().surrogateKey() != null;
    if (route.primaryKey().isEmpty() && (target.strategy().needsKey() || hasSurrogateKey)) {
      String need = hasSurrogateKey ? "surrogate_key" : "strategy " + target.strategy().written();
      throw new IllegalArgumentException(
          target.name() + " needs the route to have a primary_key, for its " + need);
    }
    if (route.source() instanceof FileConfig
        && stated != null
        && stated.reliesOnDeletions()
        && route.extract() == null
        && route.deletes() == null) {
      throw new IllegalArgumentException(
          "strategy %s must know what a record's absence from a file means. Add extract: full if each file holds every record, extract: delta if it holds only some, or deletes."
              .formatted(stated.written()));
    }
  }

  private static boolean readsWarehouse(RouteConfig route) {
    return route.source() instanceof JdbcConfig jdbc && jdbc.readsWarehouse();
  }

  /** Every version that the route has collected. */
  public TableName psa() {
    return new TableName("psa", TableName.identifier(name));
  }

  public boolean hasKey() {
    return !config.primaryKey().isEmpty();
  }

  /** Whether the user has yet to say if its files are full extracts or deltas. */
  public boolean isUndecided() {
    return config.extract() == ExtractMode.UNDECIDED;
  }

  public @Nullable String cursorField() {
    return config.incremental() == null ? null : config.incremental().cursorField();
  }

  public Deletes deletes() {
    return requireNonNullElse(config.deletes(), Deletes.NONE);
  }

  /** Whether the guard judges deletions. */
  public boolean isGuarded() {
    return deletes().maxShrink().percent() < 100 && !isSummary();
  }

  /** Whether the guard judges the fields that an extract lacks. */
  public boolean guardsFields() {
    return config.missingFields() == RouteConfig.MissingFields.FAIL && !isSummary();
  }

  /** A summary of the warehouse may shrink to nothing with good reason, and can be made again. */
  private boolean isSummary() {
    return readsWarehouse(config) && config.deletes() == null;
  }

  /** The routes that must have run before this one: its parent, and those under `after`. */
  public List<String> prerequisites() {
    Stream<String> parent = Stream.ofNullable(config.parent()).map(Parent::route);
    return Stream.concat(parent, config.after().stream()).distinct().toList();
  }

  /** A configuration error at a key of this route's file. */
  public UsageFailure error(String dottedKey, String message) {
    return file.error(List.of(dottedKey.split("\\.", -1)), message);
  }
}
