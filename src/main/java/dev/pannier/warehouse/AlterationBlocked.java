package dev.pannier.warehouse;

import dev.pannier.error.Plural;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Columns cannot change, as something depends on them that Pannier cannot restore exactly. */
public final class AlterationBlocked extends WarehouseFailure {
  private final List<String> columns;
  private final String obstacle;

  /**
   * @param obstacle names what is in the way, as in "the view v, which belongs to the role r"
   */
  public AlterationBlocked(Collection<String> columns, String obstacle, @Nullable Throwable cause) {
    super(
        "the %s %s cannot change because of %s. Remove that, run again, and then put it back."
            .formatted(Plural.noun(columns.size(), "column"), String.join(", ", columns), obstacle),
        cause,
        true);
    this.columns = List.copyOf(columns);
    this.obstacle = obstacle;
  }

  public List<String> columns() {
    return columns;
  }

  public String obstacle() {
    return obstacle;
  }
}
