package dev.pannier.collect;

import dev.pannier.config.Deletes;
import dev.pannier.config.Route;
import dev.pannier.config.SqlIdentifiers;
import dev.pannier.config.Target;
import dev.pannier.config.TargetConfig;
import dev.pannier.values.Names;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Tells from a route's configuration whether a field has any bearing on its targets. */
final class LoadedFields {

  private LoadedFields() {}

  static boolean includes(Route route, ExpectedFields.Field field) {
    List<String> path = field.path();
    Deletes.Flag flag = route.deletes().flag();
    if (route.config().drop().stream().anyMatch(name -> depthOf(name, path) > 0)) {
      return false;
    }
    if (flag != null && leadsTo(path, flag.field())) {
      return true;
    }
    List<TargetConfig> targets = route.targets().stream().map(Target::config).toList();
    // What lies in an array's elements is a column only of the targets that unnest that array.
    int depth = targets.stream().mapToInt(target -> arrayDepth(target, path)).max().orElse(0);
    return targets.stream()
        .anyMatch(
            target ->
                target.unnest() == null
                    ? depth == 0 && loads(target, path, field.original())
                    : leadsTo(path, target.unnest())
                        || (depth > 0
                            && arrayDepth(target, path) == depth
                            && loads(target, path.subList(depth, path.size()), field.original())));
  }

  /** The level of the target's array, if the path leads into its elements; otherwise 0. */
  private static int arrayDepth(TargetConfig target, List<String> path) {
    int depth = target.unnest() == null ? 0 : depthOf(target.unnest(), path);
    return depth < path.size() ? depth : 0;
  }

  private static boolean loads(TargetConfig target, List<String> path, boolean original) {
    boolean inWholeObject =
        target.columns().keySet().stream()
            .map(name -> depthOf(name, path))
            .anyMatch(depth -> depth > 0 && depth < path.size());
    if (path.isEmpty() || inWholeObject) {
      return false;
    }
    Predicate<String> covers =
        name ->
            depthOf(name, path) > 0
                || target.rename().entrySet().stream()
                    .anyMatch(
                        rename ->
                            rename.getValue().equals(name) && depthOf(rename.getKey(), path) > 0);
    Predicate<String> needs = covers.or(name -> leadsTo(path, name));
    if (SqlIdentifiers.inRulesAndLookups(target).stream().anyMatch(needs)) {
      return true;
    }
    if (target.exclude().stream().anyMatch(covers)) {
      return false;
    }
    if (!target.select().isEmpty()) {
      return target.select().stream().anyMatch(needs);
    }
    return original
        || !target.ignoresNewColumns()
        || target.columns().keySet().stream().anyMatch(needs);
  }

  /** At which level of the path a name means the field or an object around it; 0 at none. */
  private static int depthOf(String written, List<String> path) {
    return IntStream.rangeClosed(1, path.size())
        .filter(depth -> Names.closeness(written, path.subList(0, depth)) > 0)
        .findFirst()
        .orElse(0);
  }

  /** Whether a name means the field, or one inside it. */
  static boolean leadsTo(List<String> path, String written) {
    String prefix = Names.loose(String.join(".", path)) + ".";
    return Names.closeness(written, path) > 0
        || Names.column(written).startsWith(Names.column(path) + "__")
        || Names.loose(written).startsWith(prefix)
        || Names.loose(written.replace("__", ".")).startsWith(prefix);
  }
}
