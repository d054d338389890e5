package dev.pannier.state;

import dev.pannier.values.Written;
import dev.pannier.warehouse.Sql;
import java.util.Locale;

/** Where an entry of the queue stands. */
public enum QueueState implements Written {
  /** Each load tries it again. */
  WAITING,
  /** A dead letter. */
  DEAD,
  /** Off the queue, and kept so that it is not entered again. */
  DROPPED;

  public String literal() {
    return Sql.literal(written());
  }

  static QueueState of(String written) {
    return valueOf(written.toUpperCase(Locale.ROOT));
  }
}
