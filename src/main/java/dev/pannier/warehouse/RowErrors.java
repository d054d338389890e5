package dev.pannier.warehouse;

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

  /** DuckDB's `try` keeps no message, and each costs a statement. */
  private static final int MOST_EXPLAINED = 100;

  private static final int NOTED_AT_ONCE = 1000;
  private static final Column SEQ = new Column("_seq", ColumnType.BIGINT);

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
    if (failure("true") == null) {
      return 0;
    }
    if (isPostgres()) {
      catchInServer();
    } else if (!tryInServer()) {
      search();
    }
    return session.number("select count(*) from " + TABLE);
  }

  private boolean isPostgres() {
    try {
      return session.connection().getMetaData().getDatabaseProductName().equals("PostgreSQL");
    } catch (SQLException e) {
      throw session.failure(e);
    }
  }

  private void catchInServer() {
    Dialect dialect = session.dialect();
    dialect.index(dialect.temporary(rows), List.of(SEQ), false).forEach(session::execute);
    session.analyze(dialect.temporary(rows));
    String block =
        """
        #variable_conflict use_column
        declare _tried bigint;
        begin
          for _tried in select distinct _seq from %1$s loop
            begin
              perform %2$s from %1$s s where s._seq = _tried;
            exception when data_exception or cardinality_violation or raise_exception then
              insert into %3$s values (_tried, sqlerrm);
            end;
          end loop;
        end\
        """;
    session.execute("do " + Sql.literal(block.formatted(rows, value, TABLE)));
  }

  /** Returns false where `try` is refused, as it is around a subquery or a volatile function. */
  private boolean tryInServer() {
    String failing =
        "select distinct _seq from %s s where try([%s]) is null order by 1".formatted(rows, value);
    try {
      session.dropTemporary("pannier_failing");
      session.execute("create temporary table pannier_failing as " + failing);
    } catch (WarehouseFailure refused) {
      return false;
    }
    List<Long> first =
        session.list(
            "select _seq from pannier_failing order by 1 limit " + MOST_EXPLAINED,
            row -> row.number(1));
    first.forEach(seq -> passes(seq, seq));
    flush();
    session.execute(
        "insert into %1$s select _seq, null from pannier_failing where _seq not in (select _seq from %1$s)"
            .formatted(TABLE));
    return !first.isEmpty();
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
    WarehouseFailure failure = failure("s._seq between " + first + " and " + last);
    if (failure != null && first == last) {
      details.put(first, failure.detail().lines().findFirst().orElse(""));
      if (details.size() == NOTED_AT_ONCE) {
        flush();
      }
    }
    return failure == null;
  }

  private void flush() {
    try (BulkWriter writer = session.bulk(session.dialect().temporary(TABLE))) {
      details.forEach((seq, detail) -> writer.row(seq, detail));
      writer.finish();
    }
    details.clear();
  }

  private @Nullable WarehouseFailure failure(String condition) {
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
      return e;
    }
  }
}
