package dev.pannier.load.rules;

import dev.pannier.error.Failure;
import dev.pannier.load.plan.LoadContext;
import dev.pannier.load.stage.Stage;
import dev.pannier.warehouse.RowErrors;
import dev.pannier.warehouse.WarehouseFailure;
import java.util.List;

/**
 * Applies a target's rules to its staged rows. They run as one query; only after that has failed is
 * each tried by itself, to name the rule and the records at fault.
 */
public final class RuleEvaluation {
  /** One search finds every failing record, unless a table that the rules read keeps changing. */
  private static final int MOST_SEARCHES = 3;

  private final LoadContext load;
  private final Stage.Staged staged;
  private final KeptReferences kept;
  private final boolean hasRules;
  private boolean underWay;
  private boolean compilesEach;
  private int searches;

  private RuleEvaluation(
      LoadContext load, Stage.Staged staged, KeptReferences kept, boolean hasRules) {
    this.kept = kept;
    this.load = load;
    this.staged = staged;
    this.hasRules = hasRules;
  }

  /** Call it outside a transaction, which a rule that does not compile would end. */
  public static RuleEvaluation prepare(LoadContext load, Stage.Staged staged) {
    boolean any =
        Rules.areAny(load.plan().target().config()) && !staged.catalog().fields().isEmpty();
    RuleEvaluation evaluation = new RuleEvaluation(load, staged, KeptReferences.prepare(load), any);
    return any && load.plan().awaitsRecords() && !evaluation.compiles()
        ? new RuleEvaluation(load, staged, KeptReferences.NONE, false)
        : evaluation;
  }

  /** Until a record comes, a rule may name a column that is not known, or has no type. */
  private boolean compiles() {
    try {
      rules().compile(lookups());
      return true;
    } catch (Failure notYet) {
      return false;
    }
  }

  public Stage.Staged staged() {
    return staged;
  }

  public boolean hasRules() {
    return hasRules;
  }

  public List<Lookup> lookups() {
    return hasRules
        ? Lookups.all(
            load.session(), load.project(), load.plan().target(), staged.catalog().fields())
        : List.of();
  }

  /** Returns the table of the staged rows with their extra columns and their verdicts. */
  public String apply(List<Lookup> lookups) {
    if (!hasRules) {
      return staged.table();
    }
    underWay = true;
    if (compilesEach) {
      rules().compile(lookups);
    }
    String table = staged.table() + "_judged";
    load.create(
        "apply rules", table, rules().query(lookups, sql -> load.run("prepare lookup", "%s", sql)));
    underWay = false;
    return table;
  }

  /** Outside a transaction: whether the rules failed, and trying again can go better. */
  public boolean recoverFrom(WarehouseFailure failure) {
    if (!underWay) {
      return false;
    }
    underWay = false;
    if (!RowErrors.isOfARow(failure)) {
      // The next attempt names the rule, where it sees the tables that the same transaction makes.
      boolean first = !compilesEach;
      compilesEach = true;
      return first && !Rule.isServerTrouble(failure);
    }
    if (++searches > MOST_SEARCHES) {
      return false;
    }
    FailingRowFinder finder = new FailingRowFinder(load.session(), staged);
    rules().tryEach(lookups(), finder);
    return finder.foundAny();
  }

  private Rules rules() {
    return new Rules(load.plan(), staged, kept, load.session());
  }
}
