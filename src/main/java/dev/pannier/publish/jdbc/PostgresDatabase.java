package dev.pannier.publish.jdbc;

import dev.pannier.record.TableName;
import dev.pannier.source.jdbc.DriverErrors;
import dev.pannier.warehouse.Column;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import dev.pannier.warehouse.WarehouseFailure;
import dev.pannier.warehouse.postgres.PostgresWarehouse;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** PostgreSQL, where one trigger reports every statement that writes to a table. */
final class PostgresDatabase extends SessionDatabase {
  private static final String FUNCTION = "_pannier_note_change";

  /**
   * It runs as its owner, since others may not write to the checkpoints. Pannier's own writes fire
   * it too, and the checkpoint that follows them takes the note back.
   */
  private static final String NOTE_CHANGE =
      """
      create function %s() returns trigger language plpgsql security definer
      set search_path = pg_catalog, pg_temp as %s\
      """;

  private static final String COLUMNS =
      """
      select attname, format_type(atttypid, atttypmod) || coalesce(
        (select ' collate "C"' from pg_collation c where c.oid = attcollation and collname = 'C'), '')
      from pg_attribute where attrelid = to_regclass(?) and attnum > 0 and not attisdropped order by attnum
      """;

  private static final String INDEXES_AND_TRIGGERS =
      """
      select cast(relname as text) from pg_index join pg_class c on c.oid = indexrelid where indrelid = to_regclass(?)
      union all
      select tgname || case tgenabled when 'A' then '' else ' disabled' end from pg_trigger where tgrelid = to_regclass(?)
      """;

  /** The context of an error in a `COPY`, in any language: the table, and then the row's number. */
  private static final Pattern ROW_OF_COPY = Pattern.compile("(?m)^COPY [^,]+, \\D+ (\\d+)");

  private PostgresDatabase(Session session) {
    super(session);
  }

  static PostgresDatabase connect(Address address) {
    Session session;
    try {
      session =
          PostgresWarehouse.ofDestination(
                  address.url(), address.user(), address.password(), address.lockWait())
              .open();
    } catch (WarehouseFailure e) {
      throw e.getCause() instanceof SQLException refusal ? DriverErrors.ofConnecting(refusal) : e;
    }

    try {
      session.execute(
          "set lock_timeout = %d; set statement_timeout = %d"
              .formatted(address.lockWait().toMillis(), address.timeoutMillis()));
      return new PostgresDatabase(session);
    } catch (RuntimeException e) {
      session.close();
      throw e;
    }
  }

  /** Tells a session's database from any other, whatever address it was reached by. */
  static String identityOf(Session session) {
    return session
        .first("select pg_postmaster_start_time() || current_database()", row -> row.text(1))
        .orElseThrow();
  }

  @Override
  void lock(String name) {
    execute("select pg_advisory_lock(hashtextextended(?, 0))", name);
  }

  @Override
  boolean hasSchema(String schema) {
    return any("select 1 from pg_namespace where nspname = ?", schema);
  }

  @Override
  boolean exists(TableName table) {
    return any("select 1 where to_regclass(?) is not null", Sql.quote(table));
  }

  @Override
  String typeName(Column column) {
    return switch (column.type().kind()) {
      case BIGINT, BOOLEAN, DATE, JSON -> column.type().toString();
      case DECIMAL -> column.type().toString().replace("decimal", "numeric");
      case DOUBLE -> "double precision";
      case TIMESTAMP -> "timestamp with time zone";
      default -> isKey(column) ? session.dialect().keyType() : "text";
    };
  }

  /** No name that Pannier gives a column ends in an underscore, so this one stays free. */
  @Override
  String columnName(String name) {
    return session.dialect().forbiddenColumns().contains(name) ? name + "_" : name;
  }

  @Override
  Map<String, String> columns(TableName table) {
    return pairs(COLUMNS, Sql.quote(table));
  }

  @Override
  List<String> indexesAndTriggers(TableName table) {
    return texts(INDEXES_AND_TRIGGERS, Sql.quote(table), Sql.quote(table));
  }

  @Override
  String creation(TableName table) {
    return texts("select cast(cast(to_regclass(?) as oid) as text)", Sql.quote(table)).toString();
  }

  /** Returns the name of the schema's function for triggers. */
  private String createFunctionIfMissing(TableName table) {
    String function = Sql.quote(new TableName(table.schema(), FUNCTION));
    if (any("select 1 where to_regproc(?) is null", function)) {
      String note = CheckpointTable.noteChange(table, "tg_argv[0]", "tg_argv[1]");
      execute(NOTE_CHANGE.formatted(function, Sql.literal("begin " + note + "; return null; end")));
      execute("revoke execute on function " + function + " from public");
    }
    return function;
  }

  /** A change of type would otherwise copy every row that is about to be deleted. */
  @Override
  void alter(TableName table, ColumnChanges changes) {
    if (!changes.retyped().isEmpty()) {
      execute("truncate " + Sql.quote(table));
    }
    super.alter(table, changes);
  }

  @Override
  void mark(TableName table, Markers markers, List<Column> identity) {
    String name = Sql.quote(table);
    List<String> present = markerNames(table);

    String index = markers.index(identity);
    if (!present.contains(index)) {
      for (String stale : present.stream().filter(Markers::isIndex).toList()) {
        execute("drop index " + Sql.quote(new TableName(table.schema(), stale)));
      }
      execute("create index %s on %s (%s)".formatted(index, name, names(identity)));
    }

    String trigger = markers.name("write");
    if (!present.contains(trigger)) {
      execute(
          ("create or replace trigger %s before insert or update or delete or truncate on %s"
                  + " for each statement execute function %s(%s, '%s')")
              .formatted(
                  trigger,
                  name,
                  createFunctionIfMissing(table),
                  Sql.literal(table.table()),
                  markers.token()));
      // Otherwise a session in the role of a replica would not fire it.
      execute("alter table " + name + " enable always trigger " + trigger);
    }
    session.analyze(table);
  }

  @Override
  @Nullable String objectionTo(Object value) {
    return value instanceof String text && session.dialect().objectionTo(text) != null
        ? "a NUL character, which PostgreSQL cannot store"
        : null;
  }

  @Override
  @Nullable String objectionToRow(@Nullable Object[] row) {
    return session.dialect().objectionTo(row);
  }

  /** The classes are those of values, constraints and limits. */
  @Override
  OptionalInt refusedRow(Throwable refusal) {
    if (refusal.getCause() instanceof PSQLException cause
        && String.valueOf(cause.getSQLState()).matches("(22|23|54)...")) {
      ServerErrorMessage said = cause.getServerErrorMessage();
      Matcher row = ROW_OF_COPY.matcher(said == null ? "" : String.valueOf(said.getWhere()));
      if (row.find()) {
        return OptionalInt.of(Integer.parseInt(row.group(1)) - 1);
      }
    }
    return OptionalInt.empty();
  }
}
