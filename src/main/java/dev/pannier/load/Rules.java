package dev.pannier.load;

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
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * A target's SQL as one query over its staged rows: where, derive, lookups, check and require. The
 * column `_live` keeps each expression off the rows that are deleted, dead or filtered out.
 */
final class Rules {
  private static final List<String> OF_EXTRACT = List.of("_file", "_as_of");

  private final LoadPlan plan;
  private final TargetConfig config;
  private final Stage.Staged staged;
  private final List<Field> fields;
  private final Session session;
  private final Layers layers;
  private final Set<String> derived = new HashSet<>(OF_EXTRACT);
  private final StringBuilder verdicts = new StringBuilder();

  private Rules(
      LoadPlan plan, Stage.Staged staged, List<Field> fields, Session session, String rows) {
    this.plan = plan;
    this.config = plan.target().config();
    this.staged = staged;
    this.fields = fields;
    this.session = session;
    this.layers = firstLayer(rows);
  }

  static boolean areAny(TargetConfig config) {
    return !config.derive().isEmpty()
        || config.where() != null
        || !config.lookups().isEmpty()
        || !config.check().isEmpty()
        || config.require() != null;
  }

  /** The staged rows that meet a condition, with their extra columns and their verdicts. */
  static String query(
      LoadPlan plan,
      Stage.Staged staged,
      List<Field> fields,
      List<Lookup> lookups,
      Session session,
      String rows) {
    Rules rules = new Rules(plan, staged, fields, session, rows);
    rules.widenDecimals();
    rules.filterAndDerive();
    rules.check();
    rules.lookUp(lookups);
    rules.require();
    rules.layers.set("_deleted", "_deleted or (_verdict is null and not _live)");
    rules.layers.set("_verdict", "case when not _live then _verdict" + rules.verdicts + " end");
    return rules.layers.sql();
  }

  private Layers firstLayer(String rows) {
    List<String> columns = new ArrayList<>(Stage.VERSION.stream().map(Column::name).toList());
    staged.slots().forEach(slot -> columns.add(slot.name()));
    columns.add("_live");
    String select = "select s.*, s._verdict is null and not s._deleted as _live";
    String from = " from " + staged.table() + " s";
    if (!Collections.disjoint(Mentions.inRules(config), OF_EXTRACT)) {
      select += ", case when e.kind = 'file' then e.name end as _file, e.dated_at as _as_of";
      from +=
          " join pannier.extracts e on e.extract_id = s._extract and e.route = "
              + Sql.literal(plan.route().name());
      columns.addAll(OF_EXTRACT);
    }
    return new Layers(select + from + " where " + rows, columns);
  }

  /** DuckDB multiplies two small decimals within 18 digits, and fails on what would fit in 38. */
  private void widenDecimals() {
    Set<String> mentioned = Mentions.inRules(config);
    for (Field field : fields) {
      ColumnType type = field.type();
      if (type != null
          && type.precision() > 0
          && layers.has(field.column())
          && mentioned.stream().anyMatch(field::isCalled)) {
        layers.set(
            field.column(),
            "cast(%s as decimal(%d,%d))"
                .formatted(Sql.quote(field.column()), ColumnType.MAX_PRECISION, type.scale()));
      }
    }
  }

  private void filterAndDerive() {
    String where = config.where();
    boolean filterFirst =
        Collections.disjoint(
            Mentions.in(where), config.derive().keySet().stream().map(Names::column).toList());
    if (where != null && filterFirst) {
      layers.set(
          "_verdict",
          "case when _filterable then case when "
              + expression(where)
              + " is true then _verdict end else _verdict end");
      filter(where);
    }
    for (Map.Entry<String, String> derive : config.derive().entrySet()) {
      ColumnType declared = config.columns().get(derive.getKey());
      String value = expression(derive.getValue());
      addColumn(
          Names.column(derive.getKey()),
          declared == null
              ? value
              : "cast(" + value + " as " + session.dialect().typeName(declared) + ")");
    }
    if (where != null && !filterFirst) {
      filter(where);
    }
  }

  private void filter(String where) {
    layers.set("_live", "case when _live then " + expression(where) + " is true else false end");
  }

  private void check() {
    for (String check : config.check()) {
      addVerdict(
          expression(check) + " is false",
          Verdicts.DEAD
              + "the check "
              + check
              + " is false. Mend the record at its source, or change the check and run pannier"
              + " queue retry");
    }
  }

  private void lookUp(List<Lookup> lookups) {
    if (lookups.isEmpty()) {
      return;
    }
    Function<String, Column> input = inputs();
    for (Lookup lookup : lookups) {
      String value = lookup.value(input);
      Optional<String> loaded = plan.refill() ? lookup.loadedValue(plan, input) : Optional.empty();
      addColumn(
          lookup.column(),
          loaded.isEmpty()
              ? value
              : "coalesce(%s, case when s._seq <= %d then %s end)"
                  .formatted(value, plan.before().lastSeq(), loaded.get()));
      String reference = lookup.dimension().name() + " for " + String.join(", ", lookup.ours());
      String several =
          lookup.column()
              + ": there are several records in "
              + reference
              + ". Match on its key, and run pannier queue retry";
      lookup
          .isAmbiguous(input)
          .ifPresent(condition -> addVerdict(condition, Verdicts.DEAD + several));
      if (lookup.config().missing() == TargetConfig.Lookup.Missing.WAIT) {
        addVerdict(
            "s." + Sql.quote(lookup.column()) + " is null and " + lookup.hasReference(input),
            Verdicts.WAITING + lookup.column() + ": there is no row yet in " + reference);
      }
    }
  }

  /** A lookup may read a derived column, whose type only the warehouse knows. */
  private Function<String, Column> inputs() {
    TableName shape = session.dropTemporary("pannier_shape");
    session.execute(
        "create temporary table pannier_shape as select * from (" + layers.sql() + ") s limit 0");
    List<Column> columns = session.columns(shape);
    return name -> TableLayout.find(columns, name).orElseThrow(() -> unknownInput(name));
  }

  private Failure unknownInput(String name) {
    String nearest =
        Suggestions.nearest(name, staged.slots().stream().map(FieldCatalog.Slot::name).toList());
    return new Failure(
        "a lookup reads the column "
            + name
            + ", which no record has. "
            + nearest
            + " If it is yet to come, declare it under columns.");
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
      unmet +=
          " and (s._seq > %d or s._seq in (select seq from pannier.held where target = %s))"
              .formatted(plan.before().lastSeq(), Sql.literal(plan.target().name()));
    }
    addVerdict(unmet, Verdicts.WAITING + "require: " + require + " is not true yet");
  }

  private String expression(String sql) {
    return Mentions.resolve(sql, fields, derived);
  }

  private void addColumn(String name, String value) {
    layers.set(name, "case when _live then " + value + " end");
    derived.add(name);
  }

  /** The first that applies counts. */
  private void addVerdict(String condition, String verdict) {
    verdicts.append("\n  when ").append(condition).append(" then ").append(Sql.literal(verdict));
  }
}
