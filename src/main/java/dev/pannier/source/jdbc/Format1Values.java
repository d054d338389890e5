package dev.pannier.source.jdbc;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pannier.collect.Collector;
import dev.pannier.collect.Cursor;
import dev.pannier.config.ExtractMode;
import dev.pannier.config.Incremental;
import dev.pannier.config.Route;
import dev.pannier.config.Strategy;
import dev.pannier.source.SourceContext;
import dev.pannier.state.ExtractStore;
import dev.pannier.state.Mark;
import dev.pannier.state.MarkStore;
import dev.pannier.state.RouteTables;
import dev.pannier.values.Names;
import dev.pannier.warehouse.Session;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Format 1 stored MariaDB's floats and some of PostgreSQL's arrays inexactly. Where such a value is
 * part of what identifies a record, the exact one would make a second record of it, so the rows
 * that format 1 may have stored are still written its way.
 */
final class Format1Values {
  private static final String NO_ROWS = "none";
  private static final String ALL_ROWS = "all";
  private static final Set<Strategy> FORGETTING =
      Set.of(Strategy.MIRROR, Strategy.REPLACE, Strategy.TRUNCATE);

  /** A route's key list must write keys as the route does. */
  private record ByRoute(Map<String, Format1Values> all) {}

  private final Route route;
  private volatile @Nullable Collector collector;

  /** No rows, all rows, or the highest cursor that was stored in format 1. */
  private @Nullable String reach;

  private Format1Values(Route route) {
    this.route = route;
  }

  static Format1Values of(Route route, SourceContext context) {
    return context
        .shared(ByRoute.class, () -> new ByRoute(new ConcurrentHashMap<>()))
        .all()
        .computeIfAbsent(route.name(), name -> new Format1Values(route));
  }

  /** Until a run collects, the warehouse is not asked: a preview must not create it. */
  void collectingInto(Collector run) {
    collector = run;
  }

  /** Whether some rows keep this column as format 1 wrote it. */
  boolean concern(SourceColumn column) {
    Collector run = collector;
    return run != null
        && column.wasInexactInFormat1()
        && identifiesRecords(column)
        && !replacesRecords()
        && !reach(run).equals(NO_ROWS);
  }

  /** Whether the row with this cursor is one of them. */
  synchronized boolean cover(@Nullable JsonNode cursor) {
    Incremental incremental = route.config().incremental();
    if (reach == null || reach.equals(ALL_ROWS) || cursor == null || incremental == null) {
      return true;
    }
    Cursor place = Cursor.written(cursor.asText(), route.zone(), incremental.format());
    return place == null || place.position().compareTo(new BigDecimal(reach)) <= 0;
  }

  private boolean identifiesRecords(SourceColumn column) {
    return !route.hasKey()
        || route.config().primaryKey().stream()
            .anyMatch(field -> Names.closeness(field, List.of(column.name())) > 0);
  }

  /** Whether the inexact record is deleted, and leaves every target, when the exact one comes. */
  private boolean replacesRecords() {
    return (route.extract() != ExtractMode.DELTA || route.config().parent() != null)
        && route.targets().stream().allMatch(target -> FORGETTING.contains(target.strategy()));
  }

  /** Finding it reads the whole PSA, so it is remembered. */
  private synchronized String reach(Collector run) {
    if (reach == null) {
      try (Session session = run.warehouse().open()) {
        MarkStore marks = new MarkStore(session, route.name());
        String known = marks.get(Mark.FORMAT_1_ROWS);
        if (known == null) {
          known = findReach(session);
          marks.put(Mark.FORMAT_1_ROWS, known);
        }
        reach = known;
      }
    }
    return reach;
  }

  private String findReach(Session session) {
    long lastSeq = new ExtractStore(session, route.name()).lastSeqOfFormat1Query();
    if (lastSeq == 0) {
      return NO_ROWS;
    }
    // A record with a key lives on under later cursors.
    return route.hasKey()
        ? ALL_ROWS
        : RouteTables.highestCursor(session, route, lastSeq).orElse(ALL_ROWS);
  }
}
