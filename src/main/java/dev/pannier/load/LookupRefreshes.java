package dev.pannier.load;

import dev.pannier.warehouse.RowErrors;
import dev.pannier.warehouse.WarehouseFailure;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Each lookup's {@link LookupRefresh}, and what earlier attempts at the same load have learned. */
final class LookupRefreshes {
  private final LoadPlan plan;
  private final LoggedStatements statements;
  private final String stageTable;
  private final Map<String, String> unreadableTimes = new HashMap<>();
  private @Nullable Lookup underWay;

  LookupRefreshes(LoadPlan plan, LoggedStatements statements, String stageTable) {
    this.plan = plan;
    this.statements = statements;
    this.stageTable = stageTable;
  }

  void update(List<Lookup> lookups, TableLayout layout, Instant now) {
    for (Lookup lookup : lookups) {
      begin(lookup, layout).update(now);
    }
    underWay = null;
  }

  /** Returns how many dead letters are new. */
  long updateQueue(List<Lookup> lookups, TableLayout layout, List<String> keyColumns, Instant now) {
    long newlyDead = 0;
    for (Lookup lookup : lookups) {
      newlyDead += begin(lookup, layout).updateQueue(keyColumns, now);
    }
    underWay = null;
    return newlyDead;
  }

  private LookupRefresh begin(Lookup lookup, TableLayout layout) {
    underWay = lookup;
    return new LookupRefresh(
        plan,
        statements,
        lookup,
        layout.columns(),
        Optional.ofNullable(unreadableTimes.get(lookup.column())));
  }

  /** Outside a transaction: whether a loaded row's time failed, and is now set aside. */
  boolean recoverFrom(WarehouseFailure failure) {
    Lookup failed = underWay;
    underWay = null;
    if (failed == null
        || !RowErrors.isOfARow(failure)
        || unreadableTimes.containsKey(failed.column())) {
      return false;
    }
    String table = stageTable + "_times_" + unreadableTimes.size();
    unreadableTimes.put(failed.column(), table);
    return LookupRefresh.listUnreadableTimes(statements.session(), plan, failed, table);
  }
}
