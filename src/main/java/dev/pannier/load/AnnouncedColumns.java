package dev.pannier.load;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.pannier.collect.DroppedFields;
import dev.pannier.record.RawRecord;
import dev.pannier.shape.FieldCatalog;
import dev.pannier.shape.Shaper;
import dev.pannier.state.ExtractStore;
import dev.pannier.warehouse.Session;
import java.util.Collections;
import java.util.List;

/** The columns that a source has named without giving a record, as an empty table does. */
final class AnnouncedColumns {
  private AnnouncedColumns() {}

  static void addTo(FieldCatalog catalog, Session session, LoadPlan plan) {
    if (plan.target().config().unnest() != null) {
      return;
    }
    new ExtractStore(session, plan.route().name())
        .lastSpellingUpTo(plan.upTo().lastExtract())
        .ifPresent(
            spelling -> {
              List<JsonNode> nulls =
                  Collections.nCopies(spelling.fields().size(), NullNode.instance);
              Shaper shaper = new Shaper(catalog, text -> null);
              shaper.enter(plan.upTo().lastExtract(), spelling);
              shaper.shape(
                  new DroppedFields(plan.route().config().drop())
                      .from(new RawRecord(spelling.fields(), nulls)));
            });
  }
}
