package dev.pannier.load.stage;

import dev.pannier.load.plan.LoadPlan;
import dev.pannier.shape.FieldCatalog;
import dev.pannier.shape.Shaper;
import dev.pannier.warehouse.Column;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the columns of a user's own table cannot hold, although their types fit. */
final class ColumnBounds {
  private final Map<Integer, Column> bySlot = new LinkedHashMap<>();

  ColumnBounds(LoadPlan plan, List<FieldCatalog.Slot> slots) {
    for (int slot = 0; slot < slots.size(); slot++) {
      Optional<Column> column = plan.column(slots.get(slot).name());
      if (column.isPresent()
          && slots.get(slot).loaded()
          && (column.get().bound() > 0 || column.get().required())) {
        bySlot.put(slot, column.get());
      }
    }
  }

  @Nullable String objectionTo(@Nullable Object[] values) {
    for (Map.Entry<Integer, Column> entry : bySlot.entrySet()) {
      Column column = entry.getValue();
      Object value = entry.getKey() < values.length ? values[entry.getKey()] : null;
      long size = size(value);
      if (value == null ? column.required() : column.bound() > 0 && size > column.bound()) {
        return "the table's column %s cannot hold %s. Mend the record at its source, or alter the column and run pannier queue retry"
            .formatted(column.name(), value == null ? "null" : "so large a value");
      }
    }
    return null;
  }

  private static long size(@Nullable Object value) {
    if (Shaper.readable(value) instanceof String text) {
      return text.codePointCount(0, text.length());
    }
    return value instanceof Long number ? (number < 0 ? ~number : number) : 0;
  }
}
