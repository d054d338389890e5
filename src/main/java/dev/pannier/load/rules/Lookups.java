package dev.pannier.load.rules;

import dev.pannier.config.Project;
import dev.pannier.config.Route;
import dev.pannier.config.Strategy;
import dev.pannier.config.Target;
import dev.pannier.config.TargetConfig;
import dev.pannier.error.Failure;
import dev.pannier.error.Suggestions;
import dev.pannier.load.plan.Columns;
import dev.pannier.record.Field;
import dev.pannier.state.ExtractStore;
import dev.pannier.state.RenumberedStore;
import dev.pannier.state.TargetModel;
import dev.pannier.state.TargetState;
import dev.pannier.state.TargetStore;
import dev.pannier.values.ColumnType;
import dev.pannier.values.Names;
import dev.pannier.values.Spelling;
import dev.pannier.warehouse.Column;
import dev.pannier.warehouse.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Binds a target's lookups to the other targets' tables, as those stand now. */
final class Lookups {
  private Lookups() {}

  static List<Lookup> all(Session session, Project project, Target target, List<Field> fields) {
    Route route = project.route(target.route());
    return target.config().lookups().entrySet().stream()
        .map(entry -> of(session, project, route, entry.getKey(), entry.getValue(), fields))
        .toList();
  }

  private static Lookup of(
      Session session,
      Project project,
      Route route,
      String name,
      TargetConfig.Lookup config,
      List<Field> fields) {
    Target dimension = project.target(config.target());
    Optional<TargetState> state = new TargetStore(session).read(dimension.name());
    // Its configuration may be ahead of its table, or behind it.
    Optional<TargetModel> model =
        state.map(TargetState::model).filter(loaded -> loaded.defined().surrogateKey() != null);
    List<Field> theirFields = model.map(TargetModel::fields).orElse(List.of());
    List<Column> columns = theirFields.isEmpty() ? List.of() : session.columns(dimension.table());
    List<Column> theirs = new ArrayList<>();
    for (String written : columns.isEmpty() ? List.<String>of() : config.match().values()) {
      String wanted = Field.columnCalled(written, theirFields);
      Optional<Column> found = Columns.find(columns, wanted);
      if (found.isEmpty()) {
        List<String> known = Columns.fitForLogs(dimension.config(), theirFields);
        throw new Failure(
            "the lookup %s matches on %s, which %s does not have. %s"
                .formatted(name, wanted, dimension.name(), Suggestions.nearest(wanted, known)));
      }
      theirs.add(found.get());
    }
    List<String> key =
        project.keyFields(project.route(dimension.route())).stream()
            .map(field -> Field.columnCalled(field, theirFields))
            .toList();
    return new Lookup(
        Names.column(name),
        config,
        dimension,
        model.map(TargetModel::strategy).orElse(dimension.strategy()),
        Names.column(model.map(loaded -> loaded.defined().surrogateKey()).orElse("")),
        state.map(TargetState::loadedAt).orElse(null),
        config.match().keySet().stream()
            .map(written -> Field.columnCalled(written, fields))
            .toList(),
        config.at() == null ? null : Field.columnCalled(config.at(), fields),
        theirs,
        dimension.config().unnest() == null
            && theirs.stream().map(Column::name).toList().containsAll(key),
        model.filter(loaded -> loaded.strategy() == Strategy.SCD2).isPresent()
            && new RenumberedStore(session, dimension.route()).any(),
        theirs.stream().allMatch(column -> column.type().equals(ColumnType.TEXT))
            && !hasCells(session, route)
            && !hasCells(session, project.route(dimension.route())),
        route.zone(),
        session.dialect(),
        ErasedReferences.of(session, project, config, theirFields));
  }

  private static boolean hasCells(Session session, Route route) {
    return !route.config().source().isPolled()
        && new ExtractStore(session, route.name())
            .lastSpellingUpTo(Long.MAX_VALUE)
            .filter(Spelling::cells)
            .isPresent();
  }
}
