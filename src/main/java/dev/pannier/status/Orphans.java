package dev.pannier.status;

import dev.pannier.config.Project;
import dev.pannier.record.TableName;
import dev.pannier.state.StateTables;
import dev.pannier.state.TargetStore;
import dev.pannier.warehouse.Session;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What the warehouse has and the project does not.
 *
 * @param routes those that are not retired
 * @param targets their route by name, for those whose table is still there
 */
public record Orphans(List<String> routes, Map<String, String> targets) {
  public static Orphans read(Session session, Project project) {
    List<String> known = new StateTables(session).routes();
    Map<String, String> targets = new TreeMap<>();
    new TargetStore(session)
        .loaded()
        .forEach(
            (name, state) -> {
              if (!project.hasTarget(name)
                  && known.contains(state.route())
                  && !session.columns(TableName.parse(name)).isEmpty()) {
                targets.put(name, state.route());
              }
            });
    return new Orphans(known.stream().filter(route -> !project.hasRoute(route)).toList(), targets);
  }

  /** Only what belongs to these routes. */
  public Orphans of(List<String> names) {
    Map<String, String> theirs = new TreeMap<>(targets);
    theirs.values().retainAll(names);
    return new Orphans(routes.stream().filter(names::contains).toList(), theirs);
  }
}
