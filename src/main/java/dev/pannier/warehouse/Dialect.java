package dev.pannier.warehouse;

import dev.pannier.record.TableName;
import dev.pannier.values.ColumnType;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The little that differs between warehouses. All other SQL is shared. By default a warehouse needs
 * nothing done, and objects to nothing.
 */
public interface Dialect {
  /** Whose fault a refused statement was. */
  enum Fault {
    VALUE,
    CONSTRAINT,
    OTHER
  }

  String typeName(ColumnType type);

  /** The names that no column may have. */
  default Set<String> forbiddenColumns() {
    return Set.of();
  }

  /** A temporary table's full name. It lives as long as its session. */
  TableName temporary(String name);

  /** A table's columns in order, or none if there is no such table. */
  List<Column> columns(Session session, TableName table);

  /** See {@link Session#tables}. */
  List<TableName> tables(Session session);

  BulkWriter bulk(Session session, TableName table, long expectedRows);

  /**
   * SQL for a text or JSON value that {@link ResultRow#utf8} is to read, which spares decoding it.
   */
  String asUtf8(String value);

  /** SQL for a time as a bigint of microseconds since 1970, which is far cheaper to read. */
  String asMicros(String time);

  /** What makes SQL for a text into SQL for its composed form (NFC), without no-break spaces. */
  UnaryOperator<String> normalText(Session session);

  /** The type of `_key` columns: short, distinct texts that are only ever tested for equality. */
  String keyType();

  /** SQL for the SHA-256 of a text's UTF-8, in lower-case hexadecimal. */
  String sha256(String text);

  /**
   * Whether {@link #index} makes any. If not, each search reads a column, however little it finds.
   */
  default boolean hasIndexes() {
    return false;
  }

  /** Whether it has `asof join`, which finds each row's latest match without an index. */
  default boolean hasAsOfJoin() {
    return false;
  }

  /** The type of the PSA's `_record` column: JSON, kept as it was written. */
  String recordType();

  /** Lets the warehouse work on rows that hold records of up to this size. */
  default void makeRoomFor(Session session, long recordBytes) {}

  /** Whether changing rows in place costs no more than deleting them and inserting them again. */
  boolean updatesCheaply();

  /** The statements that make sure of an index, where one would help. */
  default List<String> index(TableName table, List<Column> columns, boolean unique) {
    return List.of();
  }

  /** The same for values that many rows may share, in columns that Pannier has made. */
  default List<String> indexRepeatedKey(TableName table, List<Column> columns) {
    return List.of();
  }

  /** The same for columns that refer to records, and so may have one value in very many rows. */
  default List<String> indexReferences(TableName table, List<Column> columns) {
    return List.of();
  }

  /** Whether {@link #index} would help a search by this column. Asking takes no lock. */
  default boolean lacksIndex(Session session, TableName table, String column) {
    return false;
  }

  /**
   * For a column that is compared with a value of any type: a condition that its index can answer,
   * and that holds wherever the two are equal as numbers or as texts. No value makes it fail.
   */
  default Optional<String> indexCondition(
      String column, ColumnType type, String value, ColumnType valueType) {
    return Optional.empty();
  }

  /** The statements that tell the planner about a table that was just filled. */
  default List<String> analyze(TableName table) {
    return List.of();
  }

  /** The same for a table that routes share. They do nothing where they would wait for another. */
  default List<String> analyzeShared(TableName table) {
    return List.of();
  }

  /**
   * Changes or drops columns. Views, privileges, comments and indexes stay exactly as they were.
   *
   * @param own Pannier's view of the table, which follows its columns
   * @return what is left to do once the table has its rows, in the same transaction
   * @throws AlterationBlocked from either part, if something would not stay as it was
   */
  Runnable alter(
      Session session, TableName table, List<Alteration> alterations, @Nullable View own);

  /**
   * Gives a table another name, in a schema that exists. Its rows, indexes, privileges and comments
   * stay.
   *
   * @param own Pannier's view of the table, if it has one
   * @param renamedOwn the same under the new name
   */
  void rename(
      Session session,
      TableName table,
      TableName renamed,
      @Nullable View own,
      @Nullable View renamedOwn);

  /**
   * The statements with which a transaction begins that is to see the warehouse as of one moment.
   */
  default List<String> snapshot() {
    return List.of();
  }

  /** The same, for one that reads a table which others may truncate or alter meanwhile. */
  default List<String> snapshotOf(TableName table) {
    return snapshot();
  }

  /** The statements that create a view, or give it a new query and keep all else about it. */
  List<String> define(Session session, View view);

  /** The statements that an existing table needs before its rows can be updated or deleted. */
  default List<String> allowChanges(Session session, TableName table) {
    return List.of();
  }

  /** The statements of a format that only this warehouse needs. They precede the shared script. */
  default List<String> migration(Session session, int format) {
    return List.of();
  }

  /** Why the warehouse cannot hold this text, or null if it can. */
  default @Nullable String objectionTo(String text) {
    return null;
  }

  /** Why the warehouse cannot hold this row, or null if it can. */
  default @Nullable String objectionTo(@Nullable Object[] row) {
    return null;
  }

  Fault fault(SQLException refusal);

  /**
   * Fills {@link RowErrors#TABLE} within the warehouse, or returns false if it cannot catch this
   * value's errors.
   */
  boolean catchRowErrors(Session session, String rows, String value);

  /**
   * Whether it is another process, which works beside Pannier, has savepoints, and shows a
   * statement what others have committed since its transaction began.
   */
  default boolean isServer() {
    return false;
  }

  /** Whether a result is streamed only inside a transaction. */
  boolean streamsOnlyInTransaction();

  /** What a transaction begins with, for all of its statements to see the same moment. */
  default List<String> beginSnapshot() {
    return List.of();
  }

  /**
   * That a column equals a value, in a query that is ordered by that column and another, and is to
   * use their index.
   */
  default String equalsInIndexOrder(String column, String value) {
    return column + " = " + value;
  }
}
