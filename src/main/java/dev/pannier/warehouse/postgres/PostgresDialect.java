package dev.pannier.warehouse.postgres;

import dev.pannier.record.TableName;
import dev.pannier.values.ColumnType;
import dev.pannier.warehouse.Alteration;
import dev.pannier.warehouse.BulkWriter;
import dev.pannier.warehouse.Column;
import dev.pannier.warehouse.Dialect;
import dev.pannier.warehouse.RowErrors;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import dev.pannier.warehouse.View;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's side of the dialect. */
final class PostgresDialect implements Dialect {
  /** A row must fit one page, after values too long to stay in it have shrunk to a pointer. */
  private static final int ROW_BYTES = 8160;

  private static final int LONGEST_IN_ROW = 24;
  private static final int POINTER_BYTES = 18;

  /** The row's header, and Pannier's own columns. */
  private static final int RESERVED_BYTES = 160;

  private static final String ANALYZE =
      "set default_statistics_target = 10; analyze %s; reset default_statistics_target";

  /** A domain counts as the type that it is made of, whose limits it shares. */
  private static final String COLUMNS =
      """
      with recursive typed as (
        select attnum, attname, atttypid as type, atttypmod as modifier, attnotnull as required
        from pg_attribute join pg_class c on c.oid = attrelid
        where attrelid = to_regclass(?) and relkind in ('r', 'p') and attnum > 0 and not attisdropped
        union all
        select attnum, attname, typbasetype, typtypmod, required or typnotnull
        from typed join pg_type t on t.oid = type and typtype = 'd')
      select attname, format_type(type, modifier), required from typed
      where (select typtype from pg_type t where t.oid = type) <> 'd' order by attnum
      """;

  @Override
  public String typeName(ColumnType type) {
    return switch (type.stored().kind()) {
      case TIMESTAMP -> "timestamptz";
      case DOUBLE -> "double precision";
      default -> type.toString();
    };
  }

  private static ColumnType typeOf(String typeName) {
    Matcher decimal = Pattern.compile("numeric(?:\\((\\d+),(\\d+)\\))?").matcher(typeName);
    if (decimal.matches()) {
      return decimal.group(1) == null
          ? ColumnType.decimal(0, 0)
          : ColumnType.decimal(
              Integer.parseInt(decimal.group(1)), Integer.parseInt(decimal.group(2)));
    }
    return switch (typeName.replaceFirst("(?<=varying|character|timestamp)\\(\\d+\\)", "")) {
      case "text", "character varying", "character" -> ColumnType.TEXT;
      case "smallint", "integer", "bigint" -> ColumnType.BIGINT;
      case "double precision" -> ColumnType.DOUBLE;
      case "boolean" -> ColumnType.BOOLEAN;
      case "date" -> ColumnType.DATE;
      case "timestamp with time zone", "timestamp without time zone" -> ColumnType.TIMESTAMP;
      case "json", "jsonb" -> ColumnType.JSON;
      default -> ColumnType.passedThrough(typeName);
    };
  }

  @Override
  public Set<String> forbiddenColumns() {
    return Set.of("xmin", "xmax", "cmin", "cmax", "ctid", "tableoid");
  }

  @Override
  public TableName temporary(String name) {
    return new TableName("pg_temp", name);
  }

  @Override
  public List<Column> columns(Session session, TableName table) {
    return session.list(
        COLUMNS,
        row -> Column.of(row.text(1), typeOf(row.text(2)), row.text(2), row.flag(3)),
        Sql.quote(table));
  }

  @Override
  public List<TableName> tables(Session session) {
    return session.list(
        """
        select nspname, relname from pg_class c join pg_namespace n on n.oid = relnamespace
        where relkind in ('r', 'p') and not relispartition and nspname !~ '^(pg_|information_schema$)'
          and not exists (select from pg_depend where classid = c.tableoid and objid = c.oid and deptype = 'e')
        order by 1, 2
        """,
        row -> new TableName(row.text(1), row.text(2)));
  }

  @Override
  public BulkWriter bulk(Session session, TableName table, long expectedRows) {
    return new CopyWriter(session, table);
  }

  @Override
  public String asUtf8(String value) {
    return value;
  }

  @Override
  public String asMicros(String time) {
    return "cast(extract(epoch from " + time + ") * 1000000 as bigint)";
  }

  /** A database in another encoding refuses to normalize. */
  @Override
  public UnaryOperator<String> normalText(Session session) {
    return session.number("select 1 where current_setting('server_encoding') = 'UTF8'") == 0
        ? UnaryOperator.identity()
        : text -> Sql.withPlainSpaces("normalize(" + text + ", nfc)");
  }

  /** Sorting and indexing by a language's rules would be several times slower. */
  @Override
  public String keyType() {
    return "text collate \"C\"";
  }

  @Override
  public String recordType() {
    return "json";
  }

  @Override
  public boolean updatesCheaply() {
    return true;
  }

  @Override
  public List<String> index(TableName table, List<Column> columns, boolean unique) {
    return List.of(PostgresIndexes.create(table, columns, unique));
  }

  @Override
  public List<String> indexRepeatedKey(TableName table, List<Column> columns) {
    return List.of(PostgresIndexes.ofRepeatedKey(table, columns));
  }

  @Override
  public List<String> indexReferences(TableName table, List<Column> columns) {
    return List.of(PostgresIndexes.tree(table, columns, false));
  }

  @Override
  public boolean lacksIndex(Session session, TableName table, String column) {
    return !session.exists(
        "select 1 from pg_index join pg_attribute on attrelid = indrelid and attnum = indkey[0]"
            + " where indrelid = to_regclass(?) and attname = ?",
        Sql.quote(table),
        column);
  }

  @Override
  public Optional<String> indexCondition(
      String column, ColumnType type, String value, ColumnType valueType) {
    return IndexConditions.of(column, type, value, valueType);
  }

  @Override
  public List<String> analyze(TableName table) {
    return List.of(ANALYZE.formatted(Sql.quote(table)));
  }

  @Override
  public List<String> analyzeShared(TableName table) {
    return List.of(ANALYZE.formatted("(skip_locked) " + Sql.quote(table)));
  }

  @Override
  public Runnable alter(
      Session session, TableName table, List<Alteration> alterations, @Nullable View own) {
    return new PostgresAlteration(session, Sql.quote(table), alterations).run(own);
  }

  @Override
  public void rename(
      Session session,
      TableName table,
      TableName renamed,
      @Nullable View own,
      @Nullable View renamedOwn) {
    new PostgresRenaming(session)
        .run(
            table,
            renamed,
            own == null ? null : own.name(),
            renamedOwn == null ? null : renamedOwn.name());
  }

  @Override
  public List<String> snapshot() {
    return List.of("set transaction isolation level repeatable read");
  }

  /** A table that is truncated or rewritten after the first query would look empty. */
  @Override
  public List<String> snapshotOf(TableName table) {
    return Stream.concat(
            snapshot().stream(),
            Stream.of("lock table " + Sql.quote(table) + " in access share mode"))
        .toList();
  }

  /** Replacing a view resets the options that the statement does not repeat. */
  @Override
  public List<String> define(Session session, View view) {
    String name = Sql.quote(view.name());
    String query =
        "select ' with (' || array_to_string(reloptions, ', ') || ')' from pg_class where oid ="
            + " to_regclass(?) and reloptions is not null";
    String options = session.first(query, row -> row.text(1), name).orElse("");
    return List.of("create or replace view " + name + options + " as " + view.query());
  }

  @Override
  public List<String> allowChanges(Session session, TableName table) {
    return ReplicaIdentity.ifPublished(session, table);
  }

  @Override
  public List<String> migration(Session session, int format) {
    return format == 2 ? ReplicaIdentity.ofStateTables(session) : List.of();
  }

  @Override
  public @Nullable String objectionTo(String text) {
    return text.indexOf('\0') < 0 ? null : "holds a NUL character, which PostgreSQL cannot store";
  }

  @Override
  public @Nullable String objectionTo(@Nullable Object[] row) {
    if (row.length * LONGEST_IN_ROW < ROW_BYTES - 2 * RESERVED_BYTES) {
      return null;
    }
    int bytes = RESERVED_BYTES + row.length / 8;
    for (Object value : row) {
      if (value instanceof String || value instanceof byte[]) {
        int stored = BulkWriter.utf8(value).length + 1;
        bytes += stored <= LONGEST_IN_ROW ? stored : POINTER_BYTES;
      } else if (value instanceof BigDecimal number) {
        bytes += 7 + number.precision() / 2;
      } else if (value instanceof Boolean) {
        bytes++;
      } else if (value != null) {
        int size = value instanceof LocalDate ? 4 : 8;
        bytes = (bytes + size - 1) / size * size + size;
      }
    }
    return bytes <= ROW_BYTES
        ? null
        : "the row is larger than the %s bytes that PostgreSQL can store. Load fewer columns, with select or exclude"
            .formatted(ROW_BYTES);
  }

  @Override
  public Fault fault(SQLException refusal) {
    String state = String.valueOf(refusal.getSQLState());
    if (state.startsWith("22")) {
      return Fault.VALUE;
    }
    return state.startsWith("23") ? Fault.CONSTRAINT : Fault.OTHER;
  }

  @Override
  public boolean catchRowErrors(Session session, String rows, String value) {
    index(temporary(rows), List.of(RowErrors.SEQ), false).forEach(session::execute);
    session.analyze(temporary(rows));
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
    session.execute("do " + Sql.literal(block.formatted(rows, value, RowErrors.TABLE)));
    return true;
  }

  /**
   * Given `=`, the planner may walk an index of the other column alone, through the whole table.
   */
  @Override
  public String equalsInIndexOrder(String column, String value) {
    return "%s between %s and %2$s".formatted(column, value);
  }

  @Override
  public List<String> beginSnapshot() {
    return List.of("set transaction isolation level repeatable read");
  }

  @Override
  public boolean isServer() {
    return true;
  }

  @Override
  public boolean streamsOnlyInTransaction() {
    return true;
  }

  @Override
  public String sha256(String text) {
    return "encode(sha256(convert_to(" + text + ", 'UTF8')), 'hex')";
  }

  @Override
  public boolean hasIndexes() {
    return true;
  }
}
