package dev.pannier.load.rules;

import static java.util.stream.Collectors.joining;

import dev.pannier.load.stage.Stage;
import dev.pannier.load.stage.Verdict;
import dev.pannier.warehouse.RowErrors;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;

/**
 * Finds the staged records on which a rule fails, and makes them dead letters so that they block no
 * others. It works outside a transaction, which a failure would end.
 */
final class FailingRowFinder implements Rules.Trial {
  private static final String ROWS = "pannier_trial";

  private final Session session;
  private final Stage.Staged staged;
  private boolean anyNew;

  FailingRowFinder(Session session, Stage.Staged staged) {
    this.session = session;
    this.staged = staged;
  }

  /** Whether applying the rules again can go better. */
  boolean foundAny() {
    return anyNew;
  }

  @Override
  public void run(Rule rule, String value, String rows) {
    rule.compile(session, value, rows);
    session.dropTemporary(ROWS);
    session.execute("create temporary table " + ROWS + " as " + rows);
    if (new RowErrors(session, ROWS, value).find() > 0) {
      markDead(rule);
      // What fails even on the emptied rows is no record's fault.
      rule.evaluate(session, value, rows);
      anyNew = true;
    }
  }

  private void markDead(Rule rule) {
    // A warehouse may work out a subquery even for rows that have no use for it.
    String emptied =
        staged.slots().stream()
            .map(slot -> ", " + Sql.quote(slot.name()) + " = null")
            .collect(joining());
    String reason = Sql.literal(rule.failsOnRecord());
    String remedy =
        Sql.literal(". Mend the record at its source, or the rule and run pannier queue retry");
    session.execute(
        "update %s as s set %s = coalesce(%2$s, %s || coalesce(': ' || e.detail, '') || %s), _filterable = false%s from %s e where e._seq = s._seq"
            .formatted(
                staged.table(), Verdict.DEAD.column(), reason, remedy, emptied, RowErrors.TABLE));
  }
}
