package dev.pannier.load;

import dev.pannier.config.Target;
import dev.pannier.config.TargetConfig;
import dev.pannier.error.Failure;
import dev.pannier.error.Plural;
import dev.pannier.error.Suggestions;
import dev.pannier.load.plan.Columns;
import dev.pannier.load.plan.LoadPlan;
import dev.pannier.record.RunReport;
import dev.pannier.shape.FieldCatalog;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Compares the columns that a load has made with what the configuration and the table had. */
record ColumnReview(LoadPlan plan, FieldCatalog catalog) {
  /**
   * Keeps a field out of a table when the name that was to exclude it is misspelled. A name that
   * `columns` declares too is meant as it is written.
   */
  void refuseExcludeTypos() {
    TargetConfig config = plan.target().config();
    List<String> loaded = loaded().filter(fitForLogs()::contains).toList();
    for (String written : catalog.unmatched()) {
      if (config.exclude().contains(written) && !config.columns().containsKey(written)) {
        Optional<String> meant = Suggestions.slipFor(written, loaded);
        if (meant.isPresent()) {
          throw new Failure(
              "no record so far has the field '%s', which exclude names. Did you mean '%s'? If the name is right, also declare it, as in columns: {%1$s: text}."
                  .formatted(written, meant.get()));
        }
      }
    }
  }

  void noteGainedColumns(RunReport report) {
    String target = plan.target().name();
    List<String> gained = loaded().filter(name -> plan.column(name).isEmpty()).toList();
    List<String> named = gained.stream().filter(fitForLogs()::contains).toList();
    if (!named.isEmpty()) {
      report.note(
          "%s has gained the %s %s"
              .formatted(target, Plural.noun(named.size(), "column"), String.join(", ", named)));
    }
    int nested = gained.size() - named.size();
    if (nested > 0) {
      report.note(
          "%s has gained %s for nested fields".formatted(target, Plural.count(nested, "column")));
    }
  }

  void noteUnmatchedNames(RunReport report) {
    Target target = plan.target();
    List<String> unmatched = new ArrayList<>(catalog.unmatched());
    target.config().ignore().stream()
        .filter(written -> !target.config().derive().containsKey(written))
        .filter(written -> catalog.fields().stream().noneMatch(field -> field.isWithin(written)))
        .forEach(unmatched::add);
    for (String written : unmatched) {
      String note = "%s: no record so far has the field '%s'. %s";
      report.note(
          note.formatted(target.name(), written, Suggestions.hint(written, fitForLogs())).strip());
    }
  }

  private Stream<String> loaded() {
    return catalog.slots().stream().filter(FieldCatalog.Slot::loaded).map(FieldCatalog.Slot::name);
  }

  private List<String> fitForLogs() {
    return Columns.fitForLogs(plan.target().config(), catalog.fields());
  }
}
