package dev.pannier.load;

import dev.pannier.config.Target;
import dev.pannier.error.Suggestions;
import dev.pannier.load.plan.Columns;
import dev.pannier.load.plan.LoadPlan;
import dev.pannier.record.Field;
import dev.pannier.record.RunReport;
import dev.pannier.shape.FieldCatalog;
import java.util.List;
import java.util.stream.Stream;

/** What the log says of a target's columns, once a load has committed. */
final class LoadNotes {
  private LoadNotes() {}

  static void gainedColumns(LoadPlan plan, FieldCatalog catalog, RunReport report) {
    List<String> gained =
        catalog.slots().stream()
            .filter(FieldCatalog.Slot::loaded)
            .map(FieldCatalog.Slot::name)
            .filter(name -> plan.column(name).isEmpty())
            .toList();
    List<String> fit = Columns.fitForLogs(plan.target().config(), catalog.fields());
    List<String> named = gained.stream().filter(fit::contains).toList();
    if (!named.isEmpty()) {
      report.note(plan.target().name() + " has gained the column(s) " + String.join(", ", named));
    }
    if (gained.size() > named.size()) {
      report.note(
          "%s has gained %d column(s) for nested fields"
              .formatted(plan.target().name(), gained.size() - named.size()));
    }
  }

  static void unmatchedNames(Target target, FieldCatalog catalog, RunReport report) {
    List<Field> fields = catalog.fields();
    List<String> columns = Columns.fitForLogs(target.config(), fields);
    Stream<String> ignored =
        target.config().ignore().stream()
            .filter(
                written ->
                    !target.config().derive().containsKey(written)
                        && fields.stream().noneMatch(field -> field.isWithin(written)));
    Stream.concat(catalog.unmatched().stream(), ignored)
        .forEach(
            written ->
                report.note(
                    "%s: no record so far has the field '%s'. %s"
                        .formatted(target.name(), written, Suggestions.hint(written, columns))
                        .strip()));
  }
}
