package dev.pannier.mend;

import dev.pannier.config.Project;
import dev.pannier.config.Target;
import dev.pannier.config.TargetConfig;
import dev.pannier.load.table.TargetTable;
import dev.pannier.record.Field;
import dev.pannier.state.RouteStore;
import dev.pannier.state.RouteTables;
import dev.pannier.state.TargetModel;
import dev.pannier.state.TargetState;
import dev.pannier.state.TargetStore;
import dev.pannier.warehouse.Column;
import dev.pannier.warehouse.Session;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Gives copied tables the indexes that their first extract or load would have made. */
record CopiedIndexes(Session session, Project project) {
  void create() {
    for (String route : RouteStore.all(session).keySet()) {
      RouteTables.indexesOfCopy(session, route).forEach(session::execute);
    }
    for (Target target : project.targets()) {
      List<Column> columns = session.columns(target.table());
      List<Field> fields = fields(target);
      List<List<String>> matched = new ArrayList<>();
      for (TargetConfig.Lookup lookup : target.config().lookups().values()) {
        matched.add(called(lookup.match().keySet(), fields));
      }
      TargetTable.indexes(
              session.dialect(),
              target,
              columns,
              TargetTable.keyColumns(project, target, fields),
              matched,
              false)
          .forEach(session::execute);
      for (Target fact : project.targets()) {
        fact.config().lookups().values().stream()
            .filter(lookup -> project.target(lookup.target()).equals(target))
            .map(lookup -> TargetTable.indexable(columns, called(lookup.match().values(), fields)))
            .filter(index -> !index.isEmpty())
            .flatMap(
                index ->
                    TargetTable.indexOfRepeats(session.dialect(), target, index, false).stream())
            .forEach(session::execute);
      }
    }
  }

  private List<Field> fields(Target target) {
    return new TargetStore(session)
        .read(target.name())
        .map(TargetState::model)
        .map(TargetModel::fields)
        .orElse(List.of());
  }

  private static List<String> called(Collection<String> written, List<Field> fields) {
    return written.stream().map(name -> Field.columnCalled(name, fields)).toList();
  }
}
