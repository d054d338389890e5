package dev.pannier.load;

import dev.pannier.config.Project;
import dev.pannier.error.Failure;
import dev.pannier.shape.Field;
import dev.pannier.warehouse.RowErrors;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.WarehouseFailure;
import java.util.List;

/**
 * Applies a target's rules to its staged rows. They run as one query; only after that has failed is
 * each tried by itself, to name the rule and the records at fault.
 */
final class RuleEvaluation {
  /** One search finds every failing record, unless a table that the rules read keeps changing. */
  private static final int MOST_SEARCHES = 3;

  private final Project project;
  private final LoadPlan plan;
  private final Stage.Staged staged;
  private final List<Field> fields;
  private final LoggedStatements statements;
  private final Session session;
  private final boolean hasRules;
  private boolean underWay;
  private boolean compilesEach;
  private int searches;

  RuleEvaluation(
      Project project,
      LoadPlan plan,
      Stage.Staged staged,
      List<Field> fields,
      LoggedStatements statements) {
    this.project = project;
    this.plan = plan;
    this.staged = staged;
    this.fields = fields;
    this.statements = statements;
    this.session = statements.session();
    hasRules =
        Rules.areAny(plan.target().config())
            && !fields.isEmpty()
            && (!plan.awaitsRecords() || compileWithoutRecords());
  }

  /** Until a record comes, a rule may name a column that is not known, or has no type. */
  private boolean compileWithoutRecords() {
    try {
      rules().compile(Lookup.all(session, project, plan.target(), fields));
      return true;
    } catch (Failure notYet) {
      return false;
    }
  }

  boolean hasRules() {
    return hasRules;
  }

  List<Lookup> lookups() {
    return hasRules ? Lookup.all(session, project, plan.target(), fields) : List.of();
  }

  /** Returns the table of the staged rows with their extra columns and their verdicts. */
  String apply(List<Lookup> lookups) {
    if (!hasRules) {
      return staged.table();
    }
    underWay = true;
    if (compilesEach) {
      rules().compile(lookups);
    }
    String table = staged.table() + "_judged";
    statements.create("apply rules", table, rules().query(lookups));
    underWay = false;
    return table;
  }

  /** Outside a transaction: whether the rules failed, and trying again can go better. */
  boolean recoverFrom(WarehouseFailure failure) {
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
    FailingRowFinder culprits = new FailingRowFinder(session, staged);
    rules().tryEach(lookups(), culprits);
    return culprits.foundAny();
  }

  private Rules rules() {
    return new Rules(plan, staged, fields, session);
  }
}
