package dev.pannier.source.jdbc;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pannier.error.Failure;
import dev.pannier.record.RawRecord;
import dev.pannier.source.fanout.DetailFetcher;
import dev.pannier.source.fanout.FetchResult;
import dev.pannier.source.polled.PassStability;
import dev.pannier.values.Spelling;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the rows of many parents with one statement. The database says whose each row is. */
final class ParentQueries implements DetailFetcher {
  /** Each value is bound twice, and SQL Server takes 2,100 parameters. */
  private static final int VALUES_IN_A_STATEMENT = 500;

  private static final int CONCURRENCY = 2;

  private final DatabaseClient database;
  private final Selection selection;
  private final Map<String, String> match;
  private volatile @Nullable Spelling spelling;

  ParentQueries(DatabaseClient database, Selection selection, Map<String, String> match) {
    this.database = database;
    this.selection = selection;
    this.match = match;
  }

  @Override
  public String name() {
    return selection.name();
  }

  @Override
  public List<String> fields() {
    return List.copyOf(match.values());
  }

  @Override
  public int batch() {
    return Math.max(1, VALUES_IN_A_STATEMENT / match.size());
  }

  @Override
  public int concurrency() {
    return CONCURRENCY;
  }

  /** Where there was no parent to fetch for, the database is asked for the columns alone. */
  @Override
  public Spelling spelling() {
    Spelling known = spelling;
    if (known == null) {
      List<SourceColumn> columns =
          database.read(name(), source -> source.columns(selection.from(source)));
      known = SourceColumn.spelling(columns, database.zone());
      spelling = known;
    }
    return known;
  }

  @Override
  public void fetch(List<ObjectNode> fetchKeys, FetchResult into) {
    database.read(name(), source -> fetch(source, fetchKeys, into));
  }

  private PassStability fetch(SourceConnection source, List<ObjectNode> fetchKeys, FetchResult into)
      throws SQLException {
    String from = selection.from(source);
    List<SourceColumn> all = source.columns(from);
    spelling = SourceColumn.spelling(all, source.zone());
    List<SourceColumn> columns =
        match.keySet().stream()
            .map(ours -> SourceColumn.named(ours, all, source, name(), "parent.match"))
            .toList();
    // Parents may share a value, where it is not their key.
    Map<List<Object>, List<Integer>> parentsByValues = new LinkedHashMap<>();
    for (int position = 0; position < fetchKeys.size(); position++) {
      try {
        List<Object> values = values(fetchKeys.get(position), columns, source);
        if (!values.isEmpty()) {
          parentsByValues.computeIfAbsent(values, key -> new ArrayList<>()).add(position);
        }
      } catch (Failure e) {
        into.fail(position, Failure.describe(e));
      }
    }
    if (!parentsByValues.isEmpty()) {
      List<List<Integer>> owners = List.copyOf(parentsByValues.values());
      source.query(
          sql(source, from, columns, parentsByValues.keySet()),
          1,
          rows -> {
            for (RawRecord record = rows.next(); record != null; record = rows.next()) {
              List<Integer> parents = owners.get(rows.ownNumber(1));
              ObjectNode row = record.toObject();
              parents.forEach(parent -> into.add(parent, row));
            }
          });
    }
    return PassStability.STEADY;
  }

  /** None for a parent with an empty reference, which no row matches. */
  private List<Object> values(
      ObjectNode parent, List<SourceColumn> columns, SourceConnection source) {
    List<Object> values = new ArrayList<>();
    for (String field : match.values()) {
      JsonNode raw = parent.path(field);
      SourceColumn column = columns.get(values.size());
      if (raw.isNull()) {
        return List.of();
      }
      if (raw.isMissingNode()) {
        throw new Failure(
            "%s: the parent has no field '%s', which parent.match names".formatted(name(), field));
      }
      Object value = Bindings.value(raw, column, source);
      if (value == null) {
        throw new Failure(
            "%s: the parent's '%s' does not fit the column '%s'. Check parent.match."
                .formatted(name(), field, column.name()));
      }
      values.add(value);
    }
    return values;
  }

  private static BoundSql sql(
      SourceConnection source, String from, List<SourceColumn> columns, Set<List<Object>> parents)
      throws SQLException {
    List<String> names = new ArrayList<>();
    List<String> markers = new ArrayList<>();
    for (SourceColumn column : columns) {
      names.add("t." + source.quote(column.label()));
      markers.add(marker(column, source));
    }
    String equal =
        IntStream.range(0, names.size())
            .mapToObj(each -> names.get(each) + " = " + markers.get(each))
            .collect(joining(" and "));
    String whose =
        IntStream.range(0, parents.size())
            .mapToObj(position -> " when " + equal + " then " + position)
            .collect(joining());
    String listed = String.join(", ", Collections.nCopies(parents.size(), markers.get(0)));
    String condition =
        names.size() == 1
            ? names.get(0) + " in (" + listed + ")"
            : String.join(" or ", Collections.nCopies(parents.size(), "(" + equal + ")"));
    List<Object> once = parents.stream().flatMap(List::stream).toList();
    return new BoundSql(
        "select case%s end as pannier_parent, t.* from %s t where %s"
            .formatted(whose, from, condition),
        Stream.concat(once.stream(), once.stream()).toList());
  }

  /**
   * SQL Server's datetime counts in 300ths of a second. Its driver reads .003 and sends that back
   * as a datetime2, which does not equal the column's .0033333.
   */
  private static String marker(SourceColumn column, SourceConnection source) {
    return source.vendor() == Vendor.SQL_SERVER && column.typeName().equals("datetime")
        ? "cast(? as datetime)"
        : "?";
  }
}
