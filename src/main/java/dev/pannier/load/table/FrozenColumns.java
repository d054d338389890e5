package dev.pannier.load.table;

import dev.pannier.config.SqlIdentifiers;
import dev.pannier.load.plan.Columns;
import dev.pannier.load.plan.LoadPlan;
import dev.pannier.load.plan.TargetFields;
import dev.pannier.record.Field;
import dev.pannier.shape.ColumnLimits;
import dev.pannier.values.Names;
import dev.pannier.values.Precision;
import dev.pannier.warehouse.AlterationBlocked;
import dev.pannier.warehouse.Column;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The fields that keep their types for one load, because the warehouse could not change a column.
 * Nothing is stored, so the next load that needs the wider type tries again.
 */
public final class FrozenColumns {
  private final LoadPlan plan;
  private final Map<List<String>, String> obstacles = new HashMap<>();
  private @Nullable AlterationBlocked blocked;

  public FrozenColumns(LoadPlan plan) {
    this.plan = plan;
  }

  public ColumnLimits limits() {
    Set<String> foreign = plan.foreignColumns().keySet();
    Map<String, Precision> precisions = new HashMap<>();
    for (Column column : plan.existing()) {
      if (column.precision() != null && foreign.contains(column.name())) {
        precisions.put(column.name(), column.precision());
      }
    }
    return new ColumnLimits(Map.copyOf(obstacles), precisions);
  }

  /** Runs a change of the table, and remembers what blocks it. */
  void attempt(Runnable change) {
    try {
      change.run();
    } catch (AlterationBlocked e) {
      blocked = e;
      throw e;
    }
  }

  /**
   * Freezes the fields whose new types led to the change that was blocked, and returns whether
   * there were any.
   */
  public boolean freeze(List<Field> typed) {
    AlterationBlocked last = blocked;
    blocked = null;
    if (last == null) {
      return false;
    }
    Set<String> inputs = withInputs(last.columns());
    Set<String> declared = TargetFields.declared(plan.target().config()).keySet();
    Map<List<String>, Field> known = new HashMap<>();
    plan.knownFields().forEach(field -> known.put(field.path(), field));
    int before = obstacles.size();
    for (Field field : typed) {
      Field earlier = known.get(field.path());
      if (earlier != null
          && !Objects.equals(earlier.type(), field.type())
          && declared.stream().noneMatch(field::isCalled)
          && (inputs.stream().anyMatch(field::isCalled)
              || inputs.contains(Columns.hiddenInput(field.column())))) {
        obstacles.putIfAbsent(field.path(), last.obstacle());
      }
    }
    return obstacles.size() > before;
  }

  /** These columns, and all that the derived ones among them are made from. */
  private Set<String> withInputs(List<String> columns) {
    Map<String, String> derived = new HashMap<>();
    plan.target().config().derive().forEach((name, sql) -> derived.put(Names.column(name), sql));
    Set<String> found = new HashSet<>();
    for (Deque<String> open = new ArrayDeque<>(columns); !open.isEmpty(); ) {
      String name = open.pop();
      String sql = derived.get(Names.column(name));
      if (found.add(name) && sql != null) {
        open.addAll(SqlIdentifiers.in(sql));
      }
    }
    return found;
  }
}
