package dev.pannier.load.table;

import static java.util.Objects.requireNonNull;

import dev.pannier.config.Project;
import dev.pannier.config.Strategy;
import dev.pannier.config.Target;
import dev.pannier.load.plan.LoadPlan;
import dev.pannier.load.stage.OuterIndexes;
import dev.pannier.record.TableName;
import dev.pannier.shape.Unnester;
import dev.pannier.state.RenumberedStore;
import dev.pannier.state.TargetDefinition;
import dev.pannier.state.TargetModel;
import dev.pannier.state.TargetState;
import dev.pannier.state.TargetStore;
import dev.pannier.values.Names;
import dev.pannier.warehouse.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Keeps a surrogate key from ever meaning another record. A key is a PSA's sequence number plus the
 * target's base. Within one PSA a number belongs to one record for good, whatever the strategy and
 * rules. A target that turns to another PSA or array takes a base past every key that came before.
 */
public final class SurrogateKeys {

  /** How many elements of one array a key can tell apart; a record of 16 MB has fewer. */
  private static final long ELEMENTS = 1L << Unnester.NUMBER_BITS;

  private SurrogateKeys() {}

  public static long base(TargetStore targets, Project project, LoadPlan plan) {
    Target target = plan.target();
    TargetModel model = plan.before().model();
    if (model != null && plan.before().hasRecordsOf(target)) {
      return model.keyBase();
    }
    List<TargetState> predecessors = new ArrayList<>(replacedInLookups(targets, project, target));
    if (model != null) {
      predecessors.add(plan.before());
    } else if (predecessors.isEmpty()) {
      // A dimension that was only renamed keeps its keys.
      targets.inactive(target.route()).stream()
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
      TargetStore targets, Project project, Target dimension) {
    List<TargetState> replaced = new ArrayList<>();
    for (Target fact : project.targets()) {
      if (fact.dimensions().contains(dimension.name())) {
        Optional<TargetDefinition> loaded =
            targets.read(fact.name()).map(TargetState::model).map(TargetModel::defined);
        fact.config().lookups().entrySet().stream()
            .filter(lookup -> project.target(lookup.getValue().target()).equals(dimension))
            .map(lookup -> Names.column(lookup.getKey()))
            .flatMap(column -> loaded.flatMap(definition -> definition.lookup(column)).stream())
            .map(lookup -> TableName.parse(lookup.getValue().target()).toString())
            .flatMap(name -> targets.read(name).stream())
            .filter(state -> state.model() != null)
            .forEach(replaced::add);
      }
    }
    return replaced;
  }

  private static long highest(TargetState state) {
    TargetModel model = model(state);
    return model.keyBase()
        + (model.defined().unnest() == null ? state.lastSeq() : (state.lastSeq() + 1) * ELEMENTS);
  }

  private static TargetModel model(TargetState state) {
    return requireNonNull(state.model());
  }

  /** SQL for the key of a staged row called `s`. */
  static String value(Session session, Target target, long base) {
    String element = target.config().unnest() == null ? "" : " * " + ELEMENTS + " + s._index";
    String inPsa =
        target.strategy() == Strategy.SCD2
            ? openingNumber(session, target)
            : "s._first_seq" + element;
    return (base == 0 ? "" : base + " + ") + new OuterIndexes(target).keyTerm() + inPsa;
  }

  /** A version that a rewriting of the history has moved keeps the number that it first had. */
  private static String openingNumber(Session session, Target target) {
    RenumberedStore renumbered = new RenumberedStore(session, target.route());
    return renumbered.any() ? renumbered.original("opening._seq") : "opening._seq";
  }
}
