package dev.pannier.load;

import static java.util.stream.Collectors.joining;

import dev.pannier.common.Failure;
import dev.pannier.common.Suggestions;
import dev.pannier.config.TableName;
import dev.pannier.config.TargetConfig;
import dev.pannier.shape.ColumnType;
import dev.pannier.shape.Field;
import dev.pannier.shape.FieldCatalog;
import dev.pannier.shape.Names;
import dev.pannier.warehouse.Column;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import dev.pannier.warehouse.WarehouseFailure;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Applies a target's SQL to its staged rows: derive, where, lookups, check and require. */
final class Rules {
  /** More rows than this that an expression fails on means that the expression is at fault. */
  private static final int MOST_CULPRITS = 1000;

  private final LoadPlan plan;
  private final TargetConfig config;
  private final Stage.Staged staged;
  private final Statements statements;
  private final Session session;
  private final List<Field> fields;
  private final Set<Long> culprits = new HashSet<>();

  Rules(LoadPlan plan, Stage.Staged staged, List<Field> fields, Statements statements) {
    this.fields = fields;
    this.plan = plan;
    this.config = plan.target().config();
    this.staged = staged;
    this.statements = statements;
    this.session = statements.session();
  }

  boolean areAny() {
    return !config.derive().isEmpty()
        || config.where() != null
        || !config.lookups().isEmpty()
        || !config.check().isEmpty()
        || config.require() != null;
  }

  /** Makes a table of the staged rows with their extra columns and their verdicts. */
  String apply(List<Lookup> lookups) {
    String table = staged.table() + "_judged";
    try {
      statements.create("apply rules", table, query(lookups, "true"));
    } catch (WarehouseFailure e) {
      if (!String.valueOf(e.getMessage()).matches("(?s).*column .* (not found|does not exist).*")) {
        throw e;
      }
      throw new Failure(
          e.getMessage()
              + " Mend the rule, or if the field is yet to come, declare it under columns.",
          e);
    }
    return table;
  }

  /**
   * Finds the records on which an expression fails, by halving, and makes them dead letters so that
   * they block no others. Call it outside a transaction, which the first failure would end.
   *
   * @return whether it found any
   */
  boolean isolateFailures(List<Lookup> lookups) {
    if (failure(lookups, 0, 0) != null) {
      return false;
    }
    session
        .dialect()
        .index(session.dialect().temporary(staged.table()), List.of(Stage.VERSION.get(0)), false)
        .forEach(session::execute);
    int before = culprits.size();
    isolate(
        lookups,
        session.number("select min(_seq) from " + staged.table()),
        session.number("select max(_seq) from " + staged.table()));
    return culprits.size() > before && culprits.size() <= MOST_CULPRITS;
  }

  private void isolate(List<Lookup> lookups, long first, long last) {
    WarehouseFailure failure =
        culprits.size() > MOST_CULPRITS ? null : failure(lookups, first, last);
    if (failure != null && first == last) {
      culprits.add(first);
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
          "update "
              + staged.table()
              + " set _verdict = coalesce(_verdict, ?), _filterable = false"
              + emptied
              + " where _seq = ?",
          Verdicts.DEAD + reason,
          first);
    } else if (failure != null) {
      isolate(lookups, first, (first + last) / 2);
      isolate(lookups, (first + last) / 2 + 1, last);
    }
  }

  private @Nullable WarehouseFailure failure(List<Lookup> lookups, long first, long last) {
    try {
      session.dropTemporary("pannier_probe");
      session.execute(
          "create temporary table pannier_probe as "
              + query(lookups, "_seq between " + first + " and " + last));
      return null;
    } catch (WarehouseFailure e) {
      if (!e.isCausedByValue()) {
        throw e;
      }
      return e;
    }
  }

  /**
   * Each layer sees the columns of the one before. `_live` keeps expressions off all other rows.
   */
  private String query(List<Lookup> lookups, String rows) {
    Layers layers = new Layers(rows);
    boolean filterFirst =
        Collections.disjoint(
            Mentions.in(config.where()),
            config.derive().keySet().stream().map(Names::column).toList());
    if (filterFirst && config.where() != null) {
      layers.set(
          "_verdict",
          "case when _filterable then case when "
              + expression(config.where(), layers)
              + " is true then _verdict end else _verdict end");
      filter(layers);
    }
    config
        .derive()
        .forEach(
            (name, sql) -> {
              ColumnType declared = config.columns().get(name);
              String value =
                  declared == null
                      ? expression(sql, layers)
                      : "cast("
                          + expression(sql, layers)
                          + " as "
                          + session.dialect().typeName(declared)
                          + ")";
              layers.set(Names.column(name), "case when _live then " + value + " end");
            });
    if (!filterFirst) {
      filter(layers);
    }
    Function<String, Column> input =
        lookups.isEmpty() ? name -> new Column(name, ColumnType.TEXT) : inputs(layers);
    for (Lookup lookup : lookups) {
      Optional<String> loaded = plan.refill() ? lookup.loadedValue(plan, input) : Optional.empty();
      String value =
          loaded
              .map(
                  kept ->
                      "coalesce(%s, case when s._seq <= %d then %s end)"
                          .formatted(lookup.value(input), plan.before().lastSeq(), kept))
              .orElseGet(() -> lookup.value(input));
      layers.set(lookup.column(), "case when _live then " + value + " end");
    }
    layers.set("_deleted", "_deleted or (_verdict is null and not _live)");
    layers.set(
        "_verdict",
        "case when not _live then _verdict" + verdicts(lookups, input, layers) + " end");
    return layers.sql();
  }

  private String expression(String sql, Layers layers) {
    return Mentions.resolve(sql, fields, layers.added);
  }

  /** A refill does not make a record wait for what was true when it first loaded. */
  private String unlessLoadedBefore() {
    TargetModel model = plan.before().model();
    if (!plan.refill() || model == null || !model.require().equals(config.require())) {
      return "";
    }
    return " and (s._seq > %d or s._seq in (select seq from pannier.held where target = %s))"
        .formatted(plan.before().lastSeq(), Sql.literal(plan.target().name()));
  }

  private void filter(Layers layers) {
    if (config.where() != null) {
      layers.set(
          "_live",
          "case when _live then " + expression(config.where(), layers) + " is true else false end");
    }
  }

  /** A lookup may read a derived column, whose type only the warehouse knows. */
  private Function<String, Column> inputs(Layers layers) {
    TableName shape = session.dropTemporary("pannier_shape");
    session.execute(
        "create temporary table pannier_shape as select * from (" + layers.sql() + ") s limit 0");
    List<Column> columns = session.columns(shape);
    return name ->
        columns.stream()
            .filter(column -> column.name().equals(name))
            .findFirst()
            .orElseThrow(
                () ->
                    new Failure(
                        "a lookup reads the column %s, which no record has. %s If it is yet to come, declare it under columns."
                            .formatted(
                                name,
                                Suggestions.nearest(
                                    name,
                                    staged.slots().stream()
                                        .map(FieldCatalog.Slot::name)
                                        .toList()))));
  }

  private String verdicts(List<Lookup> lookups, Function<String, Column> input, Layers layers) {
    StringBuilder cases = new StringBuilder();
    BiConsumer<String, String> add =
        (condition, verdict) ->
            cases
                .append("\n  when ")
                .append(condition)
                .append(" then ")
                .append(Sql.literal(verdict));
    config
        .check()
        .forEach(
            check ->
                add.accept(
                    expression(check, layers) + " is false",
                    Verdicts.DEAD
                        + "the check "
                        + check
                        + " is false. Mend the record at its source, or change the check and run"
                        + " pannier queue retry"));
    for (Lookup lookup : lookups) {
      String reference = lookup.dimension().name() + " for " + String.join(", ", lookup.ours());
      lookup
          .isAmbiguous(input)
          .ifPresent(
              condition ->
                  add.accept(
                      condition,
                      Verdicts.DEAD
                          + lookup.column()
                          + ": there are several records in "
                          + reference
                          + ". Match on its key, and run pannier queue retry"));
      if (lookup.config().missing() == TargetConfig.Lookup.Missing.WAIT) {
        add.accept(
            "s." + Sql.quote(lookup.column()) + " is null and " + lookup.hasReference(input),
            Verdicts.WAITING + lookup.column() + ": there is no row yet in " + reference);
      }
    }
    if (config.require() != null) {
      add.accept(
          expression(config.require(), layers) + " is not true" + unlessLoadedBefore(),
          Verdicts.WAITING + "require: " + config.require() + " is not true yet");
    }
    return cases.toString();
  }

  /** A chain of queries, each adding or replacing one column. */
  private final class Layers {
    private final Set<String> columns = new LinkedHashSet<>();
    final Set<String> added = new HashSet<>(Set.of("_file", "_as_of"));
    private final List<String> queries = new ArrayList<>();

    Layers(String rows) {
      Stage.VERSION.forEach(column -> columns.add(column.name()));
      staged.slots().forEach(slot -> columns.add(slot.name()));
      String first = "select s.*, s._verdict is null and not s._deleted as _live";
      String from = " from " + staged.table() + " s";
      columns.add("_live");
      if (!Collections.disjoint(Mentions.inRules(config), List.of("_file", "_as_of"))) {
        first += ", case when e.kind = 'file' then e.name end as _file, e.dated_at as _as_of";
        from +=
            " join pannier.extracts e on e.extract_id = s._extract and e.route = "
                + Sql.literal(plan.route().name());
        columns.addAll(List.of("_file", "_as_of"));
      }
      queries.add(first + from + " where " + rows);
      // DuckDB multiplies two small decimals within 18 digits, and fails on what would fit in 38.
      Set<String> mentioned = Mentions.inRules(config);
      for (Field field : fields) {
        ColumnType type = field.type();
        if (type != null
            && type.precision() > 0
            && columns.contains(field.column())
            && mentioned.stream().anyMatch(field::isCalled)) {
          set(
              field.column(),
              "cast(%s as decimal(%d,%d))"
                  .formatted(Sql.quote(field.column()), ColumnType.MAX_PRECISION, type.scale()));
          added.remove(field.column());
        }
      }
    }

    void set(String column, String value) {
      String kept = columns.remove(column) ? Sql.quoteAll(columns) : "s.*";
      columns.add(column);
      added.add(column);
      queries.add(
          "select %s, %s as %s from layer_%d s"
              .formatted(kept, value, Sql.quote(column), queries.size() - 1));
    }

    String sql() {
      return IntStream.range(0, queries.size())
          .mapToObj(index -> "layer_" + index + " as (" + queries.get(index) + ")")
          .collect(joining(",\n", "with ", "\nselect * from layer_" + (queries.size() - 1)));
    }
  }
}
