package dev.pannier.load.rules;

import dev.pannier.config.SqlIdentifiers;
import dev.pannier.config.TargetConfig;
import dev.pannier.error.Failure;
import dev.pannier.error.Suggestions;
import dev.pannier.load.plan.Columns;
import dev.pannier.load.plan.LoadPlan;
import dev.pannier.load.stage.Stage;
import dev.pannier.load.stage.Verdict;
import dev.pannier.record.Field;
import dev.pannier.record.TableName;
import dev.pannier.state.ExtractStore;
import dev.pannier.state.HeldVersions;
import dev.pannier.state.TargetModel;
import dev.pannier.values.ColumnType;
import dev.pannier.values.Names;
import dev.pannier.warehouse.Column;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A target's SQL as one query over its staged rows: where, derive, lookups, check and require. The
 * column `_live` keeps each expression off the rows that are deleted, dead or filtered out.
 */
public final class Rules {
  private static final String DEAD = Verdict.DEAD.column();

  private static final List<String> OF_EXTRACT = List.of("_file", "_as_of");

  private final LoadPlan plan;
  private final TargetConfig config;
  private final Stage.Staged staged;
  private final List<Field> fields;
  private final KeptReferences kept;
  private final Session session;
  private final CteChain chain;
  private final Set<String> derived = new HashSet<>(OF_EXTRACT);

  /** For each verdict, the SQL cases that give a reason for the number of an unmet condition. */
  private final Map<Verdict, String> reasons = new EnumMap<>(Verdict.class);

  private int conditions;
  private int storedTables;
  private @Nullable Trial trial;

  /** Tries each rule by itself, before it joins the query. */
  interface Trial {
    /**
     * Throws if the rule cannot join it.
     *
     * @param value the rule as SQL over a row called `s`
     * @param rows a query for those rows, as the earlier rules leave them
     */
    void run(Rule rule, String value, String rows);
  }

  /** Each instance builds one query. */
  Rules(LoadPlan plan, Stage.Staged staged, KeptReferences kept, Session session) {
    this.kept = kept;
    this.plan = plan;
    this.config = plan.target().config();
    this.staged = staged;
    this.fields = staged.catalog().fields();
    this.session = session;
    this.chain = firstQuery();
  }

  public static boolean areAny(TargetConfig config) {
    return !Rule.written(config).isEmpty() || !config.lookups().isEmpty();
  }

  /**
   * The staged rows, with their extra columns and their verdicts.
   *
   * @param runner runs the statements that prepare the lookups
   */
  String query(List<Lookup> lookups, Consumer<String> runner) {
    widenDecimals();
    filterAndDerive();
    List<Column> columns = lookups.isEmpty() ? List.of() : columnsSoFar();
    Function<String, Column> input =
        name -> Columns.find(columns, name).orElseThrow(() -> unknownInput(name));
    Map<Lookup, LookupResolver> resolvers = new LinkedHashMap<>();
    for (Lookup lookup : lookups) {
      LookupResolver resolver =
          LookupResolver.of(lookup, input, () -> references(lookup, runner), session, runner);
      lookUp(lookup, input, resolver);
      resolvers.put(lookup, resolver);
    }
    check();
    resolvers.forEach((lookup, resolver) -> judge(lookup, input, resolver));
    require();
    chain.set("_deleted", "_deleted or (" + DEAD + " is null and not _live)");
    String reason = "coalesce(%s, case _unmet%s end)";
    reasons.forEach(
        (verdict, cases) -> chain.set(verdict.column(), reason.formatted(verdict.column(), cases)));
    return chain.sql();
  }

  /** Throws {@link Rule.Invalid} for the first rule that the warehouse refuses. */
  void compile(List<Lookup> lookups) {
    tryEach(lookups, (rule, value, rows) -> rule.compile(session, value, rows));
  }

  void tryEach(List<Lookup> lookups, Trial newTrial) {
    trial = newTrial;
    query(lookups, session::execute);
  }

  private CteChain firstQuery() {
    List<String> columns = new ArrayList<>();
    Stage.columns(plan.target(), staged.slots()).forEach(column -> columns.add(column.name()));
    columns.addAll(List.of("_live", "_unmet", Verdict.WAITING.column()));
    String select =
        "select s.*, s.%s is null and not s._deleted as _live, cast(null as integer) as _unmet, cast(null as text) as %s"
            .formatted(DEAD, Verdict.WAITING.column());
    String from = " from " + staged.table() + " s";
    if (!Collections.disjoint(SqlIdentifiers.inRules(config), OF_EXTRACT)) {
      select += ", e.file as _file, e.dated_at as _as_of";
      from +=
          " join %s e on e.extract_id = s._extract"
              .formatted(new ExtractStore(session, plan.route().name()).origins());
      columns.addAll(OF_EXTRACT);
    }
    return new CteChain(select + from, columns);
  }

  /** DuckDB multiplies two small decimals within 18 digits, and fails on what would fit in 38. */
  private void widenDecimals() {
    Set<String> mentioned = SqlIdentifiers.inRules(config);
    for (Field field : fields) {
      ColumnType type = field.type();
      if (type != null
          && type.precision() > 0
          && chain.has(field.column())
          && mentioned.stream().anyMatch(field::isCalled)) {
        ColumnType widest = ColumnType.decimal(ColumnType.MAX_PRECISION, type.scale());
        chain.set(field.column(), "cast(%s as %s)".formatted(Sql.quote(field.column()), widest));
      }
    }
  }

  private void filterAndDerive() {
    String where = config.where();
    boolean filterFirst =
        Collections.disjoint(
            SqlIdentifiers.in(where),
            config.derive().keySet().stream().map(Names::column).toList());
    if (where != null && filterFirst) {
      String unlessUnwanted =
          "case when _filterable then case when %s is true then %s end else %2$s end";
      add(Rule.where(where), DEAD, unlessUnwanted.formatted(expression(where), DEAD));
      filter(where);
    }
    for (Map.Entry<String, String> derive : config.derive().entrySet()) {
      ColumnType declared = config.columns().get(derive.getKey());
      String value = expression(derive.getValue());
      if (declared != null) {
        value = "cast(" + value + " as " + session.dialect().typeName(declared) + ")";
      }
      addColumn(
          Rule.derive(derive.getKey(), derive.getValue()), Names.column(derive.getKey()), value);
    }
    if (where != null && !filterFirst) {
      filter(where);
    }
  }

  private void filter(String where) {
    String live = "case when _live then " + expression(where) + " is true else false end";
    add(Rule.where(where), "_live", live);
  }

  private void check() {
    for (String check : config.check()) {
      String reason =
          "the check %s is false. Mend the record at its source, or change the check and run pannier queue retry"
              .formatted(check);
      addVerdict(Rule.check(check), expression(check) + " is false", Verdict.DEAD, reason);
    }
  }

  /** The time has a column of its own, so that it is read whether or not anything matches. */
  private void lookUp(Lookup lookup, Function<String, Column> input, LookupResolver resolver) {
    Rule rule = Rule.lookup(lookup.column());
    if (lookup.at() != null) {
      String time =
          "case when " + lookup.hasReference(input) + " then " + lookup.time(input) + " end";
      addColumn(rule, timeColumn(lookup), time);
    }
    String value = resolver.value(time(lookup));
    Optional<String> loaded =
        plan.refill()
            ? kept.condition(lookup, plan)
                .flatMap(condition -> lookup.loadedValue(plan, input, condition))
            : Optional.empty();
    if (loaded.isPresent()) {
      value =
          "coalesce(%s, case when s._seq <= %d then %s end)"
              .formatted(value, plan.before().lastSeq(), loaded.get());
    }
    addColumn(rule, lookup.column(), value);
  }

  /**
   * The rows with a lookup's references. A derived one is worked out only once, since a rule need
   * not give the same value again. A trial must go on reading the staged rows, which it changes.
   */
  private String references(Lookup lookup, Consumer<String> runner) {
    if (Collections.disjoint(lookup.ours(), derived)) {
      return staged.table();
    }
    if (trial != null) {
      return "(" + chain.sql() + ")";
    }
    String table = "pannier_derived_" + ++storedTables;
    TableName name = session.dropTemporary(table);
    runner.accept("create temporary table " + table + " as\n" + chain.sql());
    session.analyze(name);
    chain.restartFrom(table);
    return table;
  }

  private static String timeColumn(Lookup lookup) {
    return Names.fit("_at_" + lookup.column());
  }

  private static String time(Lookup lookup) {
    return lookup.at() == null ? "s._version_at" : "s." + Sql.quote(timeColumn(lookup));
  }

  private void judge(Lookup lookup, Function<String, Column> input, LookupResolver resolver) {
    Rule rule = Rule.lookup(lookup.column());
    if (lookup.mayBeAmbiguous()) {
      addVerdict(rule, resolver.isAmbiguous(time(lookup)), Verdict.DEAD, lookup.ambiguity());
    }
    if (lookup.config().missing() == TargetConfig.Lookup.Missing.WAIT) {
      String unknown =
          "s." + Sql.quote(lookup.column()) + " is null and " + lookup.isAwaited(input);
      String reason = lookup.column() + ": there is no row yet in " + lookup.reference();
      addVerdict(rule, unknown, Verdict.WAITING, reason);
    }
  }

  /** A lookup may read a derived column, whose type only the warehouse knows. */
  private List<Column> columnsSoFar() {
    TableName shape = session.dropTemporary("pannier_shape");
    session.execute(
        "create temporary table pannier_shape as select * from (" + chain.sql() + ") s limit 0");
    return session.columns(shape);
  }

  private Failure unknownInput(String name) {
    return new Failure(
        "a lookup reads the column %s, which no record has. %s If it is yet to come, declare it under columns."
            .formatted(name, Suggestions.nearest(name, Columns.fitForLogs(config, fields))));
  }

  private void require() {
    String require = config.require();
    if (require == null) {
      return;
    }
    String unmet = expression(require) + " is not true";
    TargetModel model = plan.before().model();
    // A refill does not make a record wait for what was true when it first loaded.
    if (plan.refill() && model != null && model.require().equals(require)) {
      String held = new HeldVersions(session, plan.target().name()).all();
      unmet +=
          " and (s._seq > %d or s._seq in (select seq from %s h))"
              .formatted(plan.before().lastSeq(), held);
    }
    addVerdict(
        Rule.require(require), unmet, Verdict.WAITING, "require: " + require + " is not true yet");
  }

  /**
   * A user's expression as the warehouse can run it. A field in the source's spelling becomes its
   * column, and one without a type yet becomes a plain null, which fits any use.
   */
  private String expression(String sql) {
    return Sql.expression(SqlIdentifiers.replaceColumns(sql, this::columnOfField));
  }

  private Optional<String> columnOfField(String name) {
    return Field.called(name, fields)
        .filter(field -> !derived.contains(name))
        .map(field -> field.type() == null ? "null" : Sql.quote(field.column()));
  }

  private void addColumn(Rule rule, String name, String value) {
    add(rule, name, "case when _live then " + value + " end");
    derived.add(name);
  }

  /**
   * The first that applies counts, and `_unmet` has its number. Each step reads that column only
   * once, since PostgreSQL copies a column's whole expression to wherever it is read.
   */
  private void addVerdict(Rule rule, String condition, Verdict verdict, String reason) {
    int number = ++conditions;
    reasons.merge(verdict, " when " + number + " then " + Sql.literal(reason), String::concat);
    String unmet = "coalesce(_unmet, case when _live then case when %s then %d end end)";
    add(rule, "_unmet", unmet.formatted(condition, number));
  }

  private void add(Rule rule, String column, String value) {
    if (trial != null) {
      trial.run(rule, value, chain.sql());
    }
    chain.set(column, value);
  }
}
