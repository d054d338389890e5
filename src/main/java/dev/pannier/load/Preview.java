package dev.pannier.load;

import dev.pannier.config.Project;
import dev.pannier.config.Target;
import dev.pannier.load.plan.TargetFields;
import dev.pannier.record.RawRecord;
import dev.pannier.shape.FieldCatalog;
import dev.pannier.shape.Shaper;
import dev.pannier.values.Spelling;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What some records would become in a target, worked out without the warehouse. */
public record Preview(
    List<FieldCatalog.Slot> slots, List<Shaper.Shaped> rows, List<String> unmatched) {
  public static Preview of(
      Project project, Target target, List<RawRecord> records, Spelling spelling) {
    FieldCatalog catalog =
        new FieldCatalog(TargetFields.of(project, target, Map.of(), Set.of()), List.of(), false);
    while (true) {
      long revision = catalog.revision();
      Shaper shaper = new Shaper(catalog, text -> null);
      shaper.enter(1, spelling);
      List<Shaper.Shaped> rows =
          records.stream().flatMap(record -> shaper.shape(record).stream()).toList();
      if (catalog.revision() == revision) {
        return new Preview(catalog.slots(), rows, catalog.unmatched());
      }
    }
  }
}
