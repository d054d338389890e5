package dev.pannier.load;

import dev.pannier.config.TargetConfig;
import dev.pannier.error.Failure;
import dev.pannier.error.Suggestions;
import dev.pannier.load.plan.Columns;
import dev.pannier.shape.FieldCatalog;
import java.util.List;

/** Keeps a field out of a table when the name that was to exclude it is misspelled. */
final class ExcludeTypoCheck {
  private ExcludeTypoCheck() {}

  /** A name that `columns` declares too is meant as it is written. */
  static void refuse(TargetConfig config, FieldCatalog catalog) {
    List<String> columns = Columns.fitForLogs(config, catalog.fields());
    List<String> loaded =
        catalog.slots().stream()
            .filter(FieldCatalog.Slot::loaded)
            .map(FieldCatalog.Slot::name)
            .filter(columns::contains)
            .toList();
    for (String written : catalog.unmatched()) {
      if (config.exclude().contains(written) && !config.columns().containsKey(written)) {
        Suggestions.slipFor(written, loaded)
            .ifPresent(
                meant -> {
                  throw new Failure(
                      "no record so far has the field '%s', which exclude names. Did you mean '%s'? If the name is right, also declare it, as in columns: {%1$s: text}."
                          .formatted(written, meant));
                });
      }
    }
  }
}
