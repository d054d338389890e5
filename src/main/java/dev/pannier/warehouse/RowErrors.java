package dev.pannier.warehouse;

import dev.pannier.record.TableName;
import dev.pannier.values.ColumnType;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows of a temporary table on which an expression fails. It works outside a transaction,
 * which a failure would end.
 */
public final class RowErrors {
  /** Lists each failing `_seq` once, with the warehouse's message as `detail` where it is known. */
  public static final String TABLE = "pannier_row_errors";

  /** A subquery that gives several rows, and an exception that a user's function raises. */
  private static final Set<String> OTHER_STATES_OF_A_ROW = Set.of("21000", "P0001");

  /** Where the warehouse keeps no message, each costs a few statements. */
  private static final int MOST_EXPLAINED = 100;

  private static final int NOTED_AT_ONCE = 1000;
  public static final Column SEQ = new Column("_seq", ColumnType.BIGINT);

  private final Session session;
  private final String rows;
  private final String value;
  private final Map<Long, String> details = new LinkedHashMap<>();

  /**
   * @param rows a temporary table, whose records are told apart by a bigint `_seq`
   * @param value SQL over one of its rows, called `s`
   */
  public RowErrors(Session session, String rows, String value) {
    this.session = session;
    this.rows = rows;
    this.value = value;
  }

  /** Whether other rows could have passed the statement that failed. */
  public static boolean isOfARow(WarehouseFailure failure) {
    return failure.isCausedByValue()
        || (failure.getCause() instanceof SQLException cause
            && OTHER_STATES_OF_A_ROW.contains(String.valueOf(cause.getSQLState())));
  }

  /** Fills {@link #TABLE}, and returns how many records fail. */
  public long find() {
    session.createTemporary(TABLE, List.of(SEQ, new Column("detail", ColumnType.TEXT)));
    if (refusal("true") == null) {
      return 0;
    }
    if (session.dialect().catchRowErrors(session, rows, value)) {
      explainFirst();
    } else {
      search();
    }
    return session.number("select count(*) from " + TABLE);
  }

  private void explainFirst() {
    String unexplained = "select _seq from %s where detail is null order by 1 limit %d";
    for (long seq :
        session.list(unexplained.formatted(TABLE, MOST_EXPLAINED), row -> row.number(1))) {
      String detail = refusal("s._seq = " + seq);
      if (detail != null) {
        session.execute("update " + TABLE + " set detail = ? where _seq = ?", detail, seq);
      }
    }
  }

  /** The range doubles after a success and halves after a failure, so few and many cost little. */
  private void search() {
    long from = session.number("select min(_seq) from " + rows);
    long last = session.number("select max(_seq) from " + rows);
    long size = 1;
    while (from <= last) {
      if (passes(from, from + size - 1)) {
        from += size;
        size *= 2;
      } else if (size > 1) {
        size /= 2;
      } else {
        from++;
      }
    }
    flush();
  }

  /** Notes a record that fails by itself. */
  private boolean passes(long first, long last) {
    String detail = refusal("s._seq between " + first + " and " + last);
    if (detail != null && first == last) {
      details.put(first, detail);
      if (details.size() == NOTED_AT_ONCE) {
        flush();
      }
    }
    return detail == null;
  }

  private void flush() {
    TableName table = session.dialect().temporary(TABLE);
    session.write(table, writer -> details.forEach((seq, detail) -> writer.row(seq, detail)));
    details.clear();
  }

  /** What the warehouse says against the value on some rows, or null if it takes them all. */
  private @Nullable String refusal(String condition) {
    try {
      session.execute(
          "create temporary table pannier_probe as select %s as result from %s s where %s"
              .formatted(value, rows, condition));
      session.dropTemporary("pannier_probe");
      return null;
    } catch (WarehouseFailure e) {
      if (!isOfARow(e)) {
        throw e;
      }
      return e.detail().lines().findFirst().orElse("");
    }
  }
}
