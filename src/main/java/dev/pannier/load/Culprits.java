package dev.pannier.load;

import static java.util.stream.Collectors.joining;

import dev.pannier.warehouse.Dialect;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import dev.pannier.warehouse.WarehouseFailure;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Finds the staged records on which a rule's expression fails, by halving, and makes them dead
 * letters so that they block no others. It works outside a transaction, which a failure would end.
 */
final class Culprits {
  /** With more than this, it is the expression that is at fault. */
  private static final int MOST = 1000;

  private final Session session;
  private final Stage.Staged staged;
  private final UnaryOperator<String> rules;
  private final Set<Long> found = new HashSet<>();

  /**
   * @param rules gives the rules' query over the staged rows that meet a condition
   */
  Culprits(Session session, Stage.Staged staged, UnaryOperator<String> rules) {
    this.session = session;
    this.staged = staged;
    this.rules = rules;
  }

  /** Returns whether it found any new ones, so that applying the rules again can go better. */
  boolean isolate() {
    if (failure(0, 0) != null) {
      return false;
    }
    Dialect dialect = session.dialect();
    dialect
        .index(dialect.temporary(staged.table()), List.of(Stage.VERSION.get(0)), false)
        .forEach(session::execute);
    int before = found.size();
    isolate(
        session.number("select min(_seq) from " + staged.table()),
        session.number("select max(_seq) from " + staged.table()));
    return found.size() > before && found.size() <= MOST;
  }

  private void isolate(long first, long last) {
    WarehouseFailure failure = found.size() > MOST ? null : failure(first, last);
    if (failure != null && first == last) {
      condemn(first, failure);
    } else if (failure != null) {
      isolate(first, (first + last) / 2);
      isolate((first + last) / 2 + 1, last);
    }
  }

  private void condemn(long seq, WarehouseFailure failure) {
    found.add(seq);
    String reason =
        "the target's SQL fails on this record: "
            + failure.detail().lines().findFirst().orElse("")
            + ". Mend the expression, and run pannier queue retry";
    // A warehouse may work out a subquery even for rows that have no use for it.
    String emptied =
        staged.slots().stream()
            .map(slot -> ", " + Sql.quote(slot.name()) + " = null")
            .collect(joining());
    session.execute(
        "update %s set _verdict = coalesce(_verdict, ?), _filterable = false%s where _seq = ?"
            .formatted(staged.table(), emptied),
        Verdicts.DEAD + reason,
        seq);
  }

  private @Nullable WarehouseFailure failure(long first, long last) {
    try {
      session.dropTemporary("pannier_probe");
      session.execute(
          "create temporary table pannier_probe as "
              + rules.apply("_seq between " + first + " and " + last));
      return null;
    } catch (WarehouseFailure e) {
      if (!e.isCausedByValue()) {
        throw e;
      }
      return e;
    }
  }
}
