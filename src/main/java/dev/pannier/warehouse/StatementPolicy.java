package dev.pannier.warehouse;

import java.util.function.LongSupplier;

/** What a warehouse does around one session's statements, so that the shared SQL need not. */
public interface StatementPolicy {
  StatementPolicy NONE = new StatementPolicy() {};

  /** Runs a statement, and returns the rows that it affected. */
  default long execute(Session session, String sql, LongSupplier statement) {
    return statement.getAsLong();
  }

  /** Runs a whole transaction, which has rolled back if it throws. */
  default void transaction(Runnable attempt) {
    attempt.run();
  }
}
