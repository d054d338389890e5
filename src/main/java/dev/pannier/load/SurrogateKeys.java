package dev.pannier.load;

import static java.util.Objects.requireNonNull;

import dev.pannier.config.Project;
import dev.pannier.config.Target;
import dev.pannier.record.TableName;
import dev.pannier.state.TargetStore;
import dev.pannier.values.Names;
import dev.pannier.warehouse.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * Keeps a surrogate key from ever meaning another record. A key is a PSA's sequence number plus the
 * target's base. Within one PSA a number belongs to one record for good, whatever the strategy and
 * rules. A target that turns to another PSA or array takes a base past every key that came before.
 */
final class SurrogateKeys {

  private SurrogateKeys() {}

  static long base(Session session, Project project, LoadPlan plan) {
    Target target = plan.target();
    TargetModel model = plan.before().model();
    if (model != null && plan.before().hasRecordsOf(target)) {
      return model.keyBase();
    }
    List<TargetState> predecessors = new ArrayList<>(replacedInLookups(session, project, target));
    if (model != null) {
      predecessors.add(plan.before());
    } else if (predecessors.isEmpty()) {
      // A dimension that was only renamed keeps its keys.
      new TargetStore(session)
          .inactive(target.route()).stream()
              .flatMap(name -> TargetState.read(session, name).stream())
              .filter(state -> state.hasRecordsOf(target))
              .findFirst()
              .ifPresent(predecessors::add);
    }
    List<Long> bases =
        predecessors.stream().map(state -> model(state).keyBase()).distinct().toList();
    return bases.size() == 1 && predecessors.stream().allMatch(state -> state.hasRecordsOf(target))
        ? bases.get(0)
        : predecessors.stream().mapToLong(SurrogateKeys::highest).max().orElse(0);
  }

  /** The targets whose keys are still in the columns that are now to look this one up. */
  private static List<TargetState> replacedInLookups(
      Session session, Project project, Target dimension) {
    List<TargetState> replaced = new ArrayList<>();
    for (Target fact : project.targets()) {
      if (fact.dimensions().contains(dimension.name())) {
        Optional<TargetDefinition> loaded =
            TargetState.read(session, fact.name())
                .map(TargetState::model)
                .map(TargetModel::defined);
        fact.config().lookups().entrySet().stream()
            .filter(lookup -> project.target(lookup.getValue().target()).equals(dimension))
            .map(lookup -> Names.column(lookup.getKey()))
            .flatMap(column -> loaded.flatMap(definition -> definition.lookup(column)).stream())
            .map(lookup -> TableName.parse(lookup.getValue().target()).toString())
            .flatMap(name -> TargetState.read(session, name).stream())
            .filter(state -> state.model() != null)
            .forEach(replaced::add);
      }
    }
    return replaced;
  }

  private static long highest(TargetState state) {
    TargetModel model = model(state);
    return model.keyBase()
        + (model.defined().unnest() == null
            ? state.lastSeq()
            : (state.lastSeq() + 1) * TableLayout.ELEMENTS);
  }

  private static TargetModel model(TargetState state) {
    return requireNonNull(state.model());
  }

  /** The layout, with the base and the place in any outer arrays added to its surrogate key. */
  static TableLayout from(long base, Target target, TableLayout layout) {
    String key = target.config().surrogateKey();
    String added = (base == 0 ? "" : base + " + ") + new OuterIndexes(target).keyTerm();
    return key == null || added.isEmpty()
        ? layout
        : new TableLayout(
            layout.data().stream()
                .map(
                    filled ->
                        Objects.equals(filled.column().name(), Names.column(key))
                            ? new TableLayout.Filled(
                                filled.column(),
                                added + filled.value(),
                                filled.tracked(),
                                filled.fixed())
                            : filled)
                .toList(),
            layout.system());
  }
}
