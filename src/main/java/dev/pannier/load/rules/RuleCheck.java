package dev.pannier.load.rules;

import static java.util.Objects.requireNonNull;

import dev.pannier.config.Project;
import dev.pannier.config.SqlIdentifiers;
import dev.pannier.config.Target;
import dev.pannier.load.plan.LoadPlan;
import dev.pannier.load.plan.TargetFields;
import dev.pannier.load.stage.Stage;
import dev.pannier.record.Field;
import dev.pannier.record.RawRecord;
import dev.pannier.shape.FieldCatalog;
import dev.pannier.shape.FieldRules;
import dev.pannier.shape.Shaper;
import dev.pannier.state.TargetState;
import dev.pannier.state.TargetStore;
import dev.pannier.values.Spelling;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Compiles a target's rules ahead of a load, on temporary tables only. */
public record RuleCheck(Project project, Session session, Target target) {
  private static final String TABLE = "pannier_checked";

  public void run(List<RawRecord> records, Spelling spelling) {
    Rule.written(target.config()).forEach(this::parse);
    LoadPlan plan = LoadPlan.idle(session, project.route(target.route()), target);
    FieldCatalog catalog = catalog(plan, records, spelling);
    List<Field> fields = catalog.fields();
    if (fields.isEmpty()) {
      return;
    }
    List<FieldCatalog.Slot> slots = catalog.slots();
    session.createTemporary(TABLE, Stage.columns(target, slots));
    Stage.Staged staged = new Stage.Staged(TABLE, catalog, slots, 0, 0, true, false, List.of());
    try {
      new Rules(plan, staged, KeptReferences.NONE, session)
          .compile(Lookups.all(session, project, target, fields));
    } catch (Rule.Invalid e) {
      if (!mayCompileLater(e.rule(), fields)) {
        throw e;
      }
    }
  }

  private void parse(Rule rule) {
    try {
      rule.compile(session, Sql.expression(rule.sql()), "select 1");
    } catch (Rule.Invalid e) {
      if (e.isOfSyntax()) {
        throw e;
      }
    }
  }

  /** The stored fields, under the names that today's configuration gives them, and the sample's. */
  private FieldCatalog catalog(LoadPlan plan, List<RawRecord> records, Spelling spelling) {
    FieldRules rules = TargetFields.of(project, plan, session);
    Map<List<String>, Field> stored =
        plan.knownFields().stream().collect(Collectors.toMap(Field::path, field -> field));
    List<Field> renamed =
        new FieldCatalog(rules, plan.knownFields(), true)
            .fields().stream()
                .map(field -> field.typedAs(requireNonNull(stored.get(field.path()))))
                .toList();
    FieldCatalog catalog = new FieldCatalog(rules, renamed, false);
    Shaper shaper = new Shaper(catalog, text -> null);
    shaper.enter(plan.upTo().lastExtract() + 1, spelling);
    records.forEach(shaper::shape);
    return catalog;
  }

  /** Whether the rule uses a field that has no type yet, or a target that has no rows yet. */
  private boolean mayCompileLater(Rule rule, List<Field> fields) {
    Set<String> names = SqlIdentifiers.in(rule.sql());
    Predicate<Field> isUntyped =
        field -> field.type() == null && names.stream().anyMatch(field::isCalled);
    return fields.stream().anyMatch(isUntyped)
        || (names.contains("select")
            && project.targets().stream().anyMatch(other -> readsEmpty(names, other)));
  }

  private boolean readsEmpty(Set<String> names, Target other) {
    String table = other.table().table();
    return (names.contains(table) || names.contains(table + "_latest"))
        && new TargetStore(session).read(other.name()).map(TargetState::lastSeq).orElse(0L) == 0;
  }
}
